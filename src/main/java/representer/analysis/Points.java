package representer.analysis;

import representer.rows.stats.Scaling;

/**
 * A sample of a table's distinct rows, in random order, which is the same in any layout.
 *
 * @param x row-major, as the model scales them
 * @param weights each the sum over a row's copies
 */
public record Points(double[] x, double[] weights) {
  public int size() {
    return weights.length;
  }

  /** Returns a feature in its units. A whole number, such as an indicator, comes back exactly. */
  public static double unscaled(Scaling scaling, int feature, double scaled) {
    double spread = scaling.spreads()[feature];
    double value = scaling.centres()[feature] + spread * scaled;
    return Math.abs(value - Math.rint(value)) < 1e-11 * spread ? Math.rint(value) + 0.0 : value;
  }
}

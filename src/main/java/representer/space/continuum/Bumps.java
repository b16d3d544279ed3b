package representer.space.continuum;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import representer.linalg.VectorMath;
import representer.linalg.Vectors;
import representer.space.dictionary.Atom;
import representer.space.dictionary.GaussianAtoms;

/**
 * exp(-|x - c|^2 / 2s^2) with s at least the narrowest. The position is (c, p), where s^2 =
 * narrowest^2 + p^2.
 *
 * @param scale the features' root mean square deviation
 */
record Bumps(double narrowest, double scale) implements Continuum {
  /** The default least width, in the features' root mean square deviations. */
  private static final double NARROWEST = 0.05;

  static final Family FAMILY =
      new Family(
          GaussianAtoms.NAME,
          "Gaussian bumps",
          List.of(Extent.MIN_WIDTH),
          extent -> new Bumps(extent.narrowest(NARROWEST), extent.scale()),
          Map.of());

  @Override
  public boolean isRadial() {
    return true;
  }

  @Override
  public double[] weights(double[] position) {
    return new GaussianAtoms().weights(atom(position).parameters());
  }

  /** u = (c, -|c|^2 / 2, -1 / 2) / s^2. */
  @Override
  public double[] pull(double[] position, double[] byWeights, double byGain) {
    int width = position.length - 1;
    double variance = Math.pow(stride(position), 2);
    double[] gradient = new double[width + 1];
    for (int k = 0; k < width; k++) {
      gradient[k] = (byWeights[k] - byWeights[width] * position[k]) / variance;
    }
    gradient[width] = -2 * position[width] / variance * Vectors.dot(weights(position), byWeights);
    return gradient;
  }

  @Override
  public void link(double[] values, double[] slopes) {
    // The exponent is a difference, which rounding can leave above 0.
    for (int i = 0; i < values.length; i++) {
      values[i] -= Math.abs(values[i]);
    }
    VectorMath.exp(values, 0.5);
    System.arraycopy(values, 0, slopes, 0, values.length);
  }

  @Override
  public double stride(double[] position) {
    return Math.hypot(narrowest, position[position.length - 1]);
  }

  @Override
  public double[] draw(SplittableRandom random, double[] point) {
    double[] position = Arrays.copyOf(point, point.length + 1);
    position[point.length] =
        Directions.between(random, narrowest / 2, 2 * scale * Math.sqrt(point.length));
    return position;
  }

  @Override
  public double[] canonical(double[] position) {
    double[] usual = position.clone();
    usual[usual.length - 1] = Math.abs(usual[usual.length - 1]);
    return usual;
  }

  @Override
  public Atom atom(double[] position) {
    double[] parameters = position.clone();
    parameters[position.length - 1] = stride(position);
    return new Atom(new GaussianAtoms(), parameters);
  }
}

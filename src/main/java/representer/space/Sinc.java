package representer.space;

import java.io.Serializable;
import java.util.Arrays;
import representer.linalg.VectorMath;

/** The product over coordinates of sin(u) / u, with u = (x - c) / bandwidth. */
record Sinc(double bandwidth) implements Serializable {
  /** Keeps 0 / 0 away, and is too small to change any other quotient. */
  private static final double NUDGE = 1e-200;

  double value(double[] x, double[] c) {
    double product = 1;
    for (int k = 0; k < x.length; k++) {
      product *= sinc((x[k] - c[k]) / bandwidth);
    }
    return product;
  }

  /** Returns the gradient in x. */
  double[] gradient(double[] x, double[] c) {
    double[] gradient = new double[x.length];
    double[] factors = new double[x.length];
    double before = 1;
    for (int k = 0; k < x.length; k++) {
      double u = (x[k] - c[k]) / bandwidth;
      factors[k] = sinc(u);
      double slope = Math.abs(u) < 1e-4 ? -u / 3 : (Math.cos(u) - factors[k]) / u;
      gradient[k] = before * slope / bandwidth;
      before *= factors[k];
    }
    double after = 1;
    for (int k = x.length - 1; k >= 0; k--) {
      gradient[k] *= after;
      after *= factors[k];
    }
    return gradient;
  }

  /** Writes the kernel between x and every centre; {@code coordinates[k]} has the centres' k-th. */
  void values(double[] x, int at, double[][] coordinates, double[] into) {
    double[] turns = new double[into.length];
    double[] sines = new double[into.length];
    double scale = 1 / (2 * Math.PI * bandwidth);
    double most = VectorMath.MOST_DOUBLE_TURNS;
    Arrays.fill(into, 1);
    for (int k = 0; k < coordinates.length; k++) {
      double own = x[at + k];
      double[] others = coordinates[k];
      for (int j = 0; j < into.length; j++) {
        turns[j] = Math.min(Math.abs(own - others[j]) * scale + NUDGE, most);
      }
      for (int j = 0; j < into.length; j++) {
        into[j] /= turns[j];
      }
      VectorMath.sinCos(turns, sines, 1 / (2 * Math.PI));
      for (int j = 0; j < into.length; j++) {
        into[j] *= sines[j];
      }
    }
  }

  private static double sinc(double u) {
    return u == 0 ? 1 : Math.sin(u) / u;
  }
}

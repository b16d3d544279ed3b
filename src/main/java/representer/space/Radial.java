package representer.space;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import representer.linalg.VectorMath;

/**
 * The Matern kernels of the Euclidean distance: nu = 1/2 is Laplace's, and their limit is the
 * Gaussian.
 *
 * @param nu 0.5, 1.5, 2.5 or infinity
 */
record Radial(double nu, double bandwidth) implements KernelFormula {
  static Radial gaussian(double bandwidth) {
    return new Radial(Double.POSITIVE_INFINITY, bandwidth);
  }

  static Radial laplace(double bandwidth) {
    return new Radial(0.5, bandwidth);
  }

  /** Returns the kernel at a squared distance. */
  double at(double squared) {
    if (isGaussian()) {
      return Math.exp(-squared * rate());
    }
    double u = rate() * Math.sqrt(squared);
    return (1 + u * (linear() + u * quadratic())) * Math.exp(-u);
  }

  /** Returns its derivative in the squared distance; 0 at the tip of Laplace's. */
  double slopeAt(double squared) {
    if (isGaussian()) {
      return -rate() * at(squared);
    }
    double u = rate() * Math.sqrt(squared);
    double shape = nu == 0.5 ? (u > 0 ? 1 / u : 0) : nu == 1.5 ? 1 : (1 + u) / 3;
    return -rate() * rate() / 2 * shape * Math.exp(-u);
  }

  /** Replaces each squared distance by the kernel's value. */
  void at(double[] squared, double[] scratch) {
    if (!isGaussian()) {
      for (int j = 0; j < squared.length; j++) {
        squared[j] = Math.sqrt(Math.abs(squared[j]));
      }
    }
    if (linear() == 0) {
      VectorMath.exp(squared, -rate());
      return;
    }
    double rate = rate();
    double quadratic = quadratic();
    for (int j = 0; j < squared.length; j++) {
      double u = Math.min(rate * squared[j], 40.0);
      scratch[j] = 1 + u * (1 + u * quadratic);
    }
    VectorMath.exp(squared, -rate);
    for (int j = 0; j < squared.length; j++) {
      squared[j] *= scratch[j];
    }
  }

  /** The same in float. */
  void at(float[] squared, float[] scratch) {
    float rate = (float) rate();
    if (!isGaussian()) {
      for (int j = 0; j < squared.length; j++) {
        squared[j] = (float) Math.sqrt(Math.abs(squared[j]));
      }
    }
    if (linear() == 0) {
      VectorMath.exp(squared, -rate);
      return;
    }
    // The exponential's error is absolute, and the polynomial would magnify it. Its square root's
    // error is damped by the other root.
    float quadratic = (float) quadratic();
    for (int j = 0; j < squared.length; j++) {
      float u = Math.min(rate * squared[j], 34f);
      scratch[j] = 1 + u * (1 + u * quadratic);
    }
    VectorMath.exp(squared, -rate / 2);
    for (int j = 0; j < squared.length; j++) {
      squared[j] *= squared[j] * scratch[j];
    }
  }

  /** Says whether the kernel is flat at distance 0, so that small errors there do no harm. */
  boolean isSmooth() {
    return nu > 0.5;
  }

  /**
   * Returns the factor that turns a standard normal vector into a draw from the kernel's spectrum,
   * which is Student's with 2 nu degrees of freedom.
   */
  double drawScale(RandomGenerator random) {
    if (isGaussian()) {
      return 1 / bandwidth;
    }
    double chiSquared = 0;
    for (int i = 0; i < 2 * nu; i++) {
      chiSquared += Math.pow(random.nextGaussian(), 2);
    }
    return Math.sqrt(2 * nu / chiSquared) / bandwidth;
  }

  @Override
  public double value(double dot, double xx, double cc) {
    return at(distance(dot, xx, cc));
  }

  @Override
  public double slope(double dot, double xx, double cc, double dotRate, double xxRate) {
    return slopeAt(distance(dot, xx, cc)) * (xxRate - 2 * dotRate);
  }

  @Override
  public double diagonalSlope(double xx) {
    return 0;
  }

  @Override
  public void apply(double[] dots, double xx, double[] cc) {
    Arrays.setAll(dots, j -> distance(dots[j], xx, cc[j]));
    at(dots, new double[linear() == 0 ? 0 : dots.length]);
  }

  /** What cancellation leaves of a zero distance is dropped: a square root would magnify it. */
  private static double distance(double dot, double xx, double cc) {
    double squared = xx + cc - 2 * dot;
    return squared > 1e-14 * (xx + cc) ? squared : 0;
  }

  boolean isGaussian() {
    return Double.isInfinite(nu);
  }

  double rate() {
    return isGaussian() ? 0.5 / (bandwidth * bandwidth) : Math.sqrt(2 * nu) / bandwidth;
  }

  private double linear() {
    return nu == 1.5 || nu == 2.5 ? 1 : 0;
  }

  private double quadratic() {
    return nu == 2.5 ? 1.0 / 3 : 0;
  }
}

package representer.space;

import java.io.Serializable;

/**
 * A kernel that sees two points only through their inner product {@code dot} and squared lengths
 * {@code xx} and {@code cc}. It can therefore be applied to another kernel's feature map.
 */
interface KernelFormula extends Serializable {
  double value(double dot, double xx, double cc);

  /** Returns the rate of change of the value, given those of dot and xx. */
  double slope(double dot, double xx, double cc, double dotRate, double xxRate);

  /** Returns k(x, x), which never falls as xx grows. */
  default double diagonal(double xx) {
    return value(xx, xx, xx);
  }

  /** Returns the derivative of k(x, x) in xx. */
  double diagonalSlope(double xx);

  /** Replaces each inner product by the kernel's value. */
  default void apply(double[] dots, double xx, double[] cc) {
    for (int j = 0; j < dots.length; j++) {
      dots[j] = value(dots[j], xx, cc[j]);
    }
  }
}

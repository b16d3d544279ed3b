package representer.study;

/**
 * Exponents of the worst squared L2 error over a class of functions.
 *
 * @param best in the number of rows, for the best method
 * @param linear in the number of rows, for the best method that is linear in y
 * @param atoms in the number of atoms, without noise
 */
public record Rates(double best, double linear, double atoms) {
  static Rates sobolev(double smoothness) {
    double rate = -2 * smoothness / (2 * smoothness + 1);
    return new Rates(rate, rate, -2 * smoothness);
  }

  /** Radon BV^2, which for one feature is BV^2. */
  static Rates radon(int dimension) {
    double d = dimension;
    return new Rates(-(d + 3) / (2 * d + 3), -3 / (d + 3), -1 - 3 / d);
  }

  /** Functions of one feature with bounded variation. */
  static Rates jumps() {
    return new Rates(-2.0 / 3, -0.5, -2);
  }
}

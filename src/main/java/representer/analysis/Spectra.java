package representer.analysis;

import java.util.Arrays;

/** What is read off descending singular values. */
final class Spectra {
  /** A singular value counts towards a rank if it is above this share of the largest. */
  static final double CUT = 0.01;

  private Spectra() {}

  static int rank(double[] values) {
    return (int) Arrays.stream(values).filter(value -> value > CUT * values[0]).count();
  }

  /** Returns sum sigma^(2 / depth): the least R of a linear network of that depth. */
  static double schattenCost(double[] values, int depth) {
    return Arrays.stream(values).map(value -> Math.pow(value, 2.0 / depth)).sum();
  }
}

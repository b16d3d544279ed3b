package representer.space.dictionary;

import java.util.function.IntFunction;

/**
 * Atoms of a few features each, many of which share a feature, so that columns are worth keeping.
 */
interface AxisFamily extends AtomFamily {
  /** Fills {@code into} with one atom's values, given each feature's. */
  void values(double[] atom, IntFunction<double[]> columns, double[] into);

  @Override
  default void values(double[] atom, double[] x, int width, int first, double[] into) {
    values(atom, feature -> column(x, width, first, into.length, feature), into);
  }

  static double[] column(double[] x, int width, int first, int count, int feature) {
    double[] column = new double[count];
    for (int i = 0; i < count; i++) {
      column[i] = x[(first + i) * width + feature];
    }
    return column;
  }
}

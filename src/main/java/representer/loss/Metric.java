package representer.loss;

import representer.linalg.Vectors;

/**
 * An error by which fits are reported and ranked: the weighted mean of the rows' errors, or its
 * square root. Validation, evaluation, comparisons and studies all use these.
 *
 * @param name its key in summaries
 */
public record Metric(String name, boolean isRoot, RowError rowError) {
  public static final Metric RMSE =
      new Metric(
          "rmse",
          /* isRoot= */ true,
          (f, y, at, loss) -> Vectors.squaredDistance(f, 0, y, at, f.length) / f.length);
  static final Metric MAE =
      new Metric("mae", /* isRoot= */ false, (f, y, at, loss) -> absoluteError(f, y, at));

  /** The share of rows whose class is not the most probable. One output is a log odds. */
  public static final Metric ERROR_RATE =
      new Metric(
          "errorRate",
          /* isRoot= */ false,
          (f, y, at, loss) -> Softmax.predictedClass(f, null) == y[at] ? 0 : 1);

  /** One row's error, given its outputs, its labels and its loss. */
  public interface RowError {
    double of(double[] f, double[] y, int at, double loss);
  }

  public double fromMean(double meanRowError) {
    return isRoot ? Math.sqrt(meanRowError) : meanRowError;
  }

  private static double absoluteError(double[] f, double[] y, int at) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      sum += Math.abs(f[c] - y[at + c]);
    }
    return sum / f.length;
  }
}

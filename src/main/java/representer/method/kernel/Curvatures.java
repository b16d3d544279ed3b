package representer.method.kernel;

import java.util.Arrays;
import representer.linalg.Parallel;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.rows.sample.Sample;
import representer.space.Combination;

/**
 * How much each point of a sample counts in the Hessian.
 *
 * @param mean the loss's weighted mean curvature
 * @param relative each point's curvature over that mean; 0 leaves it out
 */
record Curvatures(double mean, double[] relative) {
  private static final int ROWS_PER_TASK = 1024;

  /** Every point keeps this share of the mean, for the rows like it that the sample missed. */
  private static final double FLOOR = 0.02;

  private static final double LEAST_MEAN = 1e-10;

  /** Those of squared loss. */
  static Curvatures even(Sample sample) {
    double[] ones = new double[sample.size()];
    Arrays.fill(ones, 1);
    return new Curvatures(1, ones);
  }

  /**
   * Measures them at a fit. Near a classifier's optimum a few rows hold nearly all the curvature,
   * so points are thinned in proportion to theirs, to at most {@code most}, and the rest scaled up.
   */
  static Curvatures at(Combination fit, Loss loss, Sample sample, int most) {
    int outputs = loss.outputs();
    int width = sample.width();
    double[] measured = new double[sample.size()];
    Parallel.ranges(
        sample.size(),
        ROWS_PER_TASK,
        (from, count) -> {
          double[] f =
              fit.atAll(
                  Arrays.copyOfRange(sample.x(), from * width, (from + count) * width), count);
          for (int i = 0; i < count; i++) {
            measured[from + i] =
                loss.curvature(
                    Vectors.row(f, i, outputs),
                    Vectors.row(sample.targets(), from + i, sample.outputs()));
          }
        });
    double total = sample.totalWeight();
    double mean =
        Math.max(
            LEAST_MEAN * Math.min(1, loss.curvature()),
            Vectors.dot(measured, sample.weights()) / total);
    double[] relative = new double[sample.size()];
    double credit = 0.5;
    for (int i = 0; i < relative.length; i++) {
      double own = measured[i] / mean + FLOOR;
      double chance = Math.min(1, most * own * sample.weights()[i] / total);
      credit += chance;
      if (credit >= 1) {
        credit -= 1;
        relative[i] = own / chance;
      }
    }
    return new Curvatures(mean, relative);
  }
}

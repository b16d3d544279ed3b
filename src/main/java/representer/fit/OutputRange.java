package representer.fit;

import representer.feature.Warp;
import representer.model.internal.Adjusted;
import representer.model.internal.FittedFunction;
import representer.rows.stats.Moments;

/** Keeps estimates of numbers within the range of the training labels. */
public final class OutputRange {
  private OutputRange() {}

  /** A classifier is left as it is. */
  public static FittedFunction clip(FittedFunction function, Problem problem) {
    if (problem.loss().family().takesClasses()) {
      return function;
    }
    Moments labels = problem.statistics().labels();
    double[][] knots = new double[function.outputs()][];
    double[][] values = new double[knots.length][];
    for (int c = 0; c < knots.length; c++) {
      // Quantiles have several outputs for one label.
      int label = c % labels.width();
      double[] ends =
          problem.loss().family().link().apply(new double[] {labels.min(label), labels.max(label)});
      double least = ends[0];
      double most = Math.max(ends[1], Math.nextUp(least));
      double beyond = Math.abs(least) + Math.abs(most);
      knots[c] = new double[] {least - beyond, least, most, most + beyond};
      values[c] = new double[] {least, least, most, most};
    }
    return new Adjusted(function, new Warp(knots, values));
  }
}

package representer.fit;

import representer.feature.Warp;
import representer.loss.Link;
import representer.model.internal.Adjusted;
import representer.model.internal.FittedFunction;
import representer.rows.stats.Moments;

/** Keeps estimates of numbers within the range of the training labels. */
public final class OutputRange {
  private OutputRange() {}

  /** A function whose loss has a link of its own is left as it is. */
  public static FittedFunction clip(FittedFunction function, Problem problem) {
    if (problem.loss().family().link() != Link.IDENTITY) {
      return function;
    }
    Moments labels = problem.statistics().labels();
    double[][] knots = new double[labels.width()][];
    double[][] values = new double[labels.width()][];
    for (int c = 0; c < knots.length; c++) {
      double least = labels.min(c);
      double most = Math.max(labels.max(c), Math.nextUp(least));
      double beyond = Math.abs(least) + Math.abs(most);
      knots[c] = new double[] {least - beyond, least, most, most + beyond};
      values[c] = new double[] {least, least, most, most};
    }
    return new Adjusted(function, new Warp(knots, values));
  }
}

package representer.loss;

import java.util.Arrays;

/** How a function's outputs stand for a prediction. */
public enum Link {
  /** The outputs are the predictions. */
  IDENTITY,
  /** They are the logs of the predictions. */
  LOG,
  /**
   * They are quantiles, which are sorted so that they never cross. That can only cut their loss.
   */
  SORTED,
  /** They are the scores of {@link Softmax}. */
  SOFTMAX;

  /** Returns the prediction for one row's outputs: the labels, or the classes' probabilities. */
  public double[] inverse(double[] f) {
    return switch (this) {
      case IDENTITY -> f;
      case LOG -> Arrays.stream(f).map(Math::exp).toArray();
      case SORTED -> Arrays.stream(f).sorted().toArray();
      case SOFTMAX -> Softmax.probabilities(f);
    };
  }

  /** Returns finite outputs that give a prediction. */
  public double[] apply(double[] prediction) {
    if (this == IDENTITY || this == SORTED) {
      return prediction;
    }
    double[] logs =
        Arrays.stream(prediction).map(p -> Math.log(Math.max(p, Double.MIN_NORMAL))).toArray();
    return this == SOFTMAX && logs.length == 2 ? new double[] {logs[1] - logs[0]} : logs;
  }
}

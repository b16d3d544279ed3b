package representer.model.internal;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How a label's distance from a prediction is measured for intervals. Several quantiles of one
 * label stand for the middle of the outermost two.
 *
 * @param power of the labels and predictions in which it is measured; see {@code
 *     Loss.symmetricPower}
 */
public record Residuals(int labels, double power) implements Serializable {

  private double centre(double[] predictions, int label) {
    return predictions.length > labels
        ? predictions[0] / 2 + predictions[predictions.length - 1] / 2
        : Math.pow(predictions[label], power);
  }

  /** Returns each label's absolute error, for the labels that start at {@code y[at]}. */
  public double[] sizes(double[] predictions, double[] y, int at) {
    return IntStream.range(0, labels)
        .mapToDouble(c -> Math.abs(Math.pow(y[at + c], power) - centre(predictions, c)))
        .toArray();
  }

  /** Returns the label whose signed error this is, or 0 in place of one below its domain. */
  double labelAt(double[] predictions, int label, double error) {
    double value = centre(predictions, label) + error;
    // Only a row with no exposure has a mean of 0, and its label can be nothing else.
    return power == 1
        ? value
        : predictions[label] == 0 ? 0 : Math.pow(Math.max(0, value), 1 / power);
  }

  /**
   * Returns what an {@link ErrorScale} reads: each label's centre, the distance between the
   * outermost quantiles or 0, and then the features.
   */
  public double[] scaleInputs(double[] predictions, double[] features) {
    double[] inputs = new double[labels + 1 + features.length];
    Arrays.setAll(inputs, j -> j < labels ? centre(predictions, j) : 0);
    inputs[labels] =
        predictions.length > labels ? predictions[predictions.length - 1] - predictions[0] : 0;
    System.arraycopy(features, 0, inputs, labels + 1, features.length);
    return inputs;
  }
}

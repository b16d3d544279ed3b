package representer.model.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.loss.Softmax;

/**
 * How a {@link WeightedSum} combines its members' outputs.
 *
 * @param width the outputs of a row
 */
public record Mixture(double[] weights, int width, boolean ofProbabilities) {
  /** Returns the outputs at some rows, given each member's. */
  public double[] mix(List<double[]> outputs) {
    double[] mixed = new double[outputs.get(0).length];
    if (!ofProbabilities) {
      IntStream.range(0, weights.length)
          .forEach(m -> Vectors.add(weights[m], outputs.get(m), mixed));
      return mixed;
    }
    for (int row = 0; row < mixed.length / width; row++) {
      double[][] logs = weightedLogs(outputs, row);
      double[] shares = new double[weights.length];
      for (int c = 0; c < width; c++) {
        mixed[row * width + c] =
            width > 1
                ? Softmax.softmax(logs[c], shares)
                : Softmax.softmax(logs[1], shares) - Softmax.softmax(logs[0], shares);
      }
    }
    return mixed;
  }

  /** Returns log(weight x probability) at a row, by class and member. Logs do not underflow. */
  private double[][] weightedLogs(List<double[]> outputs, int row) {
    int classes = Math.max(2, width);
    double[][] logs = new double[classes][weights.length];
    for (int m = 0; m < weights.length; m++) {
      double[] scores = Softmax.scores(Vectors.row(outputs.get(m), row, width), classes);
      double shift = Math.log(weights[m]) - Softmax.softmax(scores, new double[classes]);
      for (int c = 0; c < classes; c++) {
        logs[c][m] = scores[c] + shift;
      }
    }
    return logs;
  }

  /**
   * The gradient of a class's log probability is the members' own, each times its share of that
   * probability. A member's own is that of its score, less the mean of those under its softmax.
   */
  void addJacobian(
      List<double[]> outputs, int row, int member, double[] own, double[] all, int features) {
    double[][] logs = weightedLogs(outputs, row);
    double[] p = new double[logs.length];
    Softmax.softmax(Arrays.stream(logs).mapToDouble(each -> each[member]).toArray(), p);
    double[] shares = Arrays.stream(logs).mapToDouble(each -> share(each, member)).toArray();
    for (int j = row * width * features; j < (row * width + 1) * features; j++) {
      double mean = 0;
      for (int c = 0; c < width; c++) {
        mean += p[c] * own[j + c * features];
      }
      for (int c = 0; c < width; c++) {
        all[j + c * features] +=
            width > 1
                ? shares[c] * (own[j + c * features] - mean)
                : (shares[1] * p[0] + shares[0] * p[1]) * own[j];
      }
    }
  }

  private static double share(double[] logs, int member) {
    return Math.exp(logs[member] - Softmax.softmax(logs, new double[logs.length]));
  }
}

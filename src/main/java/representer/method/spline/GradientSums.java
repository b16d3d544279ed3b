package representer.method.spline;

import java.io.Serializable;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.rows.Block;

/** Sums over the rows at one function: what its objective and its gap need. */
final class GradientSums implements Serializable {
  private static final long serialVersionUID = 1;

  /** A sum that is this share of the size of its terms is put down to rounding. */
  static final double ROUNDING = 1e-13;

  private final Loss loss;

  private final double[] sums;
  private double weight;
  private double value;
  private double squaredGradients;
  private double curved;
  private double straight;
  private double size;

  /**
   * @param sums how many sums of the gradient the pass keeps
   */
  GradientSums(Loss loss, int sums) {
    this.loss = loss;

    this.sums = new double[sums];
  }

  /**
   * Adds a row, and writes its weighted gradient.
   *
   * @param terms the sum of the sizes of the terms that made f
   */
  void add(Block block, int row, double[] f, double terms, double[] gradient) {
    int at = row * block.labels();
    double rowWeight = block.weights()[row];
    double rowLoss = loss.evaluate(f, block.y(), at, gradient);

    weight += rowWeight;
    value += rowWeight * rowLoss;
    size += rowWeight * terms;
    double squaredGradient = Vectors.dot(gradient, gradient);
    double curvature = loss.conjugateCurvature(rowLoss, squaredGradient);
    squaredGradients += rowWeight * squaredGradient;
    curved += rowWeight * curvature;
    straight += rowWeight * Math.max(0, rowLoss - curvature);
    for (int c = 0; c < gradient.length; c++) {
      gradient[c] *= rowWeight;
      size += Math.abs(gradient[c]);
    }
  }

  GradientSums merge(GradientSums other) {

    Vectors.add(1, other.sums, sums);
    weight += other.weight;
    value += other.value;
    squaredGradients += other.squaredGradients;
    curved += other.curved;
    straight += other.straight;
    size += other.size;
    return this;
  }

  /** Returns the sums of the gradient, for the pass to add to. */
  double[] sums() {
    return sums;
  }

  double[] meanSums() {
    return Vectors.times(1 / weight, sums);
  }

  double meanLoss() {
    return value / weight;
  }

  double dispersion() {
    return loss.dispersion(meanLoss(), squaredGradients / weight);
  }

  /**
   * Bounds the mean of loss(f) + loss*(t g) - t g.f, the price of shrinking the dual point g to t
   * g. See {@link Loss#conjugateCurvature}.
   */
  double shrinkingCost(double t) {
    return (1 - t) * Math.min(value, (1 - t) * curved + straight) / weight;
  }

  /** Returns about the most that rounding can leave in a mean residual. */
  double rounding() {
    return ROUNDING * size / weight;
  }
}

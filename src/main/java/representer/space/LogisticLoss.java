package representer.space;

import java.util.Arrays;
import representer.linalg.Vectors;

/**
 * Minus the log of the true class's probability. Two classes have one output, the log odds of the
 * second; more have one output each, under softmax.
 */
public final class LogisticLoss implements Loss {
  private static final long serialVersionUID = 1;

  /** Stands in for the share of a class that the training folds lack. */
  private static final double LEAST_SHARE = 1e-9;

  /** A fit is surer than the class shares alone, so its loss is this much flatter. */
  private static final double FITTED_CURVATURE = 0.03;

  private final int classes;
  private final double rarestLogShare;
  private final double curvature;

  /** Takes each class's share of the weight. */
  public LogisticLoss(double[] shares) {
    classes = shares.length;
    rarestLogShare = Math.log(Arrays.stream(shares).min().orElseThrow());
    curvature =
        FITTED_CURVATURE * Arrays.stream(shares).map(p -> p * (1 - p)).average().orElseThrow();
  }

  /** Returns one score a class, whose softmax is the classes' probabilities. */
  public static double[] scores(double[] f, int classes) {
    return classes == 2 ? new double[] {0, f[0]} : f;
  }

  /** Writes the softmax of the scores, and returns the log of the sum of their exponentials. */
  public static double softmax(double[] scores, double[] into) {
    int top = Vectors.argMax(scores);
    double largest = scores[top];
    double others = 0;
    for (int c = 0; c < scores.length; c++) {
      into[c] = Math.exp(scores[c] - largest);
      others += c == top ? 0 : into[c];
    }
    double scale = 1 / (1 + others);
    for (int c = 0; c < scores.length; c++) {
      into[c] *= scale;
    }
    return largest + Math.log1p(others);
  }

  @Override
  public int outputs() {
    return classes == 2 ? 1 : classes;
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    if (classes == 2) {
      into[0] = y[at];
    } else {
      Arrays.fill(into, 0);
      into[(int) y[at]] = 1;
    }
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    int label = (int) y[at];
    if (classes == 2) {
      double sign = 2.0 * label - 1;
      double margin = sign * f[0];
      double odds = Math.exp(-Math.abs(margin));
      gradient[0] = -sign * (margin >= 0 ? odds : 1) / (1 + odds);
      return Math.log1p(odds) + Math.max(0, -margin);
    }
    double logSum = softmax(f, gradient);
    gradient[label] -= 1;
    return logSum - f[label];
  }

  @Override
  public double[] constant(double[] meanTarget) {
    return classes == 2
        ? new double[] {logShare(meanTarget[0]) - logShare(1 - meanTarget[0])}
        : Arrays.stream(meanTarget).map(LogisticLoss::logShare).toArray();
  }

  @Override
  public double smoothness() {
    return classes == 2 ? 0.25 : 0.5;
  }

  @Override
  public double curvature() {
    return curvature;
  }

  @Override
  public double curvature(double[] f, double[] target) {
    double[] probabilities = new double[classes];
    softmax(scores(f, classes), probabilities);
    return Math.max(0, 1 - Vectors.dot(probabilities, probabilities)) / classes;
  }

  /** At the best intercept the mean probabilities are the class shares. */
  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double most = 0;
    for (double score : f) {
      most = Math.max(most, Math.abs(score));
    }
    return most - rarestLogShare;
  }

  private static double logShare(double share) {
    return Math.log(share > 0 ? share : LEAST_SHARE);
  }
}

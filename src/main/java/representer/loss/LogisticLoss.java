package representer.loss;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/** Minus the log of the true class's probability, under {@link Softmax}. */
final class LogisticLoss implements Loss {
  private static final long serialVersionUID = 1;

  static final LossFamily FAMILY =
      new LossFamily(
          "logistic",
          LossFamily.Domain.CLASSES,
          Link.SOFTMAX,
          new Metric("logLoss", /* isRoot= */ false, (f, y, at, loss) -> loss),
          /* isSquared= */ false,
          /* isRobust= */ false,
          List.of(),
          (rows, statistics, settings) -> new LogisticLoss(statistics.classShares()),
          (columns, details) -> even(columns.classes().size()));

  /** Stands in for the share of a class that the whole table lacks. */
  private static final double LEAST_SHARE = 1e-9;

  /** A fit is surer than the class shares alone, so its loss is this much flatter. */
  private static final double FITTED_CURVATURE = 0.03;

  /** Above this loss, the linear bound on a row's Fenchel-Young gap is the better one. */
  private static final double SURPRISING = 8;

  private final double[] shares;
  private final int classes;
  private final double rarestLogShare;

  /** Takes each class's share of the weight. */
  LogisticLoss(double[] shares) {
    this.shares = shares.clone();
    classes = shares.length;
    rarestLogShare = Math.log(Arrays.stream(shares).min().orElseThrow());
  }

  private static Loss even(int classes) {
    return new LogisticLoss(DoubleStream.generate(() -> 1.0 / classes).limit(classes).toArray());
  }

  @Override
  public LossFamily family() {
    return FAMILY;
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
      return log1p(odds) + Math.max(0, -margin);
    }
    double logSum = Softmax.softmax(f, gradient);
    gradient[label] -= 1;
    return logSum - f[label];
  }

  /** Kahan's form, good to a few units in the last place. The JDK's own is a slow native call. */
  private static double log1p(double x) {
    double sum = 1 + x;
    return sum == 1 ? x : Math.log(sum) * (x / (sum - 1));
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    if (classes == 2) {
      h[0] = Math.abs(gradient[0]) * (1 - Math.abs(gradient[0]));
    } else {
      Softmax.softmax(f, h);
    }
  }

  /** Minus the entropy of target + g, which must be probabilities. */
  @Override
  public double conjugate(double[] g, double[] y, int at) {
    double[] p = classes == 2 ? new double[] {-g[0], g[0]} : g.clone();
    p[(int) y[at]] += 1;
    return Arrays.stream(p).allMatch(each -> each >= 0)
            && Math.abs(Arrays.stream(p).sum() - 1) < 1e-12
        ? -entropy(p)
        : Double.POSITIVE_INFINITY;
  }

  /** The gap is a Kullback-Leibler divergence, which is at most chi-squared. */
  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return loss < SURPRISING ? Math.expm1(loss) : 0;
  }

  @Override
  public double smoothness() {
    return classes == 2 ? 0.25 : 0.5;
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

  @Override
  public boolean isSquared() {
    return false;
  }

  @Override
  public boolean ignoresCommonShift() {
    return classes > 2;
  }

  @Override
  public double[] constant(double[] meanTarget) {
    return classes == 2
        ? new double[] {logShare(meanTarget[0], 1) - logShare(1 - meanTarget[0], 0)}
        : IntStream.range(0, classes).mapToDouble(c -> logShare(meanTarget[c], c)).toArray();
  }

  @Override
  public double[] firstIntercept() {
    return constant(Arrays.copyOfRange(shares, classes - outputs(), classes));
  }

  @Override
  public double constantLoss() {
    return entropy(shares);
  }

  @Override
  public double[] spreads() {
    return DoubleStream.generate(() -> 1).limit(outputs()).toArray();
  }

  @Override
  public Loss centred() {
    return this;
  }

  @Override
  public Optional<OffsetRule> offsetRule() {
    return Optional.empty();
  }

  @Override
  public double symmetricPower() {
    return 1;
  }

  @Override
  public double curvature() {
    return FITTED_CURVATURE * Arrays.stream(shares).map(p -> p * (1 - p)).average().orElseThrow();
  }

  @Override
  public double curvature(double[] f, double[] target) {
    double[] probabilities = new double[classes];
    Softmax.softmax(Softmax.scores(f, classes), probabilities);
    return Math.max(0, 1 - Vectors.dot(probabilities, probabilities)) / classes;
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return false;
  }

  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return Math.max(1, outputs() - 1);
  }

  @Override
  public Map<String, Object> details() {
    return Map.of();
  }

  /**
   * A class that a fold's training rows lack keeps its share of the whole table. At a share near 0,
   * one held-out row would make the constant look worse than any fit.
   */
  private double logShare(double share, int label) {
    return Math.log(share > 0 ? share : Math.max(LEAST_SHARE, shares[label]));
  }

  private static double entropy(double[] probabilities) {
    return Arrays.stream(probabilities).map(p -> p > 0 ? -p * Math.log(p) : 0).sum();
  }
}

package representer.loss;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.rows.sample.Targets;
import representer.rows.stats.Moments;

/** |f - target|^2 / 2. */
public record SquaredLoss(Targets targets, double[] firstIntercept, double[] spreads)
    implements Loss {
  static final LossFamily FAMILY =
      new LossFamily(
          "squared",
          LossFamily.Domain.NUMBERS,
          Link.IDENTITY,
          Metric.RMSE,
          /* isSquared= */ true,
          /* isRobust= */ false,
          List.of(),
          (rows, statistics, settings) -> of(statistics.labels()),
          (columns, details) -> of(columns.labels().size()));

  /** Squared loss on labels of which nothing is known. */
  public static SquaredLoss of(int labels) {
    return on(new Labels(labels));
  }

  private static SquaredLoss of(Moments labels) {
    return new SquaredLoss(
        new Labels(labels.width()),
        IntStream.range(0, labels.width()).mapToDouble(labels::mean).toArray(),
        IntStream.range(0, labels.width()).mapToDouble(labels::deviation).toArray());
  }

  /** Returns squared loss on a loss's targets, which is cheap to minimise and to validate. */
  public static Loss standingInFor(Loss loss) {
    return loss.isSquared() ? loss : on(loss);
  }

  private static SquaredLoss on(Targets targets) {
    double[] ones = new double[targets.outputs()];
    Arrays.fill(ones, 1);
    return new SquaredLoss(targets, new double[ones.length], ones);
  }

  @Override
  public LossFamily family() {
    return FAMILY;
  }

  @Override
  public int outputs() {
    return targets.outputs();
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    targets.target(y, at, into);
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    targets.target(y, at, gradient);
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      gradient[c] = f[c] - gradient[c];
      sum += gradient[c] * gradient[c];
    }
    return sum / 2;
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    Arrays.fill(h, 1);
  }

  @Override
  public double conjugate(double[] g, double[] y, int at) {
    double[] target = new double[g.length];
    targets.target(y, at, target);
    return Vectors.dot(g, target) + Vectors.dot(g, g) / 2;
  }

  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return squaredGradient / 2;
  }

  @Override
  public double smoothness() {
    return 1;
  }

  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double[] residuals = new double[f.length];
    evaluate(f, y, at, residuals);
    return Arrays.stream(residuals).map(Math::abs).max().orElseThrow();
  }

  @Override
  public boolean isSquared() {
    return true;
  }

  @Override
  public boolean ignoresCommonShift() {
    return false;
  }

  @Override
  public double[] constant(double[] meanTarget) {
    return meanTarget.clone();
  }

  @Override
  public double constantLoss() {
    return Vectors.dot(spreads, spreads);
  }

  @Override
  public Loss centred() {
    return new SquaredLoss(targets, new double[outputs()], spreads);
  }

  @Override
  public Optional<OffsetRule> offsetRule() {
    return Optional.of(new OffsetRule.Shift());
  }

  @Override
  public double symmetricPower() {
    return 1;
  }

  @Override
  public double curvature() {
    return 1;
  }

  @Override
  public double curvature(double[] f, double[] target) {
    return 1;
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return false;
  }

  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return meanSquaredGradient;
  }

  @Override
  public Map<String, Object> details() {
    return Map.of();
  }

  private record Labels(int outputs) implements Targets {
    @Override
    public void target(double[] y, int at, double[] into) {
      System.arraycopy(y, at, into, 0, outputs);
    }
  }
}

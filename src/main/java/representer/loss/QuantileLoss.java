package representer.loss;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import representer.BadInputException;
import representer.linalg.Vectors;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Rows;
import representer.rows.stats.Medians;
import representer.rows.stats.TableStatistics;
import representer.table.Columns;

/**
 * The sum over levels of one label's pinball loss, averaged over shifts of the label by up to the
 * smoothing. It is the pinball loss beyond that band, and at most a quarter of the smoothing more
 * within it. As the shifts are symmetric, the quantiles move only in the second order.
 *
 * @param firstIntercept the label's quantiles
 * @param mean of the targets on the whole table
 */
record QuantileLoss(
    double[] levels, double smoothing, double[] firstIntercept, double mean, RobustLabels label)
    implements Loss {
  private static final Option<Double> SMOOTHING =
      Option.positive(
          "quantile-smoothing",
          Option.AUTO,
          "Residual within which quantile loss is rounded; auto is 0.01 robust deviations of the label.");

  static final LossFamily FAMILY =
      new LossFamily(
          "quantile",
          LossFamily.Domain.NUMBERS,
          Link.SORTED,
          new Metric("pinball", /* isRoot= */ false, (f, y, at, loss) -> loss / f.length),
          /* isSquared= */ false,
          /* isRobust= */ true,
          List.of(Quantiles.OPTION, SMOOTHING),
          QuantileLoss::create,
          QuantileLoss::restore);

  private static final double USUAL_SMOOTHING = 0.01;
  private static final String SMOOTHING_KEY = "quantileSmoothing";

  /** About the residuals' scale, as a logistic distribution has it, over the label's deviation. */
  private static final double FITTED_SCALE = 0.25;

  private static Loss create(Rows rows, TableStatistics statistics, Settings settings) {
    if (statistics.labels().width() > 1) {
      throw BadInputException.of(
          "--loss quantile takes one label, but there are %s: fit each alone",
          statistics.labels().width());
    }
    double[] levels = Quantiles.of(settings);
    RobustLabels label = RobustLabels.of(rows, statistics);
    Rows targets =
        rows.map(
            block ->
                block
                    .withX(new double[0])
                    .withY(Arrays.stream(block.y()).map(y -> label.clip(0, y)).toArray()));
    return new QuantileLoss(
        levels,
        settings.find(SMOOTHING).orElse(USUAL_SMOOTHING * label.deviations()[0]),
        Medians.quantiles(rows, levels, statistics.weight()),
        TableStatistics.of(targets, 0, 1, 0).labels().mean(0),
        label);
  }

  private static Loss restore(Columns columns, Map<String, Object> details) {
    double[] levels = Quantiles.of(details);
    if (levels.length == 0 || !(details.get(SMOOTHING_KEY) instanceof Number smoothing)) {
      throw new BadInputException("the model's summary has lost its quantiles or their smoothing");
    }
    return new QuantileLoss(
        levels,
        smoothing.doubleValue(),
        new double[levels.length],
        0,
        new RobustLabels(new double[] {0}, new double[] {1}));
  }

  @Override
  public LossFamily family() {
    return FAMILY;
  }

  @Override
  public int outputs() {
    return levels.length;
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    Arrays.fill(into, label.clip(0, y[at]));
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double residual = f[c] - y[at];
      double side = Math.max(-0.5, Math.min(0.5, residual / (2 * smoothing)));
      gradient[c] = side + 0.5 - levels[c];
      sum += gradient[c] * residual + smoothing * (0.25 - side * side);
    }
    return sum;
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    for (int c = 0; c < f.length; c++) {
      double residual = Math.abs(f[c] - y[at]);
      h[c] = residual <= smoothing ? smoothness() : damping / (2 * residual);
    }
  }

  @Override
  public double conjugate(double[] g, double[] y, int at) {
    double sum = 0;
    for (int c = 0; c < g.length; c++) {
      if (g[c] < -levels[c] || g[c] > 1 - levels[c]) {
        return Double.POSITIVE_INFINITY;
      }
      double side = g[c] - 0.5 + levels[c];
      sum += g[c] * y[at] + smoothing * (side * side - 0.25);
    }
    return sum;
  }

  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return squaredGradient * smoothing;
  }

  @Override
  public double smoothness() {
    return 1 / (2 * smoothing);
  }

  /** A larger shift would put every residual on one side of the band. */
  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double most = 0;
    for (double output : f) {
      most = Math.max(most, Math.abs(output - y[at]));
    }
    return most + smoothing;
  }

  @Override
  public boolean isSquared() {
    return false;
  }

  @Override
  public boolean ignoresCommonShift() {
    return false;
  }

  /** The whole table's quantiles, moved as far as the mean has. */
  @Override
  public double[] constant(double[] meanTarget) {
    return Arrays.stream(firstIntercept)
        .map(quantile -> quantile + (meanTarget[0] - mean))
        .toArray();
  }

  @Override
  public double constantLoss() {
    return entropy() * label.deviations()[0];
  }

  /** Returns the loss of residuals with a logistic distribution of scale 1. */
  private double entropy() {
    return Arrays.stream(levels).map(q -> -q * Math.log(q) - (1 - q) * Math.log1p(-q)).sum();
  }

  @Override
  public double[] spreads() {
    return DoubleStream.generate(() -> label.deviations()[0]).limit(levels.length).toArray();
  }

  @Override
  public Loss centred() {
    double[] median = new double[levels.length];
    Arrays.fill(median, label.medians()[0]);
    return new QuantileLoss(
        levels,
        smoothing,
        Vectors.plus(firstIntercept, -1, median),
        mean - median[0],
        label.centred());
  }

  @Override
  public Optional<OffsetRule> offsetRule() {
    return Optional.of(new OffsetRule.Shift());
  }

  @Override
  public double symmetricPower() {
    return 1;
  }

  /** The residuals' density at the quantiles. */
  @Override
  public double curvature() {
    return Arrays.stream(levels).map(q -> q * (1 - q)).average().orElseThrow()
        / (FITTED_SCALE * label.deviations()[0]);
  }

  /** Beyond the band it is 0; that of the parabola above the loss is steadier. */
  @Override
  public double curvature(double[] f, double[] target) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      sum += 1 / (2 * Math.max(smoothing, Math.abs(f[c] - target[c])));
    }
    return sum / f.length;
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return true;
  }

  /** For logistic residuals, each level's variance over its curvature is their scale. */
  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return levels.length * meanLoss / entropy();
  }

  @Override
  public Map<String, Object> details() {
    return new TreeMap<>(
        Map.of(Quantiles.KEY, Arrays.stream(levels).boxed().toList(), SMOOTHING_KEY, smoothing));
  }
}

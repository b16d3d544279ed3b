package representer.loss;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.linalg.Vectors;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Rows;
import representer.rows.stats.TableStatistics;
import representer.table.Columns;

/** For each label, r^2 / 2 within its corner and linear beyond. */
record HuberLoss(double[] corners, RobustLabels labels) implements Loss {
  private static final Option<Double> CORNER =
      Option.positive(
          "huber-corner",
          Option.AUTO,
          "Residual at which Huber loss turns linear; auto is 1.345 robust deviations of the label.");

  static final LossFamily FAMILY =
      new LossFamily(
          "huber",
          LossFamily.Domain.NUMBERS,
          Link.IDENTITY,
          Metric.MAE,
          /* isSquared= */ false,
          /* isRobust= */ true,
          List.of(CORNER),
          HuberLoss::create,
          HuberLoss::restore);

  /** The corner, in deviations, that keeps 95% efficiency under normal noise. */
  private static final double DEFAULT_CORNER = 1.345;

  private static final String CORNERS = "huberCorners";

  private static Loss create(Rows rows, TableStatistics statistics, Settings settings) {
    RobustLabels labels = RobustLabels.of(rows, statistics);
    return new HuberLoss(
        Arrays.stream(labels.deviations())
            .map(deviation -> settings.find(CORNER).orElse(DEFAULT_CORNER * deviation))
            .toArray(),
        labels);
  }

  private static Loss restore(Columns columns, Map<String, Object> details) {
    if (!(details.get(CORNERS) instanceof List<?> saved)) {
      throw new BadInputException("the model's summary has lost its " + CORNERS);
    }
    double[] corners = saved.stream().mapToDouble(each -> ((Number) each).doubleValue()).toArray();
    return new HuberLoss(corners, new RobustLabels(new double[corners.length], corners));
  }

  @Override
  public LossFamily family() {
    return FAMILY;
  }

  @Override
  public int outputs() {
    return corners.length;
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    for (int c = 0; c < into.length; c++) {
      into[c] = labels.clip(c, y[at + c]);
    }
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double residual = f[c] - y[at + c];
      gradient[c] = Math.max(-corners[c], Math.min(corners[c], residual));
      sum += gradient[c] * (residual - gradient[c] / 2);
    }
    return sum;
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    for (int c = 0; c < f.length; c++) {
      double residual = Math.abs(f[c] - y[at + c]);
      h[c] = residual <= corners[c] ? 1 : damping * corners[c] / residual;
    }
  }

  @Override
  public double conjugate(double[] g, double[] y, int at) {
    return IntStream.range(0, g.length).allMatch(c -> Math.abs(g[c]) <= corners[c])
        ? Vectors.dot(g, 0, y, at, g.length) + Vectors.dot(g, g) / 2
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return squaredGradient / 2;
  }

  @Override
  public double smoothness() {
    return 1;
  }

  /** A larger shift would give every residual the same sign. */
  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double most = 0;
    for (int c = 0; c < f.length; c++) {
      most = Math.max(most, Math.abs(f[c] - y[at + c]));
    }
    return most;
  }

  @Override
  public boolean isSquared() {
    return false;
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
  public double[] firstIntercept() {
    return labels.medians();
  }

  @Override
  public double[] spreads() {
    return labels.deviations();
  }

  @Override
  public double constantLoss() {
    return Vectors.dot(corners, corners);
  }

  @Override
  public Loss centred() {
    return new HuberLoss(corners, labels.centred());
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

  /** Beyond the corner it is 0; that of the parabola with the same gradient is steadier. */
  @Override
  public double curvature(double[] f, double[] target) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double residual = Math.abs(f[c] - target[c]);
      sum += residual <= corners[c] ? 1 : corners[c] / residual;
    }
    return sum / f.length;
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return true;
  }

  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return meanSquaredGradient;
  }

  @Override
  public Map<String, Object> details() {
    return Map.of(CORNERS, Arrays.stream(corners).boxed().toList());
  }
}

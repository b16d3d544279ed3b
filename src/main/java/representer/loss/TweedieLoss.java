package representer.loss;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.stats.Moments;

/**
 * Half the deviance of labels whose mean is exp(f), and whose variance grows as that mean to a
 * power: 1 for Poisson, 2 for gamma, and any between for Tweedie. With a = 2 - power and b = power
 * - 1, it is (exp(a f) - y^a) / a + (y exp(-b f) - y^a) / b, or the limit of that.
 *
 * @param means of each label on the whole table
 * @param deviations likewise
 */
record TweedieLoss(double power, double[] means, double[] deviations) implements Loss {
  private static final Option<Double> POWER =
      Option.number(
          "tweedie-power",
          "a number between 1 and 2",
          value -> value > 1 && value < 2,
          Option.AUTO,
          "Power of the mean by which the variance grows, from Poisson's 1 to gamma's 2; auto is 1.5.");

  private static final double USUAL_POWER = 1.5;
  private static final String POWER_KEY = "variancePower";

  /** Stands in for the mean of a label that is 0 in every row. */
  private static final double LEAST_MEAN = 1e-12;

  private static final int MOST_NEWTON_STEPS = 200;

  private static final LossFamily.Domain AMOUNTS =
      new LossFamily.Domain(/* isClasses= */ false, "0 or more", label -> label >= 0);

  private static final Metric DEVIANCE =
      new Metric("deviance", /* isRoot= */ false, (f, y, at, loss) -> 2 * loss / f.length);

  static final LossFamily POISSON = named("poisson", AMOUNTS, List.of(), settings -> 1);

  static final LossFamily GAMMA =
      named(
          "gamma",
          new LossFamily.Domain(/* isClasses= */ false, "above 0", label -> label > 0),
          List.of(),
          settings -> 2);

  static final LossFamily TWEEDIE =
      named(
          "tweedie", AMOUNTS, List.of(POWER), settings -> settings.find(POWER).orElse(USUAL_POWER));

  private static LossFamily named(
      String name,
      LossFamily.Domain domain,
      List<Option<?>> options,
      ToDoubleFunction<Settings> power) {
    return new LossFamily(
        name,
        domain,
        Link.LOG,
        DEVIANCE,
        /* isSquared= */ false,
        /* isRobust= */ true,
        options,
        (rows, statistics, settings) -> of(power.applyAsDouble(settings), statistics.labels()),
        (columns, details) -> restore(columns.labels().size(), details));
  }

  private static Loss of(double power, Moments labels) {
    return new TweedieLoss(
        power,
        IntStream.range(0, labels.width())
            .mapToDouble(c -> labels.mean(c) > 0 ? labels.mean(c) : LEAST_MEAN)
            .toArray(),
        IntStream.range(0, labels.width()).mapToDouble(labels::deviation).toArray());
  }

  private static Loss restore(int labels, Map<String, Object> details) {
    if (!(details.get(POWER_KEY) instanceof Number power)) {
      throw new BadInputException("the model's summary has lost its " + POWER_KEY);
    }
    double[] ones = new double[labels];
    Arrays.fill(ones, 1);
    return new TweedieLoss(power.doubleValue(), ones, ones);
  }

  private double a() {
    return 2 - power;
  }

  private double b() {
    return power - 1;
  }

  /** Returns the gradient's part that grows with f. */
  private double push(double f) {
    return power == 2 ? 1 : Math.exp(a() * f);
  }

  /** Returns minus its part that shrinks. */
  private double pull(double f, double y) {
    return power == 1 || y == 0 ? y : y * Math.exp(-b() * f);
  }

  private double value(double f, double y, double push, double pull) {
    if (y == 0) {
      return push / a();
    }
    double log = Math.log(y);
    double size = power == 1 ? y : push(log);
    double over = power == 2 ? f - log : (push - size) / a();
    double under = power == 1 ? y * (log - f) : (pull - size) / b();
    return Math.max(0, over + under);
  }

  @Override
  public LossFamily family() {
    return power == 1 ? POISSON : power == 2 ? GAMMA : TWEEDIE;
  }

  @Override
  public int outputs() {
    return means.length;
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    System.arraycopy(y, at, into, 0, means.length);
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double push = push(f[c]);
      double pull = pull(f[c], y[at + c]);
      sum += value(f[c], y[at + c], push, pull);
      gradient[c] = push - pull;
    }
    return sum;
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    for (int c = 0; c < f.length; c++) {
      h[c] = hessian(f[c], y[at + c]);
    }
  }

  private double hessian(double f, double y) {
    return a() * push(f) + b() * pull(f, y);
  }

  @Override
  public double conjugate(double[] g, double[] y, int at) {
    return IntStream.range(0, g.length).mapToDouble(c -> conjugate(g[c], y[at + c])).sum();
  }

  private double conjugate(double g, double y) {
    if (y == 0) {
      return g < 0 ? Double.POSITIVE_INFINITY : (xLogX(g) - g) / a();
    }
    if (power == 1) {
      return g < -y ? Double.POSITIVE_INFINITY : xLogX(y + g) - xLogX(y) - g;
    }
    if (power == 2) {
      return g > 1 ? Double.POSITIVE_INFINITY : g * Math.log(y) + xLogX(1 - g) + g;
    }
    double scaled = g / Math.pow(y, a());
    double f = Math.log(y) + (g >= 0 ? root(scaled, a(), b()) : -root(-scaled, b(), a()));
    return g * f - value(f, y, push(f), pull(f, y));
  }

  /**
   * Solves exp(a u) - exp(-b u) = g, for g of 0 or more. As a u - log(g + exp(-b u)) rises and is
   * concave, Newton's steps from 0 climb to its root.
   */
  private static double root(double g, double a, double b) {
    double u = 0;
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
      double falling = Math.exp(-b * u);
      double next = u - (a * u - Math.log(g + falling)) / (a + b * falling / (g + falling));
      if (!(next > u)) {
        break;
      }
      u = next;
    }
    return u;
  }

  private static double xLogX(double x) {
    return x > 0 ? x * Math.log(x) : 0;
  }

  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return 0;
  }

  @Override
  public double smoothness() {
    return Double.POSITIVE_INFINITY;
  }

  /** The best shift is the log of the ratio of the sums of the gradient's two parts. */
  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double most = 0;
    for (int c = 0; c < f.length; c++) {
      most = Math.max(most, Math.abs(f[c] - Math.log(means[c])));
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

  /** Rows that are all 0 keep the mean of the whole table. */
  @Override
  public double[] constant(double[] meanTarget) {
    return IntStream.range(0, means.length)
        .mapToDouble(c -> Math.log(meanTarget[c] > 0 ? meanTarget[c] : means[c]))
        .toArray();
  }

  @Override
  public double[] firstIntercept() {
    return constant(means);
  }

  @Override
  public double constantLoss() {
    return IntStream.range(0, means.length)
        .mapToDouble(c -> Math.pow(means[c], a()) * logVariance(c))
        .sum();
  }

  /** That of a log-normal label with the same mean and deviation. */
  private double logVariance(int label) {
    return Math.log1p(Math.pow(deviations[label] / means[label], 2));
  }

  @Override
  public double[] spreads() {
    return IntStream.range(0, means.length)
        .mapToDouble(c -> Math.sqrt(Math.min(1, logVariance(c))))
        .toArray();
  }

  @Override
  public Loss centred() {
    return this;
  }

  @Override
  public Optional<OffsetRule> offsetRule() {
    return Optional.of(new OffsetRule.Rate(a()));
  }

  /** Two thirds for Poisson, and Wilson and Hilferty's cube root for gamma. */
  @Override
  public double symmetricPower() {
    return 1 - power / 3;
  }

  @Override
  public double curvature() {
    return curvature(firstIntercept(), means);
  }

  @Override
  public double curvature(double[] f, double[] target) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      sum += hessian(f[c], curvatureNeedsTarget() ? target[c] : 0);
    }
    return sum / f.length;
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return power > 1;
  }

  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return meanSquaredGradient / curvature();
  }

  @Override
  public Map<String, Object> details() {
    return Map.of(POWER_KEY, power);
  }
}

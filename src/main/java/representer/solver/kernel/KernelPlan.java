package representer.solver.kernel;

import static representer.solver.kernel.KernelOptions.EXACT;
import static representer.solver.kernel.KernelOptions.FEATURES;
import static representer.solver.kernel.KernelOptions.NYSTROM;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import representer.BadInputException;
import representer.data.Limits;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.solver.Plan;
import representer.solver.Problem;
import representer.solver.Schedule.Stage;
import representer.solver.tuning.Scheme;
import representer.space.KernelSpec;
import representer.space.Tangent;

/**
 * What a kernel fit will do, chosen by the table's size, the memory and the time limit.
 *
 * @param kernels those to choose among
 * @param full the machine that makes the model
 */
record KernelPlan(Problem problem, List<KernelSpec> kernels, Shape full) {
  static final String SAMPLE = "tuning on a sample";
  static final String METRIC = "learning the metric";
  static final String BANDWIDTH = "refining the bandwidth on all rows";
  static final String LAMBDA = "validating lambda on all rows";
  static final String FIT = "fitting all rows";

  /** Up to this many distinct rows, auto solves exactly. */
  private static final int MOST_EXACT = 5000;

  static final int TUNING_SAMPLE = 1500;

  /** The size of the machines that compare bandwidths and teach the metric. */
  private static final int DRAFT_SIZE = 2048;

  private static final int LEAST_AUTO_SIZE = 128;

  private static final int FEW_POINTS = 32;
  private static final int MANY_REPEATS = 10;

  /** Refuses settings that contradict each other. */
  static void check(Settings settings) {
    if (settings.find(FitOptions.LAMBDA).filter(lambda -> lambda == 0).isPresent()) {
      throw new BadInputException(
          "a kernel fit needs --lambda above 0; a tiny one, such as 1e-10, all but interpolates");
    }
    String approximation = settings.find(KernelOptions.APPROXIMATION).orElse(Option.AUTO);
    if (approximation.equals(EXACT) && settings.find(KernelOptions.SIZE).isPresent()) {
      throw new BadInputException(
          "--approximation exact uses every row: drop --size, or use nystrom");
    }
    KernelSpec kernel = kernels(settings).get(0);
    if (approximation.equals(FEATURES) && !kernel.hasSpectrum()) {
      throw new BadInputException(
          "random features exist for gaussian, laplace, matern and sinc alone: use --approximation nystrom for "
              + kernel.name());
    }
    if (kernel.isTangent() != settings.find(KernelOptions.NETWORK).isPresent()) {
      throw new BadInputException(
          kernel.isTangent()
              ? "--kernel tangent needs --network, the folder of a saved network"
              : "--network is for --kernel tangent alone");
    }
    if (kernel.isTangent() && settings.get(KernelOptions.METRIC_ROUNDS) > 0) {
      throw new BadInputException(
          "the tangent kernel reads the features as its network does: drop --metric-rounds");
    }
  }

  static List<KernelSpec> kernels(Settings settings) {
    boolean sized = settings.find(KernelSpec.BANDWIDTH).isPresent();
    return settings
        .find(KernelOptions.KERNEL)
        .or(() -> settings.find(KernelOptions.NETWORK).map(folder -> KernelSpec.TANGENT))
        .map(List::of)
        .orElse(sized ? List.of("gaussian") : List.of("gaussian", "laplace"))
        .stream()
        .map(text -> KernelSpec.parse(text).withDefaults(settings))
        .toList();
  }

  static KernelPlan of(Problem problem, List<KernelSpec> kernels) {
    Settings settings = problem.settings();
    if (settings.get(KernelOptions.METRIC_ROUNDS) > 0 && problem.width() > Limits.METRIC_FEATURES) {
      throw new BadInputException(
          "--metric-rounds takes at most %s features, and there are %s"
              .formatted(Limits.METRIC_FEATURES, problem.width()));
    }
    long points = problem.sampler().distinctPoints();
    Optional<String> asked = settings.find(KernelOptions.APPROXIMATION);
    Optional<Integer> size = settings.find(KernelOptions.SIZE);
    if (asked.filter(EXACT::equals).isPresent()) {
      return exact(problem, kernels).checked("use --approximation nystrom");
    }
    if (asked.isEmpty()
        && points <= size.orElse(problem.loss().isSquared() ? MOST_EXACT : autoSize(problem))) {
      KernelPlan exact = exact(problem, kernels);
      if (exact.fits() && exact.isInTime()) {
        return exact;
      }
    }
    String approximation = asked.orElse(NYSTROM);
    long most = approximation.equals(FEATURES) ? Limits.KERNEL_SIZE : points;
    KernelPlan plan =
        sized(
            problem,
            kernels,
            approximation,
            (int) Math.min(most, size.orElse(autoSize(problem))),
            false);
    while (size.isEmpty()
        && plan.full.size() > LEAST_AUTO_SIZE
        && !(plan.fits() && plan.isInTime())) {
      int smaller =
          Math.max(LEAST_AUTO_SIZE, plan.full.size() * 7 / 8 / LEAST_AUTO_SIZE * LEAST_AUTO_SIZE);
      plan = sized(problem, kernels, approximation, smaller, false);
    }
    return plan.checked("lower --size");
  }

  /** About the square root of n centres lose no accuracy in theory; the factor is from practice. */
  private static int autoSize(Problem problem) {
    double wanted = 30 * Math.sqrt((double) problem.sampler().distinctPoints());
    if (!problem.loss().isSquared()) {
      // These take many more passes, each of which costs more with every output.
      return problem.loss().outputs() > 4 ? 2048 : 4096;
    }
    return (int) Math.max(4096, Math.min(8192, 512 * Math.round(wanted / 512)));
  }

  private static KernelPlan exact(Problem problem, List<KernelSpec> kernels) {
    long points = problem.sampler().distinctPoints();
    if (points > Limits.KERNEL_SIZE) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "an exact fit takes at most %,d distinct rows, and about %,d would need %s of memory: use --approximation nystrom",
              Limits.KERNEL_SIZE,
              points,
              bytes((long) (16.0 * points * points))));
    }
    int size = (int) points;
    if (problem.loss().isSquared()) {
      // A fold column can put one point in several folds, and each then counts.
      int pooled =
          problem.table().folds() == 0
              ? size
              : problem.sampler().draw(problem.rows(), size, problem.loss()).size();
      KernelPlan direct = sized(problem, kernels, EXACT, pooled, true);
      // A factorisation cannot stop halfway, as the iterative solver can.
      if (direct.full.solveSeconds() <= timeLimit(problem) && pooled <= 2 * size + MOST_EXACT) {
        return direct;
      }
    }
    return sized(problem, kernels, EXACT, size, false);
  }

  /** Lets as many lambdas share a pass as memory allows. */
  private static KernelPlan sized(
      Problem problem, List<KernelSpec> kernels, String approximation, int size, boolean direct) {
    Tangent tangent = kernels.get(0).tangent();
    int inner = tangent == null ? problem.width() : tangent.inner();
    KernelPlan plan =
        new KernelPlan(problem, kernels, new Shape(problem, inner, approximation, size, direct, 0));
    if (!plan.validates()) {
      return plan;
    }
    int lambdas = 2 * plan.lambdaReach() + 1;
    while (lambdas > 1 && !new Shape(problem, inner, approximation, size, direct, lambdas).fits()) {
      lambdas--;
    }
    return new KernelPlan(
        problem, plan.kernels, new Shape(problem, inner, approximation, size, direct, lambdas));
  }

  /** The draft is smaller, but with many classes its sample can take more memory. */
  private long driverBytes() {
    return Math.max(
        full.driverBytes(), refinesBandwidth() || metricRounds() > 0 ? draft().driverBytes() : 0);
  }

  private boolean fits() {
    return full.fits() && driverBytes() <= Plan.driverBudget();
  }

  private KernelPlan checked(String cure) {
    boolean onDriver = driverBytes() > Plan.driverBudget();
    if (!fits()) {
      throw new BadInputException(
          "this fit (%s, size %s) needs %s %s, and %s is available: %s, or raise %s"
              .formatted(
                  full.approximation(),
                  full.size(),
                  bytes(onDriver ? driverBytes() : full.taskBytes()),
                  onDriver ? "of memory on the driver" : "of memory in each task",
                  bytes(onDriver ? Plan.driverBudget() : problem.rows().taskMemory()),
                  cure,
                  onDriver || problem.rows().localTasks() > 0
                      ? "--driver-memory"
                      : "--executor-memory"));
    }
    return this;
  }

  private static String bytes(long count) {
    return count < 1e9
        ? String.format(Locale.ROOT, "%.0f MB", count / 1e6)
        : String.format(Locale.ROOT, "%,.1f GB", count / 1e9);
  }

  static double timeLimit(Problem problem) {
    return problem.settings().find(FitOptions.TIME_LIMIT).orElse(Double.POSITIVE_INFINITY);
  }

  private boolean isInTime() {
    return stages().stream().mapToDouble(Stage::seconds).sum() <= timeLimit(problem);
  }

  /** Returns a chosen kernel as it was before tuning gave it a bandwidth. */
  KernelSpec open(KernelSpec chosen) {
    return kernels.stream()
        .filter(kernel -> kernel.name().equals(chosen.name()))
        .findFirst()
        .orElseThrow();
  }

  /** With a few much repeated points, holding one out says nothing of how to fit it. */
  boolean followsRule() {
    long points = problem.sampler().distinctPoints();
    return !problem.scheme().given()
        && points <= FEW_POINTS
        && problem.census().rows() >= MANY_REPEATS * points;
  }

  /** Says whether memory or the time limit made the fit smaller than it would have been. */
  boolean isShrunk() {
    return problem.settings().find(KernelOptions.SIZE).isEmpty()
        && full.size() < Math.min(autoSize(problem), problem.sampler().distinctPoints());
  }

  boolean tunesBandwidth() {
    return !followsRule() && kernels.get(0).lacksBandwidth();
  }

  boolean tunesLambda() {
    return !followsRule() && problem.settings().find(FitOptions.LAMBDA).isEmpty();
  }

  boolean tunes() {
    return tunesBandwidth() || tunesLambda();
  }

  boolean validates() {
    return tunes() || problem.scheme().given();
  }

  /** Says whether the sample is too small, or its exact solve too unlike the fit, to settle it. */
  boolean refinesBandwidth() {
    return tunesBandwidth()
        && !(full.approximation().equals(EXACT) && full.size() <= tuningSampleSize());
  }

  int metricRounds() {
    return problem.settings().get(KernelOptions.METRIC_ROUNDS);
  }

  /** Returns the lambdas tried on each side of a guess: more where passes are what costs. */
  int lambdaReach() {
    boolean large = problem.loss().isSquared() && problem.sampler().distinctPoints() > 100_000;
    return !tunesLambda() ? 0 : large ? 2 : 1;
  }

  /** A short time limit gets a smaller sample. */
  int tuningSampleSize() {
    double affordable = TUNING_SAMPLE * Math.cbrt(timeLimit(problem) / 30);
    return (int)
        Math.min(
            problem.sampler().distinctPoints(),
            (long) Math.max(200, Math.min(TUNING_SAMPLE, affordable)));
  }

  /** Returns a cheaper machine for all rows, under squared loss. */
  Shape draft() {
    Problem plain = problem.withLoss(problem.loss().leastSquares());
    if (full.direct()) {
      return full;
    }
    String approximation = full.isFourier() ? FEATURES : NYSTROM;
    return new Shape(
        plain,
        full.inner(),
        approximation,
        Math.min(full.size(), DRAFT_SIZE),
        false,
        full.lambdasPerPass());
  }

  String schemeName() {
    return full.direct() && !problem.scheme().given()
        ? Scheme.LEAVE_ONE_OUT
        : problem.scheme().name();
  }

  List<Stage> stages() {
    List<Stage> stages = new ArrayList<>();
    int lambdas = tunesLambda() ? 4 : 1;
    Shape draft = draft();
    Shape sample = new Shape(draft.problem(), full.inner(), EXACT, tuningSampleSize(), true, 0);
    double search =
        (tunesBandwidth() ? 7 : 1) * (sample.setupSeconds() + sample.validationSeconds(lambdas));
    if (tunes()) {
      stages.add(new Stage(SAMPLE, kernels.size() * search));
    }
    if (metricRounds() > 0) {
      stages.add(
          new Stage(
              METRIC, metricRounds() * (search + draft.setupSeconds() + draft.solveSeconds())));
    }
    if (refinesBandwidth()) {
      stages.add(
          new Stage(BANDWIDTH, 3 * (draft.setupSeconds() + draft.validationSeconds(lambdas))));
    }
    if (validates()) {
      stages.add(new Stage(LAMBDA, full.setupSeconds() + full.validationSeconds(lambdas)));
    }
    stages.add(new Stage(FIT, (validates() ? 0 : full.setupSeconds()) + full.solveSeconds()));
    return stages;
  }

  Plan describe(String method) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("kernel", String.join(" or ", kernels.stream().map(KernelSpec::name).toList()));
    if (tunesBandwidth()) {
      details.put("bandwidth", Option.AUTO);
    } else {
      kernels.get(0).bandwidth().ifPresent(bandwidth -> details.put("bandwidth", bandwidth));
    }
    details.put(
        "lambda",
        problem
            .settings()
            .find(FitOptions.LAMBDA)
            .<Object>map(lambda -> lambda)
            .orElse(Option.AUTO));
    details.put("approximation", full.approximation());
    details.put("size", full.size());
    return Plan.of(
        method,
        problem,
        details,
        validates() ? schemeName() : "none",
        stages().stream().map(Stage::name).toList(),
        driverBytes(),
        full.taskBytes());
  }
}

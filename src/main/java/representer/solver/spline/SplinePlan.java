package representer.solver.spline;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import representer.BadInputException;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.solver.Plan;
import representer.solver.Problem;
import representer.solver.Schedule;

/**
 * The size of a fit and what it will cost, known before the work starts.
 *
 * @param size the most edges, for one feature, or the most centres
 */
record SplinePlan(Problem problem, int size) {
  static final String EXACT = "exact";
  static final String BINNED = "binned";
  static final String CENTRES = "centres";

  static final String PLACING = "placing knots";
  static final String TUNING = "validating lambda";
  static final String FITTING = "fitting all rows";

  private static final int MOST_FEATURES = 500;
  private static final int MOST_OUTPUTS = 32;

  /** The numbers in a pass's sum, at most, unless the user asks for more bins. */
  private static final int AUTO_NUMBERS = 1 << 22;

  private static final int MOST_EXACT_CENTRES = 1500;
  private static final int AUTO_CENTRES = 1000;

  /** With this few distinct points, holding some out says little about the rest. */
  private static final int FEW_POINTS = 32;

  /** Powers of x up to the fourteenth must stay inside the range of a double. */
  private static final double WIDEST = 1e15;

  /** A sum is serialised into one array of bytes. */
  private static final long LARGEST_SUM = 1L << 30;

  static SplinePlan of(Problem problem) {
    refuseUnsuited(problem);
    Settings settings = problem.settings();
    int size =
        problem.width() == 1
            ? settings.find(SplineOptions.BINS).orElseGet(() -> autoBins(problem))
            : settings.find(SplineOptions.SIZE).orElseGet(() -> autoCentres(problem));
    SplinePlan plan = new SplinePlan(problem, size);
    plan.refuseTooLarge();
    return plan;
  }

  private static void refuseUnsuited(Problem problem) {
    Settings settings = problem.settings();
    int width = problem.width();
    boolean adaptive = settings.get(SplineOptions.PENALTY).equals(SplineOptions.TV);
    if (width > 1 && (adaptive || settings.get(SplineOptions.ORDER) != 2)) {
      throw new BadInputException(
          "%s takes one feature, and %s vary: choose one with --features, or use --penalty l2 --order 2"
              .formatted(
                  adaptive ? "--penalty tv" : "--order " + settings.get(SplineOptions.ORDER),
                  width));
    }
    if (settings.find(width > 1 ? SplineOptions.BINS : SplineOptions.SIZE).isPresent()) {
      throw new BadInputException(
          width > 1
              ? "--bins is for one feature, and " + width + " vary: use --size"
              : "--size is for several features, and only one varies: use --bins");
    }
    if (width > MOST_FEATURES || problem.loss().outputs() > MOST_OUTPUTS) {
      throw new BadInputException(
          "a spline takes at most %s features and %s labels or classes, not %s and %s: use fit kernel"
              .formatted(MOST_FEATURES, MOST_OUTPUTS, width, problem.loss().outputs()));
    }
    for (int column : problem.scaling().columns()) {
      double spread = problem.census().features().deviation(column);
      if (!settings.get(FitOptions.STANDARDIZE) && (spread > WIDEST || spread < 1 / WIDEST)) {
        throw new BadInputException(
            "the spread of '%s' is outside 1e-15 to 1e15: change its units, or use --standardize true"
                .formatted(problem.table().columns().features().get(column)));
      }
    }
  }

  private static int autoBins(Problem problem) {
    Penalty penalty = penalty(problem);
    int numbers = Triangles.size(penalty.terms() * problem.loss().outputs());
    return Math.min(penalty.bins(), AUTO_NUMBERS / numbers);
  }

  private static int autoCentres(Problem problem) {
    int blocks = Gram.blocks(problem.loss());
    long points = problem.sampler().distinctPoints();
    int share = Math.max(2, blocks);
    return points <= 2 * MOST_EXACT_CENTRES / share
        ? (int) points
        : Math.max(2 * AUTO_CENTRES / share, 2 * problem.width());
  }

  private static Penalty penalty(Problem problem) {
    int order = problem.settings().get(SplineOptions.ORDER);
    return problem.settings().get(SplineOptions.PENALTY).equals(SplineOptions.TV)
        ? new Variation(order)
        : new Roughness(order);
  }

  Penalty penalty() {
    return penalty(problem);
  }

  boolean validates() {
    return problem.settings().find(FitOptions.LAMBDA).isEmpty() || problem.scheme().given();
  }

  boolean usesGcv() {
    boolean few = problem.sampler().distinctPoints() <= FEW_POINTS;
    return problem.loss().isSquared()
        && !problem.scheme().given()
        && (penalty() instanceof Roughness || few);
  }

  static Map<String, Object> approximation(String name, long size) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("approximation", name);
    if (!name.equals(EXACT)) {
      details.put(name.equals(BINNED) ? "bins" : "size", size);
    }
    return details;
  }

  Map<String, Object> details(Map<String, Object> approximation) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("penalty", problem.settings().get(SplineOptions.PENALTY));
    details.put("order", (long) problem.settings().get(SplineOptions.ORDER));
    details.putAll(approximation);
    return details;
  }

  /** The times are rough: they share out a time limit, and steer the progress bar. */
  List<Schedule.Stage> stages() {
    boolean line = problem.width() == 1;
    double rows = (double) problem.census().rows() / problem.rows().parallelism();
    double pass = rows * (line ? 2e-7 : 1e-10 * numbers()) + 0.01;
    double solve = line ? 2e-7 * numbers() : 1e-11 * Math.pow((double) numbers(), 1.5);
    int folds = usesGcv() ? 1 : problem.scheme().folds();
    double fit = problem.loss().isSquared() ? solve : 4 * (2 * pass + solve);
    List<Schedule.Stage> stages = new ArrayList<>();
    stages.add(new Schedule.Stage(PLACING, line ? pass : 4 * solve + 0.01));
    if (validates()) {
      stages.add(new Schedule.Stage(TUNING, folds * (2 * pass + 20 * fit)));
    }
    stages.add(new Schedule.Stage(FITTING, 2 * pass + 2 * fit));
    return stages;
  }

  Plan describe(String method) {
    String name = isExact() ? EXACT : problem.width() == 1 ? BINNED : CENTRES;
    return Plan.of(
        method,
        problem,
        details(approximation(name, size)),
        !validates() ? "none" : usesGcv() ? Gcv.NAME : problem.scheme().name(),
        stages().stream().map(Schedule.Stage::name).toList(),
        driverBytes(),
        taskBytes());
  }

  private boolean isExact() {
    return problem.sampler().distinctPoints() <= size;
  }

  private long used() {
    return Math.min(size, problem.sampler().distinctPoints());
  }

  /** Returns the numbers in one pass's sum. */
  private long numbers() {
    if (problem.width() > 1) {
      long side = (used() + problem.width() + 1) * Gram.blocks(problem.loss());
      return side * side;
    }
    int terms = isExact() ? 1 : penalty().terms();
    return used() * (Triangles.size(terms * problem.loss().outputs()) + 1);
  }

  private long taskBytes() {
    return Double.BYTES * (problem.width() > 1 ? 4 * numbers() : 2 * numbers() + 4 * used());
  }

  /** Each fold keeps its sums and three fits; a solve holds up to two sweeps or factors. */
  private long driverBytes() {
    long folds = validates() && !usesGcv() ? problem.scheme().folds() : 0;
    long sums = numbers() * (3 + (problem.loss().isSquared() ? 2 * folds : 0));
    long solves = 3 * numbers();
    if (problem.width() == 1) {
      Penalty penalty = penalty();
      int stride = penalty.terms() * problem.loss().outputs();
      solves =
          used()
              * (penalty instanceof Roughness
                  ? 2L * Triangles.size(stride) + (3 + 3 * folds) * stride
                  : 6L * stride);
    }
    return Double.BYTES * (sums + solves) + problem.rows().localTasks() * taskBytes();
  }

  private void refuseTooLarge() {
    long available = Math.min(2 * LARGEST_SUM, problem.rows().taskMemory());
    boolean inTask = taskBytes() > available;
    if (inTask || driverBytes() > Plan.driverBudget()) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "this fit needs %,d MB of memory %s, and %,d MB is available: lower --%s from %,d, or raise %s",
              (inTask ? taskBytes() : driverBytes()) >> 20,
              inTask ? "in each task" : "on the driver",
              (inTask ? available : Plan.driverBudget()) >> 20,
              problem.width() == 1 ? "bins" : "size",
              used(),
              inTask && problem.rows().localTasks() == 0
                  ? "--executor-memory"
                  : "--driver-memory"));
    }
  }
}

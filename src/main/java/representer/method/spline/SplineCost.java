package representer.method.spline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import representer.fit.Problem;
import representer.fit.Schedule.Stage;
import representer.linalg.Speed;
import representer.rows.Resources;

/** About how long a plan takes, and the plan that suits a time limit. */
record SplineCost(SplinePlan plan, Speed speed) {
  /** The lambdas that a search tries. */
  private static final int LAMBDAS = 20;

  /** Newton's steps for one of them, and for the fit to all rows. */
  private static final int DRAFT_STEPS = 2;

  private static final int FINAL_STEPS = 3;

  /** The share of the time left that is planned for. The rest allows for a wrong estimate. */
  private static final double PLANNED_SHARE = 0.8;

  private static final double SHRINKING = 0.9;
  private static final int FEWEST_BINS = 256;
  private static final int FEWEST_CENTRES = 16;

  /** A sample to tune on has at least this many rows, and at most this many cells. */
  private static final int FEWEST_TUNING_ROWS = 4000;

  private static final int MOST_TUNING_CELLS = 1 << 22;
  private static final int ROWS_FOR_EACH_ATOM = 20;

  /**
   * Lowers an automatic size until the whole search for lambda fits in the time, since a search
   * that stops early leaves little more than a polynomial. Where each lambda costs passes, the
   * search first moves to a sample.
   */
  static SplinePlan within(SplinePlan full, double seconds, Supplier<Speed> machine) {
    if (Speed.isAmple(seconds, new SplineCost(full, Speed.USUAL).seconds())) {
      return full;
    }
    Speed speed = machine.get();
    Problem problem = full.problem();
    long rows = problem.statistics().rows();
    int fewest = problem.width() == 1 ? FEWEST_BINS : Math.max(FEWEST_CENTRES, 2 * problem.width());
    int least = full.hasGivenSize() ? full.size() : Math.min(full.size(), fewest);
    double needed = new SplineCost(onFewestRows(full.hurried(least, rows)), speed).seconds();
    double allowed = Math.max(PLANNED_SHARE * seconds, needed + grace(problem) / 2);
    Predicate<SplinePlan> isLate = plan -> new SplineCost(plan, speed).seconds() > allowed;

    SplinePlan plan = full;
    while (isLate.test(onFewestRows(plan)) && plan.size() > least) {
      plan = plan.hurried(Math.max(least, (int) (SHRINKING * plan.used())), rows);
    }
    long fewestRows = onFewestRows(plan).tuningRows();
    while (isLate.test(plan) && plan.tuningRows() > fewestRows) {
      long fewer =
          Math.min((long) (SHRINKING * plan.tuningRows()), MOST_TUNING_CELLS / problem.width());
      plan = plan.hurried(plan.size(), Math.max(fewestRows, fewer));
    }
    return plan;
  }

  /** Returns the seconds that a fit may take beyond the passes that any model needs. */
  static double grace(Problem problem) {
    return Math.min(problem.timeLimit() / 2, Math.max(1, problem.timeLimit() / 10));
  }

  private static SplinePlan onFewestRows(SplinePlan plan) {
    long rows = Math.max(FEWEST_TUNING_ROWS, ROWS_FOR_EACH_ATOM * plan.used());
    return plan.tunesByPasses() && rows < plan.tuningRows()
        ? plan.hurried(plan.size(), rows)
        : plan;
  }

  double seconds() {
    return stages().stream().mapToDouble(Stage::seconds).sum();
  }

  List<Stage> stages() {
    Problem problem = plan.problem();
    long rows = problem.statistics().rows();
    int folds = plan.holdsOut() ? problem.scheme().folds() : 1;
    List<Stage> stages = new ArrayList<>();
    stages.add(new Stage(SplinePlan.PLACING, placing()));
    if (problem.loss().isSquared()) {
      double sums = folds * expanding(rows);
      if (plan.validates()) {
        stages.add(new Stage(SplinePlan.TUNING, sums + folds * LAMBDAS * solving()));
      }
      stages.add(
          new Stage(
              SplinePlan.FITTING, (plan.validates() ? 0 : sums) + solving() + evaluating(rows)));
    } else {
      if (plan.validates()) {
        stages.add(
            new Stage(SplinePlan.TUNING, folds * LAMBDAS * DRAFT_STEPS * step(plan.tuningRows())));
      }
      stages.add(new Stage(SplinePlan.FITTING, evaluating(rows) + FINAL_STEPS * step(rows)));
    }
    return stages;
  }

  /** A step of Newton's needs no degrees of freedom, which are half of a solve. */
  private double step(long rows) {
    return expanding(rows) + solving() / 2 + evaluating(rows);
  }

  private double placing() {
    double m = (double) plan.used();
    return isLine()
        ? pass(plan.problem().statistics().rows(), 0)
        : java(2e-7 * m * m) + 3 * m * m * m / speed.flops();
  }

  private double expanding(long rows) {
    double m = (double) plan.used();
    double blocks = NormalEquations.blocks(plan.problem().loss());
    return pass(
        rows,
        isLine()
            ? java(5e-9 * plan.numbers() / m * outputs())
            : atoms()
                + java(5e-9 * m * blocks * blocks)
                + (2 * m * m + plan.numbers()) / speed.flops());
  }

  private double evaluating(long rows) {
    return pass(
        rows, isLine() ? java(5e-8 * outputs()) : atoms() + java(3e-9 * plan.used() * outputs()));
  }

  private double solving() {
    double numbers = (double) plan.numbers();
    return isLine()
        ? java(
            plan.used()
                * outputs()
                * 1e-7
                * (5 + Triangles.size(plan.penalty().terms() * outputs())))
        : java(2e-8 * numbers) + Math.pow(numbers, 1.5) / speed.flops();
  }

  /** The thin-plate atoms at one row. In the plane each takes a logarithm. */
  private double atoms() {
    int width = plan.problem().width();
    return java(1e-9 * plan.used() * (width == 2 ? 15 : 4 + width));
  }

  /** Every pass also scales its rows and finds their folds. */
  private double pass(long rows, double secondsARow) {
    Resources resources = plan.problem().resources();
    boolean sampled = rows < plan.problem().statistics().rows();
    int cores =
        sampled
            ? Math.min(resources.driverCores(), resources.parallelism())
            : resources.parallelism();
    return rows * (java(5e-8 + 1e-8 * plan.problem().width()) + secondsARow) / cores + 0.001;
  }

  private double java(double usualSeconds) {
    return speed.slowness() * usualSeconds;
  }

  private boolean isLine() {
    return plan.problem().width() == 1;
  }

  private int outputs() {
    return plan.problem().loss().outputs();
  }
}

package representer.spark.boosting;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import representer.fit.FitOptions;
import representer.fit.Method;
import representer.fit.Outcome;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.HashShuffle;
import representer.rows.Rows;
import representer.rows.Workers;
import representer.table.Table;

/** Gradient-boosted trees, as the rival in a comparison. An instance is for one table. */
public abstract class Boosting implements Method {
  static final String GROWING = "growing trees";

  /** However short the time or memory, a sample has about this many rows. */
  private static final int FEWEST_ROWS = 10_000;

  /**
   * @param finished whether it did all that it would with no time limit
   */
  record Grown(Forest forest, int depth, boolean finished) {}

  Boosting() {}

  /** Returns XGBoost if it is on the class path, and otherwise MLlib's trees. */
  public static Boosting of(Supplier<SparkSession> spark) {
    boolean hasXgboost =
        Boosting.class.getResource("/ml/dmlc/xgboost4j/java/XGBoost.class") != null;
    return hasXgboost ? Xgboost.create() : new Mllib(spark);
  }

  /** Returns the cells of the largest table on which it can grow a few trees in this time. */
  abstract double mostCells(Problem problem, double seconds);

  /** Returns how many workers the rows should be dealt to. */
  abstract int workers(long rows);

  abstract Grown grow(Problem problem, Workers dealt, DoubleSupplier clock, Progress progress);

  @Override
  public String name() {
    return "boosting";
  }

  @Override
  public List<Option<?>> options() {
    return FitOptions.ALL;
  }

  @Override
  public Problem prepare(Table table, Settings settings) {
    return Problem.of(table, settings, true);
  }

  @Override
  public Plan describe(Problem problem) {
    return Plan.of(name(), problem, Map.of(), problem.scheme().name(), List.of(GROWING), 0, 0);
  }

  @Override
  public Outcome solve(Problem problem, DoubleSupplier clock, Progress progress) {
    long all = problem.statistics().rows();
    int cells = problem.width() + problem.table().columns().labels().size();
    double most = mostCells(problem, problem.timeLimit() - clock.getAsDouble()) / cells;
    long rows = Math.min(all, Math.max(FEWEST_ROWS, (long) most));
    Rows used =
        rows < all ? problem.sampler().thin(problem.rows(), (double) rows / all) : problem.rows();
    // Dealt rows have the same order in any layout, and so give the same trees.
    try (Workers dealt = used.deal(HashShuffle.of(workers(rows), rows, cells))) {
      Grown grown = grow(problem, dealt, clock, progress);
      Forest forest = grown.forest();
      Map<String, Object> details =
          Map.of("trees", (long) forest.stages(), "depth", (long) grown.depth());
      boolean cutShort = rows < all || !grown.finished();
      return new Outcome(
          forest, 0, 0, 0, forest.leaves(), 0, Outcome.NONE, details, null, cutShort, List.of());
    }
  }
}

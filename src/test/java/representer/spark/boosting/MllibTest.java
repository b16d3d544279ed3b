package representer.spark.boosting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import representer.BadInputException;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.model.internal.Fitted;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.sample.Folds;
import representer.spark.StockSpark;
import representer.spark.exec.RddRows;
import representer.spark.exec.TimedJobs;
import representer.table.Columns;
import representer.table.Table;

/** Staircases, which a few trees learn. */
@Tag("stock-spark")
class MllibTest {
  private static final int ROWS = 90;

  private static Block stairs(DoubleUnaryOperator label) {
    double[] x = IntStream.range(0, ROWS).asDoubleStream().toArray();
    double[] y = Arrays.stream(x).map(at -> label.applyAsDouble(Math.floor(at / 30))).toArray();
    return new Block(x, y, Arrays.stream(x).map(at -> 1).toArray(), new int[ROWS]);
  }

  private static Table table(Block block, String... classes) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(StockSpark.session().sparkContext());
    Columns columns = new Columns(List.of("x"), List.of("y"), List.of(classes), false);
    return new Table(new RddRows(spark.parallelize(List.of(block), 2)), columns, 0, 0);
  }

  private static TreeTrainer trainer(Table table, TimedJobs jobs) {
    Problem problem = Problem.of(table, Settings.of(FitOptions.ALL, Map.of()), false);
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(StockSpark.session().sparkContext());
    return new TreeTrainer(
        StockSpark.session(),
        problem,
        spark.parallelize(LocalRows.gather(table.rows()).blocks(), 1),
        jobs);
  }

  private static Forest grow(Table table) {
    try (TimedJobs jobs =
        new TimedJobs(StockSpark.session().sparkContext(), Double.POSITIVE_INFINITY)) {
      TreeTrainer trainer = trainer(table, jobs);
      return trainer.forest(
          IntStream.range(0, trainer.problem().loss().outputs())
              .mapToObj(c -> trainer.grow(c, 1, Folds.NONE))
              .toArray(double[][][]::new));
    }
  }

  /** The clock stands still until the first trees are grown, and then the time is nearly up. */
  @Test
  void fitsATinyLabelOnExecutorsWithTimeForTwoTrees() {
    Boosting boosting = new Mllib(StockSpark::session);
    Problem problem = limited(boosting, table(stairs(step -> 1 + 1e-9 * step)));
    double[] now = {0};
    Outcome outcome = boosting.solve(problem, () -> now[0], (stage, detail, done) -> now[0] = 999);

    Fitted fitted = outcome.toFitted(boosting.name(), problem, 0);
    for (int step = 0; step < 3; step++) {
      assertThat(fitted.outputs(new double[] {30 * step + 15})[0])
          .isCloseTo(1 + 1e-9 * step, within(1e-10));
    }
    assertThat(outcome.cutShort()).isTrue();
  }

  @Test
  void aFitThatIsPastItsLimitIsCancelledAndLeavesOtherJobsAlone() {
    Boosting boosting = new Mllib(StockSpark::session);
    Table table = table(stairs(step -> step));

    assertThatThrownBy(
            () -> boosting.solve(limited(boosting, table), () -> 2000, Progress.silent()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no time");
    assertThat(grow(table).stages()).isOne();
  }

  private static Problem limited(Boosting boosting, Table table) {
    return boosting.prepare(table, Settings.of(FitOptions.ALL, Map.of("time-limit", "1000")));
  }

  @Test
  void aLossWithAnotherLinkIsRefused() {
    Boosting boosting = new Mllib(StockSpark::session);
    Settings settings = Settings.of(FitOptions.ALL, Map.of());
    assertThatThrownBy(() -> boosting.check(settings.with(FitOptions.LOSS, "poisson")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the link of --loss poisson");
    assertThatNoException()
        .isThrownBy(() -> boosting.check(settings.with(FitOptions.LOSS, "logistic")));
  }

  /** MLlib's first tree fits labels of 1 and -1, and its sum is half the log odds. */
  @Test
  void twoClassesHaveMllibsLogOdds() {
    Forest forest = grow(table(stairs(step -> step == 1 ? 1 : 0), "out", "in"));

    assertThat(forest.atAll(new double[] {15, 45, 75}, 3)).containsExactly(-2, 2, -2);
  }

  @Test
  void moreClassesAreEachSetAgainstTheRest() {
    Forest forest = grow(table(stairs(step -> step), "a", "b", "c"));

    double in = 1 / (1 + Math.exp(-2));
    assertThat(Arrays.stream(forest.at(new double[] {45})).map(Math::exp).toArray())
        .containsExactly(new double[] {1 - in, in, 1 - in}, within(1e-12));
  }
}

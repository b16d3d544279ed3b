package representer.spark.boosting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.model.internal.Fitted;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.table.Columns;
import representer.table.Table;

/** Against the real library, on staircases of three steps. */
class XgboostTest {
  private static final Boosting BOOSTING = Xgboost.create();

  private static Table stairs(int rows, DoubleUnaryOperator label, String... classes) {
    double[] x = new SplittableRandom(1).doubles(rows, 0, 3).toArray();
    double[] y = Arrays.stream(x).map(Math::floor).map(label).toArray();
    Block block = new Block(x, y, Arrays.stream(x).map(at -> 1).toArray(), new int[rows]);
    Columns columns = new Columns(List.of("x"), List.of("y"), List.of(classes), false);
    return new Table(new LocalRows(List.of(block)), columns, 0, 0);
  }

  private static Settings settings(Map<String, String> given) {
    return Settings.of(FitOptions.ALL, given);
  }

  /** Our derivatives and our copy of the trees give what its own objective and predictor do. */
  @Test
  void twoClassesMatchTheLibrarysOwnLogisticFit() throws XGBoostError {
    SplittableRandom random = new SplittableRandom(2);
    Table table = stairs(300, step -> random.nextDouble() < (1 + step) / 4 ? 1 : 0, "no", "yes");
    Problem problem = BOOSTING.prepare(table, settings(Map.of()));
    Block block = LocalRows.gather(problem.rows()).blocks().get(0);
    try (XgboostRows rows = XgboostRows.of(problem, List.of(block), fold -> true);
        XgboostTrainer trainer = new XgboostTrainer(rows, 4)) {
      for (int round = 0; round < 20; round++) {
        trainer.addRound();
      }
      Forest forest = trainer.forest(20);

      float[] labels = new float[rows.size()];
      IntStream.range(0, labels.length).forEach(i -> labels[i] = (float) block.y()[i]);
      rows.features().setLabel(labels);
      Map<String, Object> parameters = new HashMap<>(XgboostTrainer.parameters(problem, 4));
      parameters.put("objective", "binary:logistic");
      parameters.put("base_score", Arrays.stream(block.y()).average().orElseThrow());
      Booster own = XGBoost.train(rows.features(), parameters, 20, Map.of(), null, null);
      double[] expected =
          Arrays.stream(own.predict(rows.features(), true)).mapToDouble(row -> row[0]).toArray();
      own.dispose();

      assertThat(forest.atAll(block.x(), block.rows())).containsExactly(expected, within(1e-5));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"squared", "huber"})
  void fitsATinyLabel(String loss) {
    Fitted fitted =
        BOOSTING.fit(
            stairs(200, step -> 1 + 1e-9 * step),
            settings(Map.of("loss", loss)),
            Progress.silent());

    for (int step = 0; step < 3; step++) {
      assertThat(fitted.outputs(new double[] {step + 0.5})[0])
          .isCloseTo(1 + 1e-9 * step, within(1e-10));
    }
    assertThat(Outcome.wasCutShort(fitted.summary())).isFalse();
  }

  @Test
  void fitsThreeClasses() {
    Fitted fitted =
        BOOSTING.fit(
            stairs(200, step -> step, "a", "b", "c"), settings(Map.of()), Progress.silent());

    for (int step = 0; step < 3; step++) {
      double[] scores = fitted.outputs(new double[] {step + 0.5});
      assertThat(Math.exp(scores[step]) / Arrays.stream(scores).map(Math::exp).sum())
          .isGreaterThan(0.9);
    }
  }

  /** Each look at the clock takes a second. */
  @Test
  void stopsAtTheLimitAndSaysSo() {
    Problem problem =
        BOOSTING.prepare(stairs(200, step -> step), settings(Map.of("time-limit", "20")));
    double[] now = {0};
    Outcome outcome = BOOSTING.solve(problem, () -> now[0]++, Progress.silent());

    assertThat(outcome.cutShort()).isTrue();
    assertThat(now[0]).isBetween(15.0, 22.0);
  }

  @Test
  void aSampleOfTheRowsCountsAsCutShort() {
    SplittableRandom noise = new SplittableRandom(2);
    Problem problem =
        BOOSTING.prepare(
            stairs(12_000, step -> noise.nextDouble()), settings(Map.of("time-limit", "0.01")));

    assertThat(BOOSTING.solve(problem, () -> 0, Progress.silent()).cutShort()).isTrue();
  }
}

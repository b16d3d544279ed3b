package representer.method.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.BadInputException;
import representer.fit.Fits;
import representer.fit.Plan;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.options.Settings;
import representer.rows.ShippedRows;
import representer.rows.Toy;

/** Numbers that break tools of this kind. */
class HardInputsTest {
  private static final double[][] FRESH = Toy.points(100, 2, 3);

  private static double[][] fresh(UnaryOperator<double[]> change) {
    return Arrays.stream(FRESH).map(change).toArray(double[][]::new);
  }

  @Test
  void aToleranceFinerThanFloatWastesFewPasses() {
    String options = "approximation=features size=64 bandwidth=2 lambda=1e-5 loss=huber tol=1e-9";
    Toy toy = Toy.regression(1500, 3, 1);
    Summary summary = Fits.kernel(toy, options).summary();
    Summary inDouble = Fits.kernel(toy, options + " precision=double").summary();
    assertThat(summary.gap()).isLessThan(1e-9);
    assertThat(summary.passes()).isLessThan(inDouble.passes() + 5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "standardize=false",
        "approximation=features size=128",
        "approximation=features size=128 standardize=false",
        "kernel=linear standardize=false",
        "loss=huber kernel=laplace standardize=false"
      })
  void aTimestampFitsLikeItsCentredSelf(String options) {
    UnaryOperator<double[]> shift = x -> new double[] {x[0] + 1e9, x[1]};
    Toy toy = Toy.regression(300, 2, 1);
    String fixed = options + " bandwidth=1 lambda=1e-4 tol=1e-8";
    assertThat(Fits.predict(Fits.kernel(toy.mapX(shift), fixed), fresh(shift)))
        .containsExactly(Fits.predict(Fits.kernel(toy, fixed), FRESH), within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "standardize=false",
        "metric-rounds=1",
        "loss=huber bandwidth=1 lambda=1e-4 tol=1e-10"
      })
  void withNothingSampledUnitsOnlyRescalePredictions(String options) {
    UnaryOperator<double[]> grams = x -> new double[] {1000 * x[0], 1000 * x[1]};
    Toy toy = Toy.regression(200, 2, 2);
    Toy rescaled = toy.mapX(grams).withY(i -> new double[] {1e-6 * toy.y()[i][0]});
    double[] back =
        Arrays.stream(Fits.predict(Fits.kernel(rescaled, options), fresh(grams)))
            .map(f -> 1e6 * f)
            .toArray();
    assertThat(back).containsExactly(Fits.predict(Fits.kernel(toy, options), FRESH), within(1e-5));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-30, 1e-6, 1e30})
  void sampledFitsAreAsAccurateInAnyUnits(double unit) {
    Toy toy = Toy.regression(600, 2, 3);
    Toy rescaled =
        toy.mapX(x -> new double[] {1000 * x[0], x[1]})
            .withY(i -> new double[] {unit * (1e6 + toy.y()[i][0])})
            .withWeights(i -> unit);
    Summary summary = Fits.kernel(rescaled, "size=100 kernel=gaussian").summary();
    assertThat(summary.converged()).isTrue();
    assertThat(summary.validation().error() / unit).isCloseTo(0.105, withinPercentage(10));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "size=80",
        "kernel=linear size=80",
        "kernel=polynomial",
        "loss=huber",
        "approximation=features size=100",
        "metric-rounds=2"
      })
  void collinearColumnsAndRepeatedRowsFit(String options) {
    Toy toy =
        Toy.regression(150, 2, 4)
            .mapX(x -> new double[] {x[0], x[1], x[0], x[0] - x[1]})
            .pick(IntStream.range(0, 450).map(i -> i % 150));
    Summary summary = Fits.kernel(toy, options).summary();
    assertThat(summary.converged()).isTrue();
    assertThat(summary.validation().error()).isLessThan(1.02 * summary.validation().baseline());
    assertThat(summary.atoms()).isLessThanOrEqualTo(150);
  }

  @Test
  void manyRowsOnFewPointsAreSolvedExactly() {
    Toy toy = Toy.regression(20_000, 1, 5).mapX(x -> new double[] {Math.rint(x[0])});
    Fitted fitted = Fits.kernel(toy, "lambda=1e-9 bandwidth=0.5");
    assertThat(fitted.summary().details())
        .containsEntry("approximation", "exact")
        .containsEntry("size", 5L);
    double mean =
        IntStream.range(0, toy.rows())
            .filter(i -> toy.x()[i][0] == 1)
            .mapToDouble(i -> toy.y()[i][0])
            .average()
            .orElseThrow();
    assertThat(fitted.outputs(new double[] {1})[0]).isCloseTo(mean, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"squared", "huber", "logistic"})
  void defaultsLearnTheParityOfTwoFlags(String loss) {
    Toy flags =
        Toy.regression(2000, 2, 5).mapX(x -> new double[] {x[0] > 0 ? 1 : 0, x[1] > 0 ? 1 : 0});
    Toy parity = flags.withY(i -> new double[] {Math.abs(flags.x()[i][0] - flags.x()[i][1])});
    boolean classes = loss.equals("logistic");
    Fitted fitted = Fits.kernel(Toy.of(parity.x(), parity.y(), classes ? 2 : 0), "loss=" + loss);
    for (int i = 0; i < 20; i++) {
      double[] f = fitted.outputs(parity.x()[i]);
      assertThat(classes ? fitted.probabilities(f)[1] : f[0])
          .isCloseTo(parity.y()[i][0], within(0.01));
    }
  }

  @Test
  void aConstantLabelWithoutAnInterceptIsStillFitted() {
    Toy toy = Toy.regression(50, 2, 5).withY(i -> new double[] {7});
    Fitted fitted = Fits.kernel(toy, "loss=huber intercept=false bandwidth=3 lambda=1e-6");
    assertThat(fitted.outputs(toy.x()[0])[0]).isCloseTo(7, within(0.01));
  }

  @Test
  void aFoldColumnThatSplitsRepeatedRowsIsValidatedOn() {
    Toy toy =
        Toy.regression(300, 2, 5)
            .pick(IntStream.range(0, 900).map(i -> i % 300))
            .withFolds(i -> i / 300);
    Summary summary = Fits.kernel(toy, "kernel=laplace size=100").summary();
    assertThat(summary.converged()).isTrue();
    assertThat(summary.validation().scheme()).isEqualTo("fold column, 3 folds");
    assertThat(summary.validation().error()).isLessThan(0.15);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e-12", "1e-16", "1e-30"})
  void aTinyLambdaOnALinearKernelIsLeastSquares(String lambda) {
    Toy points = Toy.regression(200, 2, 6);
    Toy toy = points.withY(i -> new double[] {3 + 2 * points.x()[i][0] - points.x()[i][1]});
    Fitted fitted = Fits.kernel(toy, "kernel=linear lambda=" + lambda);
    assertThat(fitted.summary().lambda()).isEqualTo(Double.parseDouble(lambda));
    assertThat(fitted.outputs(new double[] {10, 5})[0]).isCloseTo(18, within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "size=30", "approximation=features size=30"})
  void aHugeLambdaGivesTheMean(String options) {
    Toy toy = Toy.regression(200, 2, 7);
    Fitted fitted = Fits.kernel(toy, options + " bandwidth=1 lambda=1e12");
    double mean = Arrays.stream(toy.y()).mapToDouble(y -> y[0]).average().orElseThrow();
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(Arrays.stream(Fits.predict(fitted, FRESH)).boxed())
        .allMatch(f -> Math.abs(f - mean) < 1e-6);
  }

  @Test
  void withNoVaryingFeatureTheFitIsTheBestConstant() {
    Toy toy =
        Toy.regression(5, 1, 8)
            .mapX(x -> new double[] {4})
            .withY(i -> new double[] {i == 4 ? 100 : 0});
    assertThat(Fits.kernel(toy, "").outputs(new double[] {9})[0]).isCloseTo(20, within(1e-9));
    assertThat(Fits.kernel(toy, "loss=huber huber-corner=1 tol=1e-9").outputs(new double[] {9})[0])
        .isCloseTo(0.25, within(1e-6));
    assertThatThrownBy(() -> Fits.kernel(toy, "intercept=false"))
        .isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6})
  void theSmallestTablesFit(int rows) {
    assertThat(Fits.kernel(Toy.regression(rows, 2, 9), "").summary().converged()).isTrue();
    Toy points = Toy.regression(rows, 2, 9).withY(i -> new double[] {i % 2});
    assertThat(Fits.kernel(Toy.of(points.x(), points.y(), 2), "").summary().converged()).isTrue();
  }

  @Test
  void onePositiveInAThousandIsLearned() {
    double[][] x = Toy.points(20_000, 2, 10);
    Toy toy =
        Toy.of(x, x, 2).withY(i -> new double[] {Math.hypot(x[i][0] - 1, x[i][1]) < 0.07 ? 1 : 0});
    Fitted fitted = Fits.kernel(toy, "size=100 bandwidth=0.3");
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().validation().scheme()).isEqualTo("5-fold");
    assertThat(fitted.summary().validation().auc()).isGreaterThan(0.995);
    assertThat(fitted.predictedClass(fitted.outputs(new double[] {1, 0}))).isEqualTo(1);
  }

  @Test
  void aWildPointScoresAsTheIntercept() {
    Fitted fitted =
        Fits.kernel(Toy.regression(100, 2, 11), "kernel=matern bandwidth=1 lambda=1e-3");
    double[] far = Fits.predict(fitted, new double[][] {{1e6, 0}, {1e200, -1e200}});
    assertThat(far)
        .containsExactly(
            new double[] {fitted.outputs(new double[] {1e6, 0})[0], far[0]}, within(1e-9));
  }

  @Test
  void whatCannotFitInMemoryIsRefusedBeforeTheWork() {
    Toy toy = Toy.regression(40_000, 2, 12);
    KernelMethod method = new KernelMethod();
    Settings exact = Fits.settings(method, "kernel=laplace approximation=exact loss=huber");
    assertThat(method.plan(toy.table(), exact).details()).containsEntry("size", 40_000);
    assertThatThrownBy(() -> Fits.kernel(toy, "size=32768"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("GB of memory on the driver", "--size", "--driver-memory");
    var cramped = toy.table(2048, blocks -> new ShippedRows(blocks, 2, 200_000));
    assertThatThrownBy(() -> Fits.fit(method, cramped, "size=2000"))
        .hasMessageContainingAll("in each task", "--executor-memory");
    Plan shrunk = method.plan(cramped, Fits.settings(method, ""));
    assertThat(shrunk.taskBytes()).isLessThanOrEqualTo(200_000);
  }

  @Test
  void scalesThatOverflowAreRefused() {
    Toy toy = Toy.regression(20, 2, 13);
    assertThatThrownBy(() -> Fits.kernel(toy.mapX(x -> new double[] {x[0], 1e200 * x[1]}), ""))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'x1'");
    assertThatThrownBy(
            () ->
                Fits.kernel(
                    toy.mapX(x -> new double[] {x[0], 1e30 * x[1]}),
                    "kernel=polynomial degree=9 standardize=false"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("overflows");
  }
}

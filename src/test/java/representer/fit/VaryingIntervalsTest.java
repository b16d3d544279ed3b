package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.method.sparse.lasso.LassoMethod;
import representer.model.Model;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.store.LocalStore;
import representer.table.SchemeColumns;
import representer.table.Table;

class VaryingIntervalsTest {
  private static final String LINEAR = "lambda=1e-6 path-length=2 calibrate=0.4 ";

  /** The mean is linear in the first of five features. */
  private static Toy toy(int rows, long seed, ToDoubleFunction<double[]> deviation) {
    SplittableRandom random = new SplittableRandom(~seed);
    Toy points = Toy.regression(rows, 5, seed);
    return points.withY(
        i ->
            new double[] {
              points.x()[i][0] + deviation.applyAsDouble(points.x()[i]) * random.nextGaussian()
            });
  }

  private static double[] ends(Fitted fitted, double[] x) {
    return fitted.ends(0.9, x, fitted.predictions(fitted.outputs(x)));
  }

  private static double coverage(Fitted fitted, Toy test, Predicate<double[]> among) {
    return IntStream.range(0, test.rows())
        .filter(i -> among.test(test.x()[i]))
        .mapToDouble(
            i -> {
              double[] ends = ends(fitted, test.x()[i]);
              return ends[0] <= test.y()[i][0] && test.y()[i][0] <= ends[1] ? 1 : 0;
            })
        .average()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"straight", "geometric", "step", "valley", "product", "mean"})
  void noiseThatVariesTwentyfoldIsCoveredAtBothEnds(String shape) {
    ToDoubleFunction<double[]> deviation =
        switch (shape) {
          case "straight" -> x -> 0.05 + 0.95 * (x[1] + 2) / 4;
          case "geometric" -> x -> Math.pow(20, x[1] / 4);
          case "step" -> x -> x[1] < 0 ? 0.05 + 1e-6 * x[2] : 1 + 1e-6 * x[2];
          case "valley" -> x -> 0.05 + 0.95 * Math.abs(x[3]) / 2;
          case "product" -> x -> Math.pow(20, (x[1] + x[2]) / 8);
          default -> x -> 0.05 + 0.95 * (x[0] + 2) / 4;
        };
    Fitted fitted = Fits.fit("lasso", toy(5000, 1, deviation), LINEAR);
    Toy test = toy(20_000, 2, deviation);
    double[] sorted = Arrays.stream(test.x()).mapToDouble(deviation).sorted().toArray();
    assertThat(coverage(fitted, test, x -> deviation.applyAsDouble(x) <= sorted[4000]))
        .isBetween(0.85, 0.95);
    assertThat(coverage(fitted, test, x -> deviation.applyAsDouble(x) >= sorted[16_000]))
        .isBetween(0.85, 0.95);
    assertThat(coverage(fitted, test, x -> true)).isCloseTo(0.9, within(0.02));
  }

  @Test
  void evenNoiseKeepsOneWidthAndSoDoesAUserWhoAsks() {
    assertThat(IntStream.range(0, 20))
        .allMatch(
            seed -> Fits.fit("lasso", toy(1000, seed, x -> 1), LINEAR).calibration().hasOneWidth());
    Toy uneven = toy(1000, 1, x -> Math.exp(x[1]));
    assertThat(Fits.fit("lasso", uneven, LINEAR).calibration().hasOneWidth()).isFalse();
    assertThat(
            Fits.fit("lasso", uneven, LINEAR + "vary-intervals=false").calibration().hasOneWidth())
        .isTrue();
  }

  @Test
  void smallSamplesStillCoverOnAverage() {
    ToDoubleFunction<double[]> deviation = x -> Math.exp(x[1]);
    Toy test = toy(500, 0, deviation);
    assertThat(
            IntStream.rangeClosed(1, 60)
                .mapToObj(seed -> Fits.fit("lasso", toy(300, seed, deviation), LINEAR))
                .mapToDouble(fitted -> coverage(fitted, test, x -> true))
                .average()
                .orElseThrow())
        .isBetween(0.89, 0.93);
  }

  @Test
  void theScaleIsSavedAndDoesNotDependOnTheLayout(@TempDir Path folder) throws IOException {
    Toy toy = toy(1000, 1, x -> Math.exp(x[1]));
    Table reversed =
        toy.pick(IntStream.range(0, 1000).map(i -> 999 - i))
            .table(7, blocks -> new ShippedRows(blocks, 3));
    ModelFolder.save(Fits.fit(new LassoMethod(), reversed, LINEAR), new LocalStore(folder), false);
    Fitted fitted = Fits.fit("lasso", toy, LINEAR);
    for (double[] x : Toy.points(10, 5, 3)) {
      assertThat(Model.load(folder).predict(x).upper(0.9))
          .isCloseTo(ends(fitted, x)[1], within(1e-3));
    }
  }

  /** The fit misses a wave in the time, and the noise follows the second feature. */
  @Test
  void aForecastTakesNoScaleFromWhatFollowsTheTime() {
    Toy noisy = toy(3000, 1, x -> 0.1 * Math.exp(x[1]));
    Toy toy =
        noisy.withY(i -> new double[] {noisy.y()[i][0] + 0.1 * Math.sin(6 * noisy.x()[i][0])});
    Table table = toy.table();
    Table timed =
        table.withScheme(
            table
                .rows()
                .map(
                    block ->
                        block.withTimes(
                            IntStream.range(0, block.rows())
                                .mapToDouble(i -> block.x()[5 * i])
                                .toArray())),
            0,
            new SchemeColumns(null, "x0"));
    // The inputs are the prediction, the quantiles' width, and then the features.
    assertThat(Fits.fit(new LassoMethod(), timed, LINEAR).calibration().scale().curves())
        .extracting(curve -> curve.input())
        .contains(3)
        .doesNotContain(0, 2);
  }

  @Test
  void endsStayInTheDomainOfTheLoss() {
    SplittableRandom random = new SplittableRandom(1);
    Toy points = Toy.regression(6000, 5, 1);
    Toy amounts =
        points.withY(i -> new double[] {Math.exp(points.x()[i][0]) * random.nextExponential()});
    Toy counts = amounts.withY(i -> new double[] {Math.floor(amounts.y()[i][0])});
    for (Toy toy : new Toy[] {amounts, counts}) {
      String loss = toy.equals(amounts) ? "loss=gamma" : "loss=poisson";
      Fitted fitted = Fits.fit("lasso", toy.pick(IntStream.range(0, 3000)), LINEAR + loss);
      Toy test = toy.pick(IntStream.range(3000, 6000));
      assertThat(Arrays.stream(test.x()).mapToDouble(x -> ends(fitted, x)[0]).min().orElseThrow())
          .isNotNegative();
      assertThat(coverage(fitted, test, x -> true)).isCloseTo(0.9, within(0.03));
      // Small counts are all but certain, so they are covered more often, and large ones less.
      assertThat(coverage(fitted, test, x -> x[0] > 1.2))
          .as(loss)
          .isBetween(toy.equals(amounts) ? 0.85 : 0.75, 0.95);
    }
  }
}

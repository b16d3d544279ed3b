package representer.loss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Fits;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.rows.Block;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.table.OffsetColumns;
import representer.table.Table;

/** Every method under gamma, Tweedie and quantile loss, and with offsets. */
class AmountsTest {

  static Stream<String> methods() {
    return Stream.of(
        "kernel size=100",
        "kernel kernel=gaussian size=40",
        "lasso dictionary=hinge size=20 path-length=10",
        "spline penalty=tv",
        "spline order=2",
        "measure path-length=6",
        "network hidden=16 lambda=1e-4 epochs=150",
        "network members=1");
  }

  private static Fitted fit(String line, Table table) {
    String[] words = line.split(" ", 2);
    return Fits.fit(Methods.named(words[0]).orElseThrow(), table, words[1]);
  }

  private static Table withOffsets(Toy toy, IntToDoubleFunction offset) {
    Table table =
        toy.table(
            50,
            blocks -> {
              List<Block> all = new ArrayList<>();
              for (Block block : blocks) {
                int from = 50 * all.size();
                all.add(
                    block.withOffsets(
                        IntStream.range(from, from + block.rows()).mapToDouble(offset).toArray()));
              }
              return new ShippedRows(all, 3);
            });
    return table.withColumns(table.columns().with(new OffsetColumns(null, "known")));
  }

  private static double offset(int row) {
    return row % 7 / 2.0 - 2.5;
  }

  /** Amounts have the mean exp(truth + offset), and under Tweedie loss a third are 0. */
  @ParameterizedTest
  @MethodSource("methods")
  void aLogLinkFindsTheMean(String method) {
    SplittableRandom random = new SplittableRandom(7);
    Toy points = Toy.regression(600, 1, 1);
    for (boolean zeros : List.of(false, true)) {
      Toy toy =
          points.withY(
              i -> {
                double noise = (random.nextExponential() + random.nextExponential()) / 2;
                double mean = Math.exp(Toy.truth(points.x()[i]) + offset(i));
                return new double[] {mean * noise * (!zeros ? 1 : i % 3 == 0 ? 0 : 1.5)};
              });
      Fitted fitted =
          fit(
              method + " folds=2 loss=" + (zeros ? "tweedie" : "gamma"),
              withOffsets(toy, AmountsTest::offset));
      assertThat(Fits.risk(fitted)).isLessThan(0.25);
    }
  }

  /** The noise is uniform, and grows from 0.2 to 1 either side. */
  @ParameterizedTest
  @MethodSource("methods")
  void quantilesFollowTheNoise(String method) {
    SplittableRandom random = new SplittableRandom(7);
    Toy points = Toy.regression(1000, 1, 1);
    Toy toy =
        points.withY(
            i -> {
              double[] x = points.x()[i];
              return new double[] {Toy.truth(x) + (0.6 + 0.2 * x[0]) * random.nextDouble(-1, 1)};
            });
    Fitted fitted = fit(method + " folds=2 loss=quantile quantiles=0.9,0.1", toy.table());
    double[][] fresh = Toy.points(200, 1, 2);
    for (int side = 0; side < 2; side++) {
      int output = side;
      double[] truth =
          Arrays.stream(fresh)
              .mapToDouble(x -> Toy.truth(x) + (0.6 + 0.2 * x[0]) * (1.6 * output - 0.8))
              .toArray();
      double[] found =
          Arrays.stream(fresh)
              .mapToDouble(x -> fitted.predictions(fitted.outputs(x))[output])
              .toArray();
      assertThat(Fits.rms(found, truth)).isLessThan(0.15);
    }
  }

  /** In six dimensions a rough kernel all but passes through 400 labels. */
  @Test
  void quantilesOfAFlexibleFitCoverNewRows() {
    Fitted fitted =
        Fits.fit(
            "kernel",
            Toy.regression(400, 6, 1),
            "loss=quantile quantiles=0.1,0.9 lambda=1e-6 quantile-smoothing=0.05");
    Toy test = Toy.regression(1000, 6, 2);
    long covered =
        IntStream.range(0, test.rows())
            .filter(
                i -> {
                  double[] ends = fitted.predictions(fitted.outputs(test.x()[i]));
                  return ends[0] <= test.y()[i][0] && test.y()[i][0] <= ends[1];
                })
            .count();
    assertThat(covered).isBetween(720L, 880L);
  }

  /** The features are standardised by the rows' own weights, and the mean is over those too. */
  @ParameterizedTest
  @CsvSource({"poisson, 1", "tweedie tweedie-power=1.3, 1.3", "gamma, 2", "squared, 0"})
  void anOffsetIsAKnownTermInTheStatedObjective(String loss, double power) {
    Toy counts = Toy.regression(150, 3, 1).asCounts();
    Toy toy = counts.withY(i -> new double[] {1 + counts.y()[i][0]}).withWeights(i -> 1 + i % 3);
    IntToDoubleFunction offset = i -> offset(i) + toy.x()[i][2];
    double lambda = 0.05;
    Fitted fitted =
        fit("kernel kernel=linear tol=1e-12 lambda=0.05 loss=" + loss, withOffsets(toy, offset));
    Fitted plain = fit("kernel kernel=linear lambda=0.05", toy.table());
    assertThat(fitted.scaling().spreads()).containsExactly(plain.scaling().spreads(), within(1e-9));
    double[] gradient = new double[4];
    for (int i = 0; i < toy.rows(); i++) {
      double f = fitted.outputs(toy.x()[i])[0] + offset.applyAsDouble(i);
      double y = toy.y()[i][0];
      double own = power == 0 ? f - y : (Math.exp(f) - y) * Math.exp((1 - power) * f);
      double[] z = fitted.scaling().apply(toy.x()[i]);
      for (int j = 0; j < gradient.length; j++) {
        gradient[j] += toy.weights()[i] / 300 * own * (j < 3 ? z[j] : 1);
      }
    }
    double[] slopes = Arrays.copyOf(fitted.function().jacobian(new double[3]), 4);
    Arrays.setAll(gradient, j -> gradient[j] + lambda * slopes[j]);
    assertThat(gradient).containsExactly(new double[4], within(1e-5));
  }

  @Test
  void whatDoesNotSuitALossIsRefusedByName() {
    Toy counts = Toy.regression(200, 1, 1).asCounts();
    assertThatThrownBy(() -> Fits.fit("lasso", counts.withY(i -> new double[] {i}), "loss=gamma"))
        .hasMessageContaining("the labels must be above 0, but 'y0' holds 0");
    for (int row = 0; row < 5; row++) {
      int negative = row;
      Toy slip = counts.withY(i -> new double[] {i == negative ? -1 : i});
      assertThatThrownBy(() -> Fits.fit("lasso", slip, "loss=poisson calibrate=0.8"))
          .hasMessageContaining("must be 0 or more");
    }
    assertThatThrownBy(() -> Fits.fit("lasso", counts, "loss=poisson tweedie-power=1.5"))
        .hasMessageContaining("--tweedie-power needs --loss tweedie");
    assertThatThrownBy(() -> Fits.fit("lasso", counts, "loss=quantile quantiles=0.5,90"))
        .hasMessageContaining("--quantiles must be numbers between 0 and 1");
    assertThatThrownBy(() -> Fits.fit("lasso", counts, "quantiles=0.5"))
        .hasMessageContaining("--quantiles needs --loss quantile");
    assertThatThrownBy(() -> fit("lasso loss=poisson", withOffsets(counts, i -> 365)))
        .hasMessageContaining("--exposure multiplies it");
    assertThatThrownBy(
            () -> fit("lasso lambda=1", withOffsets(Toy.classification(100, 1, 2, 1), i -> 1)))
        .hasMessageContaining("--offset is for numbers");
  }
}

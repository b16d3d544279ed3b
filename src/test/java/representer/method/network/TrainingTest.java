package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.BadInputException;
import representer.fit.Fits;
import representer.method.sparse.measure.MeasureMethod;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.Toy;

class TrainingTest {
  private static final Toy TOY = Toy.regression(300, 2, 1);
  private static final String BRIEF = "hidden=16,16 epochs=150 max-iter=20 ";
  private static final double[][] FRESH = Toy.points(30, 2, 9);

  @Test
  void validationPicksTheBestLambdaTried() {
    Fitted fitted = Networks.fit(TOY, "hidden=24,24 max-iter=20");

    double[] lambdas = Networks.column(fitted, "path", "lambda");
    assertThat(lambdas).hasSizeGreaterThan(2).contains(fitted.summary().lambda());
    assertThat(fitted.summary().validation().error()).isBetween(0.1, 0.2);
    assertThat(Fits.risk(fitted)).isLessThan(0.1);
  }

  @Test
  void defaultsDoNotDependOnUnits() {
    Toy other =
        TOY.mapX(x -> new double[] {1e9 + x[0], 1000 * x[1]})
            .withY(i -> new double[] {1e-6 * TOY.y()[i][0]});
    double[] plain = Fits.predict(Networks.fit(TOY, BRIEF), FRESH);

    double[] scaled =
        Fits.predict(
            Networks.fit(other, BRIEF),
            Arrays.stream(FRESH)
                .map(x -> new double[] {1e9 + x[0], 1000 * x[1]})
                .toArray(double[][]::new));

    assertThat(Fits.rms(Arrays.stream(scaled).map(f -> 1e6 * f).toArray(), plain)).isLessThan(0.05);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hidden=64", "hidden=64 skip=true", "hidden=24,24"})
  void lambdaZeroInterpolates(String layers) {
    Summary summary = Networks.fit(Toy.regression(20, 3, 1), "lambda=0 " + layers).summary();

    assertThat(summary.objective()).isLessThan(1e-6);
    assertThat(summary.gapKind()).isEqualTo("none");
  }

  @ParameterizedTest
  @CsvSource({"'hidden=8,8', 1e3", "hidden=8, 1e3", "hidden=8 linear-layers=1, 1e300"})
  void aHugeLambdaLeavesTheMean(String layers, double lambda) {
    Fitted fitted = Networks.fit(TOY, layers + " epochs=100 lambda=" + lambda);

    double mean = Arrays.stream(TOY.y()).mapToDouble(y -> y[0]).average().orElseThrow();
    assertThat(fitted.summary().atoms()).isZero();
    assertThat(fitted.outputs(FRESH[0])[0]).isCloseTo(mean, within(1e-5));
    assertThat(fitted.summary().warnings()).anyMatch(text -> text.contains("no neuron is left"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"optimizer=sgd", "workers=3 local-steps=1", "workers=400"})
  void otherWaysToStepLearnToo(String options) {
    Fitted fitted =
        Networks.fit(TOY, "hidden=16,16 lambda=1e-4 epochs=100 max-iter=100 " + options);

    assertThat(Fits.risk(fitted)).isLessThan(0.2);
  }

  @Test
  void eightWorkersKeepUpWithOneAtEqualEpochs() {
    Toy toy = Toy.regression(8000, 2, 1);
    String options = "hidden=32,32 lambda=1e-4 epochs=40 batch-size=32 max-iter=1 workers=";

    assertThat(Fits.risk(Networks.fit(toy, options + 8)))
        .isLessThan(1.25 * Fits.risk(Networks.fit(toy, options + 1)));
  }

  /** Given local steps, all workers are active throughout, and each has only 195 steps. */
  @Test
  void sixtyFourWorkersKeepUpByTakingTurns() {
    Toy toy = Toy.regression(40_000, 2, 1);
    String options = "hidden=32,32 lambda=1e-4 epochs=10 batch-size=32 max-iter=1 workers=";

    double one = Fits.risk(Networks.fit(toy, options + 1));
    Fitted many = Networks.fit(toy, options + 64);
    Fitted starved = Networks.fit(toy, options + "64 local-steps=8");

    assertThat(Fits.risk(many)).isLessThan(1.25 * one);
    assertThat(Fits.risk(starved)).isGreaterThan(1.5 * one);
    assertThat((double) Networks.detail(many, "epochs")).isCloseTo(10, withinPercentage(1));
    assertThat((long) Networks.detail(many, "steps")).isLessThan(12_500 / 8);
  }

  @Test
  void workersOfUnevenWeightsAreAllActiveThroughout() {
    Toy even = Toy.regression(1600, 2, 1);
    String options = "hidden=4,4 lambda=1e-4 epochs=4 batch-size=16 max-iter=1 workers=8";

    Fitted uneven = Networks.fit(even.withWeights(i -> i == 0 ? 1000 : 1), options);

    assertThat(Networks.detail(uneven, "steps")).isEqualTo(50L);
    assertThat(Networks.detail(Networks.fit(even, options), "steps")).isEqualTo(240L);
  }

  @Test
  void aRoundOfAnyLengthEndsAtTheTimeLimit() {
    Fitted fitted =
        Networks.fit(
            TOY, "hidden=4,4 lambda=1e-3 epochs=1000000 local-steps=1000000 time-limit=1e-9");

    assertThat((double) Networks.detail(fitted, "epochs")).isEqualTo(64.0 / TOY.rows());
  }

  @Test
  void aRareClassIsFound() {
    double[][] x = Toy.points(10_000, 2, 1);
    double[][] y =
        Arrays.stream(x)
            .map(row -> new double[] {Math.hypot(row[0] - 1, row[1]) < 0.08 ? 1 : 0})
            .toArray(double[][]::new);

    Fitted fitted = Networks.fit(Toy.of(x, y, 2), "hidden=16,16 epochs=20 workers=1");

    assertThat(fitted.summary().validation().auc()).isGreaterThan(0.95);
  }

  @Test
  void aTimeLimitReturnsTheNetworkSoFar() {
    Fitted fitted = Networks.fit(TOY, "hidden=16 epochs=1000000 local-steps=50 time-limit=1e-9");

    assertThat(fitted.summary().converged()).isFalse();
    assertThat(fitted.summary().warnings()).anyMatch(text -> text.contains("--time-limit"));
    assertThat(fitted.summary().objective())
        .isCloseTo(Networks.objective(fitted, TOY), withinPercentage(1e-6));
  }

  @Test
  void aStartFromAMeasureIsNoWorseThanIt() {
    Fitted measure = Fits.fit(new MeasureMethod(), TOY.table(), "lambda=0.01 max-atoms=12");

    Fitted network = Networks.fitFrom(measure, TOY, "epochs=1 grow=false");

    assertThat(network.summary().lambda()).isEqualTo(0.01);
    assertThat(Networks.objective(network, TOY))
        .isLessThan((1 + 1e-4) * measure.summary().objective());
  }

  /** The second table has another mean and spread, and the steps are too small to matter. */
  @Test
  void aStartKeepsItsFunctionOnAnotherScalingAndInWiderLayers() {
    Fitted first = Networks.fit(TOY, BRIEF + "lambda=1e-3 skip=true");
    Toy part = TOY.pick(IntStream.range(0, 300).filter(i -> TOY.x()[i][0] > -1));
    double[][] points = Arrays.copyOf(part.x(), 30);

    Fitted second =
        Networks.fitFrom(first, part, "hidden=20,20 epochs=1 step-size=1e-12 time-limit=1e-9");

    assertThat(Fits.predict(second, points))
        .containsExactly(Fits.predict(first, points), within(1e-3));
  }

  @Test
  void aStartThatDoesNotFitIsRefused() {
    Fitted network = Networks.fit(TOY, BRIEF + "lambda=1e-3");

    assertThatThrownBy(() -> Networks.fitFrom(network, TOY, "hidden=16"))
        .hasMessageContaining("may only widen");
    assertThatThrownBy(() -> Networks.fitFrom(network, Toy.regression(50, 1, 1), "embed=false"))
        .hasMessageContaining("'x1', which this table lacks");
    assertThatThrownBy(
            () -> Networks.fitFrom(network, Toy.classification(50, 2, 3, 1), "embed=false"))
        .hasMessageContaining("labels do not match");
    assertThatThrownBy(
            () -> Networks.fitFrom(Fits.kernel(TOY, "bandwidth=1 lambda=1"), TOY, "embed=false"))
        .hasMessageContaining("this kernel model is neither");
  }

  @ParameterizedTest
  @CsvSource({
    "optimizer=sgd step-size=50 lambda=1e-3, diverged at --step-size 50",
    "step-size=1e4 lambda=1e-3, diverged at --step-size",
    "'hidden=16,16 epochs=100 step-size=3 lambda=1e-4', which left no neuron",
    "'hidden=8,0', --hidden",
    "'hidden=8,,8', --hidden",
    "'hidden=8 bottlenecks=2,2', --bottlenecks",
    "penalize-biases=true intercept=false, leaves a network no biases",
    "'hidden=60000,60000', the limit is 50000000",
    "'hidden=60000 batch-size=1000000 linear-layers=1 bottlenecks=800', --driver-memory",
  })
  void badSettingsAreRefusedWithTheirCause(String options, String message) {
    assertThatThrownBy(() -> Networks.fit(TOY, options))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}

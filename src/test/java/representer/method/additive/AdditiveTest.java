package representer.method.additive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.TestCluster;
import representer.rows.Toy;

class AdditiveTest {
  private static final AdditiveMethod METHOD = new AdditiveMethod();

  private static Toy noisy(int rows, int width, double noise, ToDoubleFunction<double[]> truth) {
    SplittableRandom random = new SplittableRandom(3);
    Toy toy = Toy.regression(rows, width, 1);
    return toy.withY(
        i -> new double[] {truth.applyAsDouble(toy.x()[i]) + noise * random.nextGaussian()});
  }

  private static Fitted fit(Toy toy, String options) {
    return Fits.fit(METHOD, toy.table(), options);
  }

  private static double risk(Fitted fitted, ToDoubleFunction<double[]> truth) {
    double[][] x = Toy.points(1000, fitted.columns().features().size(), 9);
    return Fits.rms(Fits.predict(fitted, x), Arrays.stream(x).mapToDouble(truth).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"lambda=1e-3", "lambda=1e-5", "lambda=0.01 standardize=false"})
  void oneColumnIsTheLocallyAdaptiveSpline(String options) {
    Toy toy = Toy.regression(200, 1, 1).mapX(x -> new double[] {5 * x[0] + 100});
    assertThat(fit(toy, options + " tol=1e-9").summary().objective())
        .isCloseTo(
            Fits.fit("spline", toy, options + " tol=1e-9 penalty=tv").summary().objective(),
            withinPercentage(1e-6));
  }

  @Test
  void aTunedFitFindsKinksAndThePairsThatMatter() {
    ToDoubleFunction<double[]> truth = x -> Math.abs(x[0] - 1) + x[1] * x[4] + x[2] * x[3] / 2;
    Toy toy = noisy(1500, 6, 0.3, truth);
    Fitted fitted = fit(toy, "pairs=2");
    assertThat(fitted.summary().details()).containsEntry("pairs", List.of("x1 by x4", "x2 by x3"));
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(risk(fitted, truth)).isLessThan(0.1);
    assertThat(fit(toy, "pairs=2 lambda=" + fitted.summary().lambda()).summary().objective())
        .isCloseTo(fitted.summary().objective(), withinPercentage(0.02));
  }

  /** The truth is monotone in nothing, so every constraint binds. */
  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void directionsHoldFarOutsideTheRows(int pairs) {
    Toy toy = noisy(600, 3, 0.1, x -> Math.sin(2 * x[0]) + x[0] * x[2] - x[1] + x[0] * x[1] * x[1]);
    Fitted fitted = fit(toy, "increasing=x0 decreasing=x1 lambda=1e-4 pairs=" + pairs);
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().gapKind()).isEqualTo(Outcome.PROVED);
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 4000; trial++) {
      double reach = trial % 2 == 0 ? 2.5 : 1000;
      double[] x = random.doubles(3, -reach, reach).toArray();
      double before = fitted.outputs(x)[0];
      int column = random.nextInt(2);
      x[column] += (column == 0 ? 1 : -1) * reach * Math.pow(random.nextDouble(), 3);
      assertThat(fitted.outputs(x)[0]).isGreaterThanOrEqualTo(before - 1e-11);
    }
  }

  @Test
  void aPlaneCostsNothingEvenWithARepeatedColumn() {
    Toy toy =
        noisy(100, 2, 0, x -> 1e6 + 3 * x[0] - x[1]).mapX(x -> new double[] {x[0], x[1], x[0]});
    Fitted fitted = fit(toy, "increasing=x0");
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().atoms()).isZero();
    assertThat(fitted.outputs(new double[] {50, 7, 50})[0]).isCloseTo(1e6 + 143, within(1e-5));
  }

  @Test
  void separableClassesAreNotCalledConverged() {
    Toy numbers = noisy(100, 2, 0, x -> x[0] > x[1] ? 1 : 0);
    Summary summary = fit(Toy.of(numbers.x(), numbers.y(), 2), "").summary();
    assertThat(summary.converged()).isFalse();
    assertThat(summary.warnings()).anyMatch(warning -> warning.contains("separable"));
  }

  @Test
  void fewRepeatedValuesAreNotLostToTheFolds() {
    Toy toy =
        noisy(400, 1, 0.1, x -> Math.abs(Math.rint(x[0]) % 2))
            .mapX(x -> new double[] {Math.rint(x[0])});
    assertThat(Fits.predict(fit(toy, ""), new double[][] {{-1}, {0}, {1}}))
        .containsExactly(new double[] {1, 0, 1}, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({"0.1, 20% hold-out", "10, 5-fold"})
  void aFaintSignalIsValidatedOnEveryFold(double noise, String scheme) {
    Summary summary = fit(noisy(4000, 1, noise, x -> Math.abs(x[0])), "knots=16").summary();
    assertThat(summary.validation()).extracting(Summary.Validation::scheme).isEqualTo(scheme);
  }

  /** The clock advances by a second whenever it is read. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30, 150})
  void aTimeLimitLeavesAModelAndAnHonestGap(int limit) {
    Toy toy = Toy.regression(300, 3, 1);
    Problem problem = METHOD.prepare(toy.table(), Fits.settings(METHOD, "time-limit=" + limit));
    int[] now = {0};
    Outcome outcome = METHOD.solve(problem, () -> now[0]++, Progress.silent());
    assertThat(outcome.cutShort()).isTrue();
    assertThat(now[0]).isLessThan(limit + 40);
    double least = fit(toy, "tol=1e-9 lambda=" + outcome.lambda()).summary().objective();
    assertThat(least)
        .isBetween(outcome.objective() * (1 - outcome.gap() - 1e-9), outcome.objective() + 1e-9);
  }

  @Test
  @Tag("cluster")
  void rowsThatStayOnExecutorsGiveTheSameFit() {
    Toy toy = Toy.regression(270_000, 3, 1);
    String options = "pairs=1 increasing=x2 min-ratio=0.3";
    Summary spread = Fits.fit(METHOD, toy.table(50_000, TestCluster::rows), options).summary();
    assertThat(spread.converged()).isTrue();
    assertThat(spread.objective())
        .isCloseTo(fit(toy, options).summary().objective(), withinPercentage(0.01));
  }
}

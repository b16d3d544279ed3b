package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.BadInputException;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.model.internal.Term;
import representer.rows.ShippedRows;
import representer.rows.SparseToys;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.table.Table;

/** The path, the choice of lambda, and the inputs that break lassos. */
class LassoPathTest {
  private static final Toy CURVED = Toy.regression(300, 3, 4);
  private static final String HINGES = "dictionary=hinge size=120 ";

  /** 3 x0 - 2 x1, with noise, among 30 features. */
  private static Toy sparseLine(int rows) {
    Toy toy = Toy.regression(rows, 30, 8);
    SplittableRandom noise = new SplittableRandom(1);
    return toy.withY(
        i -> new double[] {3 * toy.x()[i][0] - 2 * toy.x()[i][1] + noise.nextGaussian()});
  }

  @Test
  void orthogonalColumnsAreSoftThresholded() {
    Toy toy =
        Lassos.table(new double[][] {{1, 1, 7.5}, {1, -1, 6.5}, {-1, 1, 3.5}, {-1, -1, 2.5}}, 2, 1);
    Fitted fitted = Lassos.fit(toy, "lambda=0.75");
    assertThat(Lassos.coefficients(fitted))
        .containsExactly(new double[] {5, 1.25, 0}, within(1e-12));
    assertThat(Lassos.detail(fitted, "allZeroLambda")).isCloseTo(2, within(1e-5));
    assertThat(Lassos.coefficients(Lassos.fit(toy, "lambda=0.75 l1-ratio=0.5")))
        .containsExactly(new double[] {5, 1.625 / 1.375, 0.125 / 1.375}, within(1e-9));
  }

  @Test
  void thePathRunsFromTheAllZeroLevelToTheRatio() {
    Fitted fitted = Lassos.fit(CURVED, HINGES + "path-length=7 min-ratio=0.05");
    double[] lambdas = Lassos.path(fitted, "lambda");
    assertThat(lambdas).hasSize(7).startsWith(Lassos.detail(fitted, "allZeroLambda"));
    assertThat(lambdas[6] / lambdas[0]).isCloseTo(0.05, within(1e-12));
    assertThat(Lassos.path(fitted, "atoms")[0]).isZero();
    assertThat(
            Lassos.fit(CURVED, HINGES + "tol=1e-10 lambda=" + 0.9999 * lambdas[0])
                .summary()
                .atoms())
        .isEqualTo(1);
    assertThat(fitted.summary().warnings()).singleElement().asString().contains("--min-ratio");
  }

  @Test
  void validationFindsTheTruthAndOneStandardErrorIsSparser() {
    Toy toy = sparseLine(120);
    Fitted best = Lassos.fit(toy, "");
    Fitted simple = Lassos.fit(toy, "select=one-se");
    assertThat(best.summary().validation().error()).isBetween(0.8, 1.2);
    assertThat(simple.summary().atoms()).isBetween(2L, best.summary().atoms() - 1);

    double[] losses = Lassos.path(simple, "validationLoss");
    int least = losses.length - 1;
    int chosen =
        Arrays.stream(Lassos.path(simple, "lambda"))
            .boxed()
            .toList()
            .indexOf(simple.summary().lambda());
    double allowed = losses[least] + Lassos.path(simple, "standardError")[least];
    assertThat(losses[chosen]).isLessThanOrEqualTo(allowed);
    assertThat(losses[chosen - 1]).isGreaterThan(allowed);
  }

  @Test
  void theValidationErrorIsThatOfFitsWithoutEachFold() {
    Toy toy = sparseLine(60).withFolds(i -> i % 3);
    String options = "lambda=0.2 standardize=false tol=1e-10";
    double squares = 0;
    for (int fold : new int[] {0, 1, 2}) {
      Fitted without =
          Lassos.fit(
              toy.pick(IntStream.range(0, 60).filter(i -> i % 3 != fold))
                  .withFolds(i -> Folds.NONE),
              options);
      for (int i = fold; i < 60; i += 3) {
        squares += Math.pow(without.outputs(toy.x()[i])[0] - toy.y()[i][0], 2);
      }
    }
    assertThat(Lassos.fit(toy, options).summary().validation().error())
        .isCloseTo(Math.sqrt(squares / 60), within(1e-8));
  }

  @Test
  void noiseGivesFewAtoms() {
    SplittableRandom noise = new SplittableRandom(2);
    Fitted fitted =
        Lassos.fit(
            CURVED.withY(i -> new double[] {noise.nextGaussian()}),
            "dictionary=fourier size=2000 select=one-se");
    assertThat(fitted.summary().atoms()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0, 0.25, folds=3", "0, 0.3, loss=huber", "2, 0.4, l1-ratio=0.7"})
  void theConstrainedFormIsAPointOnThePath(int classes, double limit, String more) {
    Toy toy = classes == 0 ? CURVED : Toy.classification(300, 3, classes, 4);
    Fitted fitted = Lassos.fit(toy, HINGES + more + " max-loss=" + limit);
    assertThat(Lassos.detail(fitted, "trainingLoss")).isBetween(limit * (1 - 1e-4), limit);
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(
            Lassos.fit(toy, HINGES + more + " lambda=" + fitted.summary().lambda())
                .summary()
                .norm())
        .isCloseTo(fitted.summary().norm(), withinPercentage(0.1));
  }

  @Test
  void aLossLimitOutOfReachIsRefusedAndASlackOneNeedsNoAtom() {
    assertThatThrownBy(() -> Lassos.fit(CURVED, "max-loss=0.01"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("raise --max-loss");
    assertThatThrownBy(() -> Lassos.fit(CURVED.mapX(row -> new double[] {1}), "max-loss=0.01"))
        .hasMessageContaining("raise --max-loss");
    Summary slack = Lassos.fit(CURVED, "max-loss=100").summary();
    assertThat(slack.atoms()).isZero();
    assertThat(slack.converged()).isTrue();
  }

  @Test
  void extremeLambdas() {
    Toy exact = CURVED.withY(i -> new double[] {1 + 2 * CURVED.x()[i][0] - CURVED.x()[i][2]});
    Fitted tiny = Lassos.fit(exact, "lambda=1e-9");
    assertThat(tiny.summary().lambda()).isEqualTo(1e-9);
    assertThat(tiny.summary().converged()).isTrue();
    assertThat(Lassos.coefficients(tiny)).containsExactly(new double[] {1, 2, 0, -1}, within(1e-8));
    Summary huge = Lassos.fit(CURVED, "lambda=1e6").summary();
    assertThat(huge.atoms()).isZero();
    assertThat(huge.converged()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "lambda=0, above 0",
    "lambda=1 max-loss=1, not both",
    "lambda=1 select=one-se, not both",
    "max-loss=1 min-ratio=0.1, not both",
    "path-length=1, give --lambda",
    "interactions=true, needs --dictionary hinge",
    "dictionary=relu+hinge, joined by commas",
    "l1-ratio=-0.1, from 0 to 1",
    "l1-ratio=0 max-loss=1, needs --l1-ratio above 0"
  })
  void contradictionsAreRefused(String options, String message) {
    assertThatThrownBy(() -> Lassos.fit(CURVED, options))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "relu", "hinge loss=huber", "fourier", "gaussian"})
  void unitsAndOffsetsDoNotMatter(String dictionary) {
    String options = "size=150 path-length=6 min-ratio=0.02 dictionary=" + dictionary;
    UnaryOperator<double[]> change = row -> new double[] {row[0] + 1e9, 1000 * row[1], row[2]};
    double[] expected = Fits.predict(Lassos.fit(CURVED.withFolds(i -> i % 2), options), CURVED.x());
    Toy changed =
        CURVED
            .mapX(change)
            .withY(i -> new double[] {1e-6 * CURVED.y()[i][0] + 1})
            .withFolds(i -> i % 2);
    Fitted fitted = Lassos.fit(changed, options);
    double[] actual =
        Arrays.stream(Fits.predict(fitted, changed.x())).map(f -> (f - 1) * 1e6).toArray();
    assertThat(fitted.summary().converged()).isTrue();
    // The centres of bumps are sampled by the rows' values, so only their accuracy can agree.
    assertThat(Fits.rms(actual, expected)).isLessThan(dictionary.equals("gaussian") ? 0.4 : 2e-3);
  }

  @Test
  void repeatedAndCollinearColumnsFit() {
    Toy wider = CURVED.mapX(row -> new double[] {row[0], row[0], row[1], row[2], 2 * row[2]});
    assertThat(Lassos.fit(wider, "lambda=1e-4 tol=1e-9").summary().objective())
        .isCloseTo(
            Lassos.fit(CURVED, "lambda=1e-4 tol=1e-9").summary().objective(),
            withinPercentage(1e-6));
    assertThat(
            Lassos.fit(
                    CURVED.mapX(row -> new double[] {row[0], row[1], row[0] + row[1]}),
                    "lambda=1e-7")
                .summary()
                .converged())
        .isTrue();
  }

  @Test
  void aLoneExampleOfAClassIsNotValidated() {
    Toy toy = Toy.regression(3000, 3, 1);
    Fitted fitted =
        Lassos.fit(Toy.of(toy.x(), toy.withY(i -> new double[] {i == 7 ? 1 : 0}).y(), 2), "");
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().validation()).isNull();
    assertThat(fitted.summary().passes()).isLessThan(80);
  }

  /** Five folds and the path itself take about ten passes each. */
  @ParameterizedTest
  @CsvSource({"2, 3", "2, 30", "3, 5"})
  void aRareClassTakesFewPasses(int classes, int examples) {
    Toy toy = Toy.classification(3000, 3, 2, 1);
    Toy rare =
        toy.withY(i -> new double[] {i < examples ? classes - 1 : (classes - 2) * toy.y()[i][0]});
    Fitted fitted = Lassos.fit(Toy.of(toy.x(), rare.y(), classes), "folds=5");

    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().passes()).isLessThan(100);
  }

  @Test
  void anIndicatorIsOneTermWithARoundKnot() {
    Toy toy =
        Toy.regression(300, 2, 1)
            .mapX(row -> new double[] {row[0] > 0.77 ? 1 : 0, row[1] > 0.3 ? 1 : 0});
    Fitted both = Lassos.fit(toy, "dictionary=linear,hinge lambda=0.001");
    assertThat(Lassos.detail(both, "size")).isEqualTo(2);
    for (int seed = 0; seed < 8; seed++) {
      Fitted hinges =
          Lassos.fit(toy.pick(IntStream.range(seed, 300)), "dictionary=hinge lambda=0.001");
      assertThat(hinges.function().terms(hinges.units()))
          .extracting(Term::atom)
          .containsExactlyInAnyOrder(Term.INTERCEPT, "max(0, x0)", "max(0, x1)");
    }
  }

  @Test
  void aRareClassIsValidated() {
    Toy toy = Toy.regression(4000, 3, 1);
    Summary summary =
        Lassos.fit(
                Toy.of(
                    toy.x(),
                    toy.withY(i -> new double[] {toy.x()[i][0] + toy.x()[i][1] > 3.75 ? 1 : 0}).y(),
                    2),
                "min-ratio=0.02 path-length=6")
            .summary();
    assertThat(summary.converged()).isTrue();
    assertThat(summary.validation().auc()).isGreaterThan(0.95);
  }

  @Test
  void aFullWorkingSetDefersLambdasAndThenEndsThePath() {
    // With so little task memory, the working set has its least capacity.
    Table table =
        SparseToys.table(Lassos.wideWithTwoLabels(), 100, blocks -> new ShippedRows(blocks, 2, 1));
    Fitted fitted = Fits.fit(new LassoMethod(), table, "path-length=40 min-ratio=1e-3 select=last");
    double[] gaps = Lassos.path(fitted, "gap");
    assertThat(Arrays.stream(gaps, 0, gaps.length - 1).max().orElseThrow())
        .isLessThanOrEqualTo(1e-4);
    assertThat(Lassos.path(fitted, "atoms")[gaps.length - 2]).isBetween(45.0, 64.0);
    assertThat(fitted.summary().converged()).isFalse();
    assertThat(fitted.summary().warnings())
        .anyMatch(warning -> warning.contains("more than 64 atoms"));
  }

  @Test
  void aLabelThatNoAtomSeesGivesTheIntercept() {
    Toy parabola =
        Lassos.table(
            IntStream.rangeClosed(-50, 50)
                .mapToObj(i -> new double[] {i / 50.0, i * i / 2500.0})
                .toArray(double[][]::new),
            1,
            1);
    Summary summary = Lassos.fit(parabola, "").summary();
    assertThat(summary.atoms()).isZero();
    assertThat(summary.converged()).isTrue();
  }

  @Test
  void outliersDoNotEndThePathEarly() {
    Toy clean = Toy.regression(400, 1, 3);
    Toy spoilt =
        clean.withY(
            i ->
                new double[] {
                  i % 100 == 0 ? 1e6 : 3 * clean.x()[i][0] + 0.1 * Math.sin(5 * clean.x()[i][0])
                });
    Fitted fitted =
        Lassos.fit(
            spoilt, "dictionary=hinge size=40 loss=huber huber-corner=0.05 tol=1e-11 folds=2");
    assertThat(fitted.outputs(new double[] {0.3})[0])
        .isCloseTo(0.9 + 0.1 * Math.sin(1.5), within(0.02));
  }

  @Test
  void aTimeLimitGivesAnHonestModel() {
    Summary summary = Lassos.fit(CURVED, "dictionary=relu time-limit=1e-9").summary();
    assertThat(summary.converged()).isFalse();
    assertThat(summary.atoms()).isPositive();
    assertThat(summary.warnings()).anyMatch(warning -> warning.contains("--time-limit"));
  }

  @Test
  void hingesAreNamedInTheUsersUnits() {
    Toy ages =
        Lassos.table(
            IntStream.range(0, 61)
                .mapToObj(i -> new double[] {20 + i, 5 + 2 * Math.max(0, i - 20)})
                .toArray(double[][]::new),
            1,
            1);
    Fitted fitted = Lassos.fit(ages, "dictionary=hinge lambda=1e-7");
    List<Term> terms = fitted.function().terms(fitted.units());
    assertThat(terms.subList(0, 2))
        .extracting(Term::atom)
        .containsExactly(Term.INTERCEPT, "max(0, x0 - 40)");
    assertThat(terms.get(0).coefficients().get(0)).isCloseTo(5, within(1e-4));
    assertThat(terms.get(1).coefficients().get(0)).isCloseTo(2, within(1e-4));
  }
}

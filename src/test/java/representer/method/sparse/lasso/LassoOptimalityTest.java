package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.model.internal.Term;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.space.dictionary.Atom;
import representer.space.dictionary.Union;

/** Optimality, recomputed one atom and one row at a time. */
class LassoOptimalityTest {
  private static Toy toy(int rows, int classes, int labels) {
    Toy toy = classes > 0 ? Toy.classification(rows, 3, classes, 5) : Toy.regression(rows, 3, 5);
    return toy.withY(
            i -> labels == 1 ? toy.y()[i] : new double[] {toy.y()[i][0], Math.abs(toy.x()[i][1])})
        .withWeights(i -> 1 + i % 3);
  }

  /** Returns the greatest score of any atom of the dictionary over l1, and checks the objective. */
  private static double naiveViolation(Toy toy, String options, Fitted fitted) {
    LassoMethod method = new LassoMethod();
    Problem problem = method.prepare(toy.table(), Fits.settings(method, options));
    Loss loss = problem.loss();
    double[][] x = Arrays.stream(toy.x()).map(fitted.scaling()::apply).toArray(double[][]::new);
    double[][] slopes = new double[toy.rows()][loss.outputs()];
    double total = Arrays.stream(toy.weights()).sum();
    double mean = 0;
    for (int i = 0; i < toy.rows(); i++) {
      mean +=
          toy.weights()[i]
              / total
              * loss.evaluate(fitted.function().at(x[i]), toy.y()[i], 0, slopes[i]);
    }
    double norm = fitted.function().terms(fitted.units()).stream().mapToDouble(Term::mass).sum();
    assertThat(fitted.summary().objective())
        .isCloseTo(mean + fitted.summary().lambda() * norm, withinPercentage(1e-8));

    Union dictionary = new LassoSetup(problem).dictionary();
    double most = 0;
    for (long j = 0; j < dictionary.size(); j++) {
      Atom atom = dictionary.atom(j);
      double[] sum = new double[loss.outputs()];
      for (int i = 0; i < x.length; i++) {
        Vectors.add(toy.weights()[i] / total * atom.at(x[i]), slopes[i], sum);
      }
      most = Math.max(most, Math.sqrt(Vectors.dot(sum, sum)));
    }
    return most / fitted.summary().lambda();
  }

  @ParameterizedTest
  @CsvSource({
    "200, 0, 1, dictionary=relu size=3000 lambda=0.003",
    "200, 0, 2, dictionary=fourier size=1000 lambda=0.01",
    "200, 0, 1, dictionary=gaussian size=1000 lambda=0.002 intercept=false",
    "200, 0, 2, 'dictionary=linear,hinge size=500 lambda=0.01 loss=huber huber-corner=0.1'",
    "200, 2, 1, dictionary=hinge interactions=true size=900 lambda=0.004",
    "200, 3, 1, dictionary=relu size=500 lambda=0.005 standardize=false",
    "200, 0, 1, 'dictionary=hinge size=40 lambda=0.01 loss=quantile quantiles=0.1,0.5,0.9'",
    "200, 0, 1, 'dictionary=relu size=500 lambda=0.01 loss=quantile quantiles=0.2,0.7'",
    "40, 0, 1, dictionary=relu size=2000 lambda=1e-6",
    "2100, 0, 1, dictionary=relu size=10000 path-length=16 min-ratio=0.02 select=last",
    "33000, 0, 1, dictionary=relu size=100 lambda=0.01"
  })
  void noAtomViolates(int rows, int classes, int labels, String options) {
    Toy toy = toy(rows, classes, labels);
    Fitted fitted = Lassos.fit(toy, options + " tol=1e-7");
    assertThat(Arrays.stream(Lassos.path(fitted, "gap")).boxed()).allMatch(gap -> gap <= 1e-7);
    assertThat(naiveViolation(toy, options, fitted)).isCloseTo(1, within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({"0, loss=squared", "0, loss=huber l1-ratio=0.5", "2, l1-ratio=1", "3, l1-ratio=0.8"})
  void anEarlyGapBoundsTheTrueOne(int classes, String loss) {
    Toy toy = toy(150, classes, 1);
    String options = loss + " dictionary=relu size=2000 lambda=0.005 path-length=1 ";
    Summary exact = Lassos.fit(toy, options + "tol=1e-9").summary();
    for (String early : List.of("tol=0.5", "tol=0.05", "max-iter=2")) {
      Summary rough = Lassos.fit(toy, options + early).summary();
      assertThat(rough.gap()).as(early).isLessThan(1);
      assertThat(rough.objective() * (1 - rough.gap()))
          .as(early)
          .isLessThanOrEqualTo(exact.objective() * (1 + 1e-12));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lambda=0.01", "lambda=0.01 path-length=1"})
  void aSpentTimeLimitEndsScansAndProvesNothing(String options) {
    Fitted fitted =
        Lassos.fit(toy(2000, 0, 1), "dictionary=relu size=1000000000 time-limit=1e-9 " + options);
    assertThat(fitted.summary().converged()).isFalse();
    assertThat(fitted.summary().gap()).isEqualTo(1);
    assertThat(fitted.summary().details()).doesNotContainKey("allZeroLambda");
    assertThat(Lassos.detail(fitted, "flops")).isLessThan(1e11);
  }

  @Test
  void scansInPartsProveTheSameOptimum() {
    Toy toy = toy(8000, 0, 1);
    String options = "dictionary=relu size=6000 lambda=0.02 path-length=1 tol=1e-7 time-limit=1e6";
    assertThat(naiveViolation(toy, options, Lassos.fit(toy, options))).isCloseTo(1, within(1e-4));
  }

  /** The level and the draft come from a sample of the rows, and the proof from all. */
  @Test
  void aScreenedPathHasTheSameLevelAndOptimum() {
    Toy toy = Toy.regression(33_000, 6, 1);
    String options = "dictionary=relu size=4096 path-length=16 min-ratio=0.1 select=last tol=1e-7";
    Fitted fitted = Lassos.fit(toy, options);

    assertThat(Lassos.detail(fitted, "scans")).isLessThanOrEqualTo(2);
    assertThat(Lassos.detail(fitted, "allZeroLambda"))
        .isEqualTo(
            Lassos.detail(
                Lassos.fit(toy, "dictionary=relu size=4096 max-loss=10"), "allZeroLambda"));
    assertThat(naiveViolation(toy, options, fitted)).isCloseTo(1, within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void gapsFromNeighbouringLambdasAreTrue(int labels) {
    Toy toy = toy(2100, 0, labels);
    String options = "dictionary=relu size=10000 path-length=20 min-ratio=0.1 select=last tol=";
    double[] least = Lassos.path(Lassos.fit(toy, options + "1e-9"), "objective");
    Fitted rough = Lassos.fit(toy, options + "0.01");
    double[] objectives = Lassos.path(rough, "objective");
    double[] gaps = Lassos.path(rough, "gap");

    assertThat(Arrays.stream(gaps).max().orElseThrow()).isBetween(1e-3, 0.01);
    for (int k = 0; k < gaps.length; k++) {
      assertThat(objectives[k] * (1 - gaps[k])).isLessThanOrEqualTo(least[k] * (1 + 1e-12));
    }
  }

  @Test
  void aScreenIsNotTrustedWithNoise() {
    SplittableRandom random = new SplittableRandom(1);
    Toy toy = Toy.regression(9000, 6, 1).withY(i -> new double[] {random.nextGaussian()});
    String options = "dictionary=relu size=4096 ";

    assertThat(Lassos.detail(Lassos.fit(toy, options + "lambda=1"), "allZeroLambda"))
        .isEqualTo(Lassos.detail(Lassos.fit(toy, options + "max-loss=10"), "allZeroLambda"));
  }

  @Test
  void nearCopiesDoNotCrowdTheSet() {
    Fitted fitted =
        Lassos.fit(
            Toy.regression(300, 1, 2),
            "dictionary=relu size=200000 lambda=1e-3 path-length=1 tol=1e-6");
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().atoms()).isBetween(4L, 40L);
    assertThat(Lassos.detail(fitted, "scans")).isLessThanOrEqualTo(8);
  }

  @Test
  void scansByRowsAgreeOnShippedPartitions() {
    Toy toy = toy(33_000, 0, 1);
    String options = "dictionary=fourier size=60 lambda=0.02 tol=1e-7";
    Fitted shipped =
        Fits.fit(new LassoMethod(), toy.table(900, blocks -> new ShippedRows(blocks, 3)), options);
    assertThat(shipped.summary().objective())
        .isCloseTo(Lassos.fit(toy, options).summary().objective(), withinPercentage(1e-5));
  }
}

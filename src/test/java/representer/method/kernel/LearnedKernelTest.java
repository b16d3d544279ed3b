package representer.method.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.analysis.Inspection;
import representer.feature.ColumnWarp;
import representer.fit.Fits;
import representer.linalg.Vectors;
import representer.model.internal.Adjusted;
import representer.model.internal.Composed;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.rows.Toy;

class LearnedKernelTest {
  private static Toy noisy(double[][] x, ToDoubleFunction<double[]> truth, double noise) {
    SplittableRandom random = new SplittableRandom(3);
    return Toy.of(
        x,
        Arrays.stream(x)
            .map(row -> new double[] {truth.applyAsDouble(row) + noise * random.nextGaussian()})
            .toArray(double[][]::new),
        0);
  }

  private static double risk(Fitted fitted, int width, ToDoubleFunction<double[]> truth) {
    double[][] fresh = Toy.points(1000, width, 9);
    return Fits.rms(Fits.predict(fitted, fresh), Arrays.stream(fresh).mapToDouble(truth).toArray());
  }

  /** Unit noise cannot be predicted, however many centres a fit has for its rows. */
  @ParameterizedTest
  @ValueSource(strings = {"size=250", "store-rows=false size=256", "loss=huber tol=0.1"})
  void aFitWithoutAFoldHasNotSeenIt(String options) {
    SplittableRandom random = new SplittableRandom(7);
    Toy noise = Toy.regression(300, 6, 1).withY(i -> new double[] {random.nextGaussian()});
    Summary.Validation held = Fits.kernel(noise, "lambda=1e-6 " + options).summary().validation();
    assertThat(held.error()).isGreaterThan(0.95 * held.baseline());
  }

  @Test
  void itFindsTheFeaturesThatMatterAndWhereTheyChange() {
    ToDoubleFunction<double[]> truth = x -> 2 * Math.tanh(12 * x[0]) + x[1];
    Toy toy = noisy(Toy.points(400, 8, 1), truth, 0.1);
    Fitted learned = Fits.kernel(toy, "");

    assertThat(learned.summary().find(SummaryKey.KERNEL)).contains("learned");
    assertThat(risk(learned, 8, truth))
        .isLessThan(0.1)
        .isLessThan(risk(Fits.kernel(toy, "kernel=laplace"), 8, truth) / 4);
    List<ColumnWarp> warps = Inspection.of(learned).warps();
    assertThat(warps).map(ColumnWarp::feature).startsWith("x0", "x1").hasSize(8);
    assertThat(warps.stream().mapToDouble(ColumnWarp::weight).sum()).isCloseTo(1, within(1e-9));
    double heaviestNoise =
        warps.stream().skip(2).mapToDouble(ColumnWarp::weight).max().orElseThrow();
    assertThat(warps.subList(0, 2)).allMatch(warp -> warp.weight() > 5 * heaviestNoise);
    // The first warp is steepest at the step.
    double[] knots = warps.get(0).knots();
    double[] warped = warps.get(0).warped();
    int steepest =
        Vectors.argMax(
            IntStream.range(1, knots.length)
                .mapToDouble(k -> (warped[k] - warped[k - 1]) / (knots[k] - knots[k - 1]))
                .toArray());
    assertThat((knots[steepest] + knots[steepest + 1]) / 2).isCloseTo(0, within(0.25));
  }

  @Test
  void aWildCellInOneRowDoesNotHideItsColumn() {
    double[][] x = Toy.points(300, 3, 1);
    Toy toy = noisy(x, Toy::truth, 0.05);
    double clean = risk(Fits.kernel(toy, ""), 3, Toy::truth);
    x[0][0] = 1e6;
    assertThat(risk(Fits.kernel(toy, ""), 3, Toy::truth)).isLessThan(1.5 * clean);
  }

  /**
   * Its hundreds of parameters can fit noise, so leave-one-out on the same rows would be fooled.
   */
  @Test
  void noKernelIsValidatedOnRowsThatItLearnedFrom() {
    var validation =
        Fits.kernel(noisy(Toy.points(150, 30, 1), x -> 0, 1), "").summary().validation();
    assertThat(validation.scheme()).isEqualTo("5-fold");
    assertThat(validation.error()).isGreaterThan(0.98 * validation.baseline());
  }

  @Test
  void theObjectiveIsTheLeastForTheKernelAsLearned() {
    int n = 90;
    Toy toy = Toy.regression(n, 3, 1).withWeights(i -> 1 + i % 3);
    Fitted fitted = Fits.kernel(toy, "lambda=1e-3");
    Composed composed = (Composed) ((Adjusted) fitted.function()).function();
    double[][] z =
        Arrays.stream(toy.x())
            .map(x -> composed.transform().apply(fitted.scaling().apply(x), 1))
            .toArray(double[][]::new);
    double share =
        Double.parseDouble(
            fitted.summary().details().get("kernelSpec").toString().split("=", -1)[1]);
    double total = Arrays.stream(toy.weights()).sum();
    double[][] system = new double[n + 1][n + 1];
    double[] y = new double[n + 1];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        double squares = 0;
        double sizes = 0;
        for (int k = 0; k < 3; k++) {
          squares += Math.pow(z[i][k] - z[j][k], 2);
          sizes += Math.abs(z[i][3 + k] - z[j][3 + k]);
        }
        system[i][j] = share * Math.exp(-Math.sqrt(squares)) + (1 - share) * Math.exp(-sizes);
      }
      system[i][i] += 1e-3 * total / toy.weights()[i];
      system[i][n] = 1;
      system[n][i] = 1;
      y[i] = toy.y()[i][0];
    }
    ArrayRealVector labels = new ArrayRealVector(y);
    double least =
        1e-3
            / 2
            * new LUDecomposition(new Array2DRowRealMatrix(system))
                .getSolver()
                .solve(labels)
                .dotProduct(labels);

    assertThat(fitted.summary().lambda()).isEqualTo(1e-3);
    assertThat(fitted.summary().objective()).isCloseTo(least, within(1e-9 * least));
    assertThat(fitted.summary().details()).containsEntry("gapFor", "the kernel as learned");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void classesGetTruerProbabilitiesThanTheLogisticLossGivesAFixedKernel(int classes) {
    SplittableRandom random = new SplittableRandom(4);
    double[][] x = Toy.points(700, 4, 1);
    double[][] y = new double[x.length][1];
    for (int i = 0; i < x.length; i++) {
      double[] p = probabilities(x[i], classes);
      for (double u = random.nextDouble() - p[0]; u > 0; u -= p[(int) y[i][0]]) {
        y[i][0]++;
      }
    }
    Toy toy = Toy.of(x, y, classes);
    Fitted fitted = Fits.kernel(toy, "");

    assertThat(divergence(fitted, classes))
        .isLessThan(divergence(Fits.kernel(toy, "kernel=laplace size=200"), classes));
    assertThat(fitted.summary().loss()).isEqualTo("logistic");
    assertThat(fitted.summary().details().get("gapFor").toString()).startsWith("least squares");
  }

  /** Returns the mean Kullback-Leibler divergence from the true probabilities. */
  private static double divergence(Fitted fitted, int classes) {
    double divergence = 0;
    for (double[] row : Toy.points(500, 4, 2)) {
      double[] f = fitted.outputs(row);
      double[] fit = softmax(classes == 2 ? new double[] {0, f[0]} : f);
      double[] truth = probabilities(row, classes);
      for (int c = 0; c < classes; c++) {
        divergence += truth[c] * Math.log(truth[c] / fit[c]) / 500;
      }
    }
    return divergence;
  }

  private static double[] probabilities(double[] x, int classes) {
    return softmax(
        IntStream.range(0, classes)
            .mapToDouble(c -> 2 * Math.sin(2 * c + 1.5 * x[c % 2]))
            .toArray());
  }

  private static double[] softmax(double[] scores) {
    double sum = Arrays.stream(scores).map(Math::exp).sum();
    return Arrays.stream(scores).map(score -> Math.exp(score) / sum).toArray();
  }

  @Test
  void theArmsOfATrialGetTheirOwnRatesHoweverLow() {
    double[][] arms =
        IntStream.range(0, 4000).mapToObj(i -> new double[] {i % 2}).toArray(double[][]::new);
    Toy toy = Toy.of(arms, arms, 2).withY(i -> new double[] {i < (i % 2 == 0 ? 8 : 20) ? 1 : 0});
    double[] odds = Fits.predict(Fits.kernel(toy, ""), new double[][] {{0}, {1}});
    assertThat(Arrays.stream(odds).map(score -> 1 / (1 + Math.exp(-score))).toArray())
        .containsExactly(new double[] {0.002, 0.005}, within(5e-5));
  }

  @Test
  void aRareClassIsCalibratedOnEveryFold() {
    double[][] x = Toy.points(760, 2, 1);
    Fitted fitted = Fits.kernel(Toy.of(x, x, 2).withY(i -> new double[] {i < 4 ? 1 : 0}), "");
    assertThat(fitted.summary().validation().scheme()).isEqualTo("5-fold");
    double[] odds = Fits.predict(fitted, Toy.points(1000, 2, 2));
    assertThat(Arrays.stream(odds).map(score -> 1 / (1 + Math.exp(-score))).average().orElseThrow())
        .isBetween(2 / 760.0, 8 / 760.0);
  }

  @Test
  void aSchemeOfYoursIsKeptEvenOnTwoPoints() {
    Toy toy =
        Toy.regression(60, 1, 1).mapX(x -> new double[] {Math.signum(x[0])}).withFolds(i -> i % 3);
    assertThat(Fits.kernel(toy, "").summary().validation().scheme())
        .isEqualTo("fold column, 3 folds");
  }

  @Test
  void predictionsStayWithinTheLabelsRange() {
    Toy toy = noisy(Toy.points(200, 2, 1), x -> x[0] + x[1] > 0 ? 100 : 0, 0);
    assertThat(Arrays.stream(Fits.predict(Fits.kernel(toy, ""), Toy.points(500, 2, 2))).boxed())
        .allMatch(value -> value >= 0 && value <= 100)
        .contains(0.0, 100.0);
  }

  @Test
  void withoutStoredRowsItUsesRandomFeatures() {
    Fitted fitted =
        Fits.kernel(noisy(Toy.points(300, 3, 1), Toy::truth, 0.05), "store-rows=false size=1000");
    assertThat(fitted.function().holdsRows()).isFalse();
    assertThat(fitted.summary().find(SummaryKey.KERNEL)).contains("learned");
    assertThat(risk(fitted, 3, Toy::truth)).isLessThan(0.2);
  }

  @ParameterizedTest
  @CsvSource({
    "bandwidth=2,gaussian",
    "standardize=false,gaussian|laplace",
    "kernel=learned bandwidth=2,learned"
  })
  void flagsThatFixTheDistancesKeepANamedKernel(String options, String kernel) {
    assertThat(
            Fits.kernel(Toy.regression(40, 2, 1), options).summary().find(SummaryKey.KERNEL).get())
        .matches(kernel);
  }

  @ParameterizedTest
  @CsvSource({
    "kernel=learned standardize=false,finds its own scales",
    "kernel=learned:share=0.3,takes no parameters"
  })
  void contradictionsAreRefused(String options, String cause) {
    assertThatThrownBy(() -> Fits.kernel(Toy.regression(40, 2, 1), options))
        .hasMessageContaining(cause);
  }
}

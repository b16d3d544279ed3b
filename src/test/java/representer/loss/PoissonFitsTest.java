package representer.loss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.BadInputException;
import representer.fit.Fits;
import representer.linalg.Vectors;
import representer.model.Model;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.model.internal.Summary;
import representer.rows.Toy;
import representer.store.LocalStore;

/** Every method under Poisson loss, against naive code. Each one's contract has it too. */
class PoissonFitsTest {
  private static final int ROWS = 40;
  private static final double LAMBDA = 0.05;
  private static final String LOSS = "loss=poisson ";
  private static final String FIXED = LOSS + "standardize=false lambda=" + LAMBDA + " ";

  private static Toy counts(int rows, int width) {
    return Toy.regression(rows, width, 1).asCounts();
  }

  /** A penalty on one coefficient: l1 |a| + l2 a^2 / 2. */
  private record Atom(double[] values, double l1, double l2) {}

  private static Atom atom(Toy toy, ToDoubleFunction<double[]> of, double l1, double l2) {
    return new Atom(Arrays.stream(toy.x()).mapToDouble(of).toArray(), l1, l2);
  }

  private static double meanLoss(Toy toy, double[] f) {
    return IntStream.range(0, f.length)
        .mapToDouble(
            i -> {
              double y = toy.y()[i][0];
              return Math.exp(f[i]) - y - (y > 0 ? y * (f[i] - Math.log(y)) : 0);
            })
        .average()
        .orElseThrow();
  }

  /** Returns the least objective over some atoms and an intercept, by coordinate descent. */
  private static double minimum(Toy toy, List<Atom> given) {
    List<Atom> atoms = new ArrayList<>(given);
    atoms.add(atom(toy, x -> 1, 0, 0));
    double[] a = new double[atoms.size()];
    double[] f = new double[toy.rows()];
    double largest = 1;
    while (largest > 1e-10) {
      largest = 0;
      for (int j = 0; j < a.length; j++) {
        Atom atom = atoms.get(j);
        double gradient = atom.l2() * a[j];
        double curvature = atom.l2() + 1e-12;
        for (int i = 0; i < f.length; i++) {
          double rate = Math.exp(f[i]);
          gradient += (rate - toy.y()[i][0]) * atom.values()[i] / f.length;
          curvature += rate * atom.values()[i] * atom.values()[i] / f.length;
        }
        double aim = a[j] - gradient / curvature;
        double next = Math.signum(aim) * Math.max(0, Math.abs(aim) - atom.l1() / curvature);
        double step = Math.max(-0.1, Math.min(0.1, next - a[j]));
        a[j] += step;
        Vectors.add(step, atom.values(), f);
        largest = Math.max(largest, Math.abs(step));
      }
    }
    return meanLoss(toy, f)
        + IntStream.range(0, a.length)
            .mapToDouble(
                j -> atoms.get(j).l1() * Math.abs(a[j]) + atoms.get(j).l2() * a[j] * a[j] / 2)
            .sum();
  }

  /** The optimum is reached, and the bound of a fit that stops early is a true one. */
  private static void assertProves(String method, Toy toy, String options, double minimum) {
    for (String stop : List.of(" tol=1e-7", " tol=0.3", " max-iter=1")) {
      Fitted fitted = Fits.fit(method, toy, FIXED + options + stop);
      Summary summary = fitted.summary();
      assertThat(meanLoss(toy, Fits.predict(fitted, toy.x())) + LAMBDA * summary.norm())
          .isCloseTo(summary.objective(), within(1e-5));
      if (summary.gapKind().equals("proved")) {
        assertThat(summary.objective() * (1 - summary.gap())).as(stop).isLessThan(minimum + 1e-8);
      }
      if (stop.equals(" tol=1e-7")) {
        assertThat(summary.gapKind()).isEqualTo("proved");
        assertThat(summary.converged()).as(summary.toJson()).isTrue();
        assertThat(summary.objective()).isCloseTo(minimum, within(2e-7 * minimum));
      }
    }
  }

  private static List<Atom> features(Toy toy, double l1, double l2) {
    return IntStream.range(0, toy.x()[0].length)
        .mapToObj(j -> atom(toy, x -> x[j], l1, l2))
        .toList();
  }

  @Test
  void theLassoAndTheElasticNet() {
    Toy toy = counts(ROWS, 6);
    assertProves("lasso", toy, "", minimum(toy, features(toy, LAMBDA, 0)));
    assertProves("lasso", toy, "l1-ratio=0.5", minimum(toy, features(toy, LAMBDA / 2, LAMBDA / 2)));
  }

  @Test
  void aLinearKernelIsRidge() {
    Toy toy = counts(ROWS, 6);
    assertProves("kernel", toy, "kernel=linear", minimum(toy, features(toy, 0, LAMBDA)));
  }

  @Test
  void aFirstOrderSmoothingSplineIsRidgeOnRamps() {
    Toy toy = counts(ROWS, 1);
    double[] knots = Arrays.stream(toy.x()).mapToDouble(x -> x[0]).sorted().toArray();
    List<Atom> ramps = new ArrayList<>();
    for (int k = 1; k < ROWS; k++) {
      double from = knots[k - 1];
      double width = knots[k] - from;
      ramps.add(atom(toy, x -> Math.max(0, Math.min(1, (x[0] - from) / width)), 0, LAMBDA / width));
    }
    assertProves("spline", toy, "order=1", minimum(toy, ramps));
  }

  @Test
  void splinesMeasuresAndNetworksFindTheSameHinges() {
    Toy toy = counts(ROWS / 2, 1);
    List<Atom> hinges = new ArrayList<>(features(toy, 0, 0));
    for (double[] knot : toy.x()) {
      // With the linear term free, a hinge may face either way; outwards converges faster.
      hinges.add(atom(toy, x -> Math.max(0, Math.signum(knot[0]) * (x[0] - knot[0])), LAMBDA, 0));
    }
    double minimum = minimum(toy, hinges);
    assertProves("spline", toy, "penalty=tv", minimum);
    assertProves("measure", toy, "", minimum);
    assertThat(Fits.fit("network", toy, FIXED + "hidden=16 skip=true").summary().objective())
        .isBetween(minimum * (1 - 1e-5), minimum * 1.01);
  }

  @ParameterizedTest
  @CsvSource({
    "kernel, 2, size=60",
    "lasso, 2, dictionary=gaussian size=60 path-length=8",
    "spline, 1, ''",
    "spline, 2, size=30 folds=2",
    "measure, 1, path-length=6 folds=2",
    "network, 2, hidden=16 epochs=100 folds=2 max-iter=30"
  })
  void aTunedModelPredictsThroughTheLink(
      String method, int width, String options, @TempDir Path folder) throws IOException {
    Toy toy = counts(200, width);
    Fitted fitted = Fits.fit(method, toy, LOSS + options + (width == 1 ? " folds=2" : ""));
    Summary.Validation validation = Objects.requireNonNull(fitted.summary().validation());
    assertThat(validation.metric()).isEqualTo("deviance");
    assertThat(validation.error()).isLessThan(validation.baseline() / 4);

    ModelFolder.save(fitted, new LocalStore(folder), false);
    Model model = Model.load(folder);
    // At the best intercept the predictions add up to the counts.
    double total = Arrays.stream(toy.y()).mapToDouble(y -> y[0]).sum();
    assertThat(Arrays.stream(toy.x()).mapToDouble(x -> model.predict(x).value()).sum())
        .isCloseTo(total, within(0.01 * total));
  }

  @ParameterizedTest
  @CsvSource({
    "kernel, kernel=laplace bandwidth=1",
    "lasso, dictionary=hinge size=30",
    "spline, penalty=tv",
    "spline, ''",
    "measure, ''"
  })
  void largeCountsAmongZerosConverge(String method, String options) {
    Toy small = counts(100, 1);
    Toy toy = small.withY(i -> new double[] {i % 3 == 0 ? 0 : 1e5 * small.y()[i][0]});
    Summary summary = Fits.fit(method, toy, LOSS + "lambda=1e3 " + options).summary();
    assertThat(summary.converged()).as(summary.toJson()).isTrue();
  }

  @Test
  void aModelOfAnUnknownLossDoesNotOpen(@TempDir Path folder) throws IOException {
    Summary summary =
        new Summary(
            "lasso", "later", 1, 0, List.of(), 0, 0, 0, 0, 0, "none", true, 0, "java", 0, Map.of(),
            null, List.of());
    Fitted fitted = Fits.fit("lasso", counts(ROWS, 1), FIXED).withSummary(summary);
    ModelFolder.save(fitted, new LocalStore(folder), false);
    assertThatThrownBy(() -> Model.load(folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the loss 'later'");
  }

  @Test
  void errorsAreOnTheLabelsScaleBesideTheLossesOwn() {
    Errors errors = new Errors(new TweedieLoss(1, new double[] {1}, new double[] {1}), null);
    errors.add(new double[] {Math.log(3)}, 0, new double[] {0}, 0, 1);
    errors.add(new double[] {0}, Math.log(2), new double[] {2}, 0, 2);
    assertThat(errors.overall().get("mae")).isCloseTo(1, within(1e-12));
    assertThat(errors.overall().get("deviance")).isCloseTo(2, within(1e-12));
  }

  @Test
  void whatDoesNotSuitItIsRefused() {
    assertThatThrownBy(() -> Fits.fit("wavelet", counts(64, 1), LOSS))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("takes only --loss squared");
    assertThatThrownBy(() -> Fits.fit("lasso", Toy.regression(ROWS, 1, 1), LOSS))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the labels must be 0 or more, but 'y0' holds -");
  }
}

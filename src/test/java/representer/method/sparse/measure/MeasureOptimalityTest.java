package representer.method.sparse.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.linalg.Arena;
import representer.linalg.Vectors;
import representer.method.spline.SplineMethod;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.rows.sample.Folds;

class MeasureOptimalityTest {
  private final Arena arena = new Arena();

  @AfterEach
  void free() {
    arena.close();
  }

  private static Toy plane() throws IOException {
    return Measures.table(
        Files.readAllLines(Path.of("src/test/resources/reference/relu2d.csv")).stream().skip(1),
        ",");
  }

  /** The optima are Clarabel's, of the cone program over all 435 activation patterns. */
  @ParameterizedTest
  @CsvSource({"3e-3, 0.008582688", "1e-3, 0.005131023", "1e-4, 0.000937272"})
  void reachesTheGlobalOptimumInThePlane(String lambda, double optimum) throws IOException {
    Fitted fitted = Measures.fit(plane(), "standardize=false lambda=" + lambda);
    Summary summary = fitted.summary();
    assertThat(summary.gapKind()).isEqualTo("proved");
    assertThat(summary.converged()).isTrue();
    assertThat(summary.objective()).isCloseTo(optimum, within(1e-4 * optimum));
    assertThat(summary.atoms()).isLessThan(30);
    assertThat(Measures.objective(fitted, plane())).isCloseTo(summary.objective(), within(1e-12));
    double[] lambdas = Measures.column(fitted, "trace", "lambda");
    double[] objectives = Measures.column(fitted, "trace", "objective");
    double[] gaps = Measures.column(fitted, "trace", "gap");
    for (int k = 0; k < gaps.length; k++) {
      if (lambdas[k] == summary.lambda()) {
        assertThat(objectives[k] * (1 - gaps[k])).isLessThanOrEqualTo(optimum + 1e-9);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, lambda=1e-2",
    "0, lambda=1e-4",
    "0, lambda=1e-3 loss=huber huber-corner=0.1",
    "2, lambda=1e-3"
  })
  void inOneDimensionItIsTheLocallyAdaptiveSpline(int classes, String options) {
    Toy toy =
        (classes == 0 ? Toy.regression(500, 1, 2) : Toy.classification(500, 1, classes, 2))
            .withWeights(i -> 1 + i % 3);
    Summary spline =
        Fits.fit(new SplineMethod(), toy.table(), "penalty=tv order=2 tol=1e-7 " + options)
            .summary();
    Summary measure = Measures.fit(toy, "tol=1e-7 " + options).summary();
    assertThat(measure.gapKind()).isEqualTo("proved");
    assertThat(measure.converged()).isTrue();
    assertThat(measure.objective())
        .isCloseTo(spline.objective(), within(1e-6 * spline.objective()));
  }

  /** No atom of a fine grid may score above the bound, and the best atom found must reach it. */
  @ParameterizedTest
  @CsvSource({"1, 1, 1", "1, 2, 2", "1, 3, 1", "2, 1, 1", "2, 1, 2"})
  void sweepsBoundEveryAtomTightly(int width, int power, int outputs) {
    for (int seed = 0; seed < 6; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      // Rounding makes ties, and rows on one line.
      double grain = seed % 2 == 0 ? 2 : 1e6;
      Toy toy =
          Toy.regression(25, width, seed)
              .mapX(row -> Arrays.stream(row).map(x -> Math.rint(grain * x) / grain).toArray())
              .withY(i -> random.doubles(outputs).toArray());
      MeasureMethod method = new MeasureMethod();
      MeasureSetup setup =
          new MeasureSetup(
              MeasureSizes.of(
                  method.prepare(toy.table(), Fits.settings(method, "power=" + power))));
      SampleSchedule samples = setup.samples(Folds.NONE);
      AtomicMeasure empty = NullModel.of(setup, samples, () -> false).evaluation().function();
      AtomOracle.SearchResult found =
          setup.oracle().search(samples.all(), empty, 1, 0, SearchDepth.ROUND);
      List<double[]> grid = new ArrayList<>();
      for (int i = 0; i < 3000; i++) {
        double angle = width == 1 ? Math.PI * (i % 2) : random.nextDouble(2 * Math.PI);
        double[] position = {Math.cos(angle), Math.sin(angle), 0};
        position[width] = random.nextDouble(-3, 3);
        grid.add(Arrays.copyOf(position, width + 1));
      }
      assertThat(samples.all().evaluate(empty.plus(grid)).bestScore())
          .isBetween(0.8 * found.bound(), found.bound() + 1e-12);
      assertThat(samples.all().evaluate(empty.plus(found.positions())).bestScore())
          .isCloseTo(found.bound(), within(1e-11));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "atoms=relu precision=double, 0, 1e-6",
    "atoms=relu, 0, 2e-2",
    "power=2 loss=huber, 0, 1e-6",
    "power=3, 3, 1e-6",
    "atoms=sigmoid, 2, 1e-6",
    "atoms=gaussian, 3, 1e-6",
    "atoms=fourier smoothness=1.5 intercept=false, 0, 1e-6"
  })
  void theSlidesGradientMatchesFiniteDifferences(String options, int classes, double error) {
    Toy toy = classes == 0 ? Toy.regression(60, 3, 1) : Toy.classification(60, 3, classes, 1);
    MeasureMethod method = new MeasureMethod();
    MeasureSetup setup =
        new MeasureSetup(
            MeasureSizes.of(method.prepare(toy.table(), Fits.settings(method, options))));
    RowSet rowSet = setup.samples(Folds.NONE).all();
    SplittableRandom random = new SplittableRandom(1);
    AtomicMeasure atoms =
        setup
            .constant()
            .plus(
                Arrays.stream(Toy.points(4, 3, 2))
                    .map(point -> setup.space().family().draw(random, point))
                    .toList());
    AtomicMeasure measure =
        atoms.with(
            random.doubles(atoms.coefficients().length, -0.3, 0.3).toArray(), atoms.polynomial());
    SlideCoordinates basis = new SlideCoordinates(rowSet, setup.geometry(), measure, 0.05, arena);
    Slide slide = new Slide(rowSet, basis, measure, 0.05);
    double[] point = random.doubles(basis.size(), -0.01, 0.01).toArray();
    double[] gradient = new double[point.length];
    double[] unused = new double[point.length];
    assertThat(slide.evaluate(new double[point.length], unused))
        .isCloseTo(rowSet.evaluate(measure).objective(0.05), within(1e-6));
    slide.evaluate(point, gradient);
    double step = error > 1e-3 ? 1e-4 : 1e-6;
    for (int i = 0; i < point.length; i++) {
      double[] unit = new double[point.length];
      unit[i] = step;
      double rise =
          slide.evaluate(Vectors.plus(point, 1, unit), unused)
              - slide.evaluate(Vectors.plus(point, -1, unit), unused);
      assertThat(gradient[i]).isCloseTo(rise / (2 * step), within(error));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "atoms=relu",
        "power=2",
        "atoms=sigmoid",
        "atoms=gaussian",
        "atoms=fourier smoothness=2",
        "max-atoms=4",
        "step=textbook max-iter=20"
      })
  void theObjectiveNeverRisesAndIsThatOfTheSavedFunction(String options) {
    Toy one = Toy.regression(120, 3, 1);
    Toy toy = one.withY(i -> new double[] {one.y()[i][0], Math.abs(one.x()[i][2])});
    Fitted fitted = Measures.fit(toy, "lambda=0.01 path-length=1 tol=1e-3 " + options);
    double[] objectives = Measures.column(fitted, "trace", "objective");
    assertThat(objectives).hasSizeGreaterThan(2);
    for (int k = 1; k < objectives.length; k++) {
      assertThat(objectives[k]).isLessThanOrEqualTo(objectives[k - 1] * (1 + 1e-12));
    }
    assertThat(fitted.summary().gapKind()).isEqualTo("estimated");
    assertThat(Measures.objective(fitted, toy))
        .isCloseTo(fitted.summary().objective(), within(1e-10));
  }

  @Test
  void theTextbookStepAddsOneAtomARoundAndNearsTheOptimum() throws IOException {
    String options = "standardize=false lambda=3e-3 step=textbook max-iter=";
    Summary few = Measures.fit(plane(), options + 3).summary();
    Summary many = Measures.fit(plane(), options + 200).summary();
    assertThat(few.atoms()).isEqualTo(3);
    assertThat(many.objective() - 0.008582688).isBetween(0.0, (few.objective() - 0.008582688) / 10);
  }

  @Test
  void theTextbookStepRescalesWhenNoAtomIsWorthAdding() {
    Toy toy = Toy.classification(150, 1, 3, 1);
    double optimum = Measures.fit(toy, "lambda=0.03").summary().objective();
    Summary textbook = Measures.fit(toy, "lambda=0.03 step=textbook max-iter=60").summary();

    assertThat(textbook.gap()).isLessThan(0.02);
    assertThat(textbook.objective()).isCloseTo(optimum, withinPercentage(0.2));
  }

  @Test
  void aLongTableOfFewPointsInThePlaneIsProvedOnExecutors() {
    Toy toy =
        Toy.regression(600, 2, 1).mapX(row -> new double[] {Math.rint(row[0]), Math.rint(row[1])});
    double local = Measures.fit(toy, "lambda=0.02").summary().objective();
    Summary shipped = Measures.fitDistributed(toy, 200, "lambda=0.02").summary();

    assertThat(shipped.gapKind()).isEqualTo("proved");
    assertThat(shipped.converged()).isTrue();
    assertThat(shipped.objective()).isCloseTo(local, within(1e-4 * local));
  }

  @Test
  void rowsOnExecutorsGiveTheSameProvedFit() {
    Toy toy = Toy.regression(1500, 1, 1);
    Summary local = Measures.fit(toy, "lambda=1e-3 tol=1e-7").summary();
    Summary shipped = Measures.fitDistributed(toy, 200, "lambda=1e-3 tol=1e-7").summary();
    assertThat(shipped.converged()).isTrue();
    assertThat(shipped.objective()).isCloseTo(local.objective(), within(1e-7 * local.objective()));
  }

  @Tag("cluster")
  @ParameterizedTest
  @CsvSource({"1, lambda=1e-2 path-length=1", "3, lambda=1e-2 path-length=1 max-iter=4"})
  void passesRunOnSeparateExecutors(int width, String options) {
    Toy toy = Toy.regression(1500, width, 1);
    double expected = Measures.fitDistributed(toy, 300, options).summary().objective();
    assertThat(
            Measures.fitDistributed(toy.table(500, TestCluster::rows), 300, options)
                .summary()
                .objective())
        .isCloseTo(expected, withinPercentage(width == 1 ? 0.01 : 2));
  }

  @Test
  void aNearlyRepeatedColumnThatHoldsTheLabelIsNotProvedUseless() {
    Toy toy = Toy.regression(60, 2, 1);
    Toy close =
        toy.withY(i -> new double[] {toy.x()[i][1]})
            .mapX(row -> new double[] {row[0], row[0] + 5e-7 * row[1]});
    Summary summary = Measures.fit(close, "lambda=0.1 max-iter=3").summary();
    // The affine part alone fits every row, so the least objective is 0.
    assertThat(summary.objective() * (1 - summary.gap())).isLessThan(1e-6);
  }

  @Test
  void rowsBetweenEdgesAreChargedToTheBound() {
    Toy toy = Toy.regression(400, 1, 1);
    MeasureMethod method = new MeasureMethod();
    MeasureSetup setup =
        new MeasureSetup(MeasureSizes.of(method.prepare(toy.table(), Fits.settings(method, ""))));
    SampleSchedule samples = setup.samples(Folds.NONE);
    AtomicMeasure empty = NullModel.of(setup, samples, () -> false).evaluation().function();
    double exact = setup.oracle().search(samples.all(), empty, 1, 0, SearchDepth.ROUND).bound();
    double[] edges = IntStream.rangeClosed(-40, 40).mapToDouble(i -> i / 20.0).toArray();
    assertThat(
            new LineSweep(edges, 1).search(samples.all(), empty, 1, 0, SearchDepth.ROUND).bound())
        .isBetween(exact, 1.05 * exact);
  }

  @ParameterizedTest
  @CsvSource({"0, lambda=0.01", "2, lambda=0.01", "3, atoms=gaussian lambda=0.02"})
  void searchesInsideTasksDoAsWellAsOnTheDriver(int classes, String options) {
    Toy toy = classes == 0 ? Toy.regression(1500, 3, 1) : Toy.classification(1500, 3, classes, 1);
    double local = Measures.fit(toy, options + " tol=1e-3").summary().objective();
    assertThat(Measures.fitDistributed(toy, 300, options + " tol=1e-3").summary().objective())
        .isCloseTo(local, within(0.01 * local));
  }
}

package representer.method.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.loss.Scores;
import representer.method.kernel.KernelCostModel.Solver;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.options.Settings;
import representer.rows.Tasks;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.space.Combination;
import representer.space.FeatureMetric;
import representer.space.KernelSpec;
import representer.space.Sections;

class IterativeSolverTest {
  private static final int POINTS = 600;
  private static final double[] FRESH = new SplittableRandom(5).doubles(80, -1, 1).toArray();

  /** Two labels far from 0, uneven weights, and a sixth of the points twice with other labels. */
  private static Toy awkward() {
    Toy plain = Toy.regression(POINTS, 4, 1).pick(IntStream.range(0, 700).map(i -> i % POINTS));
    return plain
        .withY(i -> new double[] {plain.y()[i][0] + 40 + i / 700.0, plain.x()[i][2]})
        .withWeights(i -> 1 + i % 7);
  }

  private static Problem problem(Toy toy, String options) {
    return Problem.of(toy.table(), Fits.settings(new KernelMethod(), options), true);
  }

  private static Schedule schedule(double limit, DoubleSupplier clock) {
    return new Schedule(List.of(new Schedule.Stage("fit", 1)), limit, clock, (a, b, c) -> {});
  }

  private static KernelSolver open(Problem problem, String kernel, Solver solver, Schedule time) {
    return new KernelSolvers(time, FeatureMetric.identity())
        .open(
            new KernelCostModel(problem, 4, true, KernelOptions.EXACT, POINTS, solver, 2),
            KernelSpec.parse(kernel));
  }

  private static KernelSolver open(Problem problem, String kernel, Solver solver) {
    return open(problem, kernel, solver, schedule(Double.POSITIVE_INFINITY, () -> 0));
  }

  private static Solution solve(Problem problem, String kernel, Solver solver, double lambda) {
    try (KernelSolver opened = open(problem, kernel, solver)) {
      return opened.solve(lambda, Folds.NONE);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "learned:share=0.4, 1e-5, tol=1e-12",
    "laplace:bandwidth=2, 1e-9, tol=1e-12 intercept=false",
    "gaussian:bandwidth=2, 1e-8, tol=1e-12",
    "gaussian:bandwidth=0.01, 1e-3, tol=1e-12",
    "matern:bandwidth=1, 1e-5, tol=1e-12 precision=double",
    "linear, 1e-4, tol=1e-12",
    "ntk, 1e-4, tol=1e-12"
  })
  void itFindsWhatCholeskyDoes(String kernel, double lambda, String options) {
    Problem problem = problem(awkward(), options);
    Solution direct = solve(problem, kernel, Solver.DIRECT, lambda);
    Solution found = solve(problem, kernel, Solver.ITERATIVE, lambda);
    assertThat(found.gap()).isLessThanOrEqualTo(1e-12);
    assertThat(found.objective()).isCloseTo(direct.objective(), withinPercentage(1e-6));
    assertThat(found.function().atAll(FRESH, 20))
        .containsExactly(direct.function().atAll(FRESH, 20), within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"max-iter=1", "max-iter=3", "tol=1e-2", ""})
  void theGapBoundsTheExcessOfTheCoefficientsReturned(String options) {
    Toy toy = awkward();
    Problem problem = problem(toy, options + " standardize=false");
    double least = solve(problem, "laplace:bandwidth=2", Solver.DIRECT, 1e-5).objective();
    Solution found = solve(problem, "laplace:bandwidth=2", Solver.ITERATIVE, 1e-5);
    Combination f = found.function();
    double[] centres = ((Sections) f.features()).centres();
    double squaredNorm = 0;
    for (int j = 0; j < POINTS; j++) {
      double[] values = f.at(Vectors.row(centres, j, 4));
      for (int c = 0; c < 2; c++) {
        squaredNorm += f.coefficients()[c * POINTS + j] * (values[c] - f.intercept()[c]);
      }
    }
    double loss = 0;
    for (int i = 0; i < toy.rows(); i++) {
      double[] x = toy.x()[i].clone();
      Arrays.setAll(x, k -> x[k] - problem.statistics().features().mean(k));
      loss += toy.weights()[i] * Vectors.squaredDistance(f.at(x), 0, toy.y()[i], 0, 2) / 2;
    }
    double objective = loss / Arrays.stream(toy.weights()).sum() + 1e-5 * squaredNorm / 2;
    assertThat(found.precision()).isEqualTo(Precision.DOUBLE);
    assertThat(found.objective()).isCloseTo(objective, withinPercentage(1e-8));
    assertThat(objective - least).isBetween(0.0, found.gap() * objective);
  }

  @Test
  void validationScoresAsCholeskyDoes() {
    Problem problem = problem(awkward(), "folds=3");
    double[] lambdas = {1e-5, 3e-5, 1e-3};
    try (KernelSolver direct = open(problem, "learned", Solver.DIRECT);
        KernelSolver iterative = open(problem, "learned", Solver.ITERATIVE)) {
      List<Scores> expected = direct.validate(lambdas);
      List<Scores> found = iterative.validate(lambdas);
      for (int i = 0; i < lambdas.length; i++) {
        assertThat(found.get(i).weight()).isEqualTo(expected.get(i).weight());
        assertThat(found.get(i).meanLoss())
            .isCloseTo(expected.get(i).meanLoss(), withinPercentage(1));
      }
      double[] held = direct.solve(1e-5, 1).function().coefficients();
      double[] own = iterative.solve(1e-5, 1).function().coefficients();
      assertThat(IntStream.range(0, own.length)).allMatch(j -> (own[j] == 0) == (held[j] == 0));
    }
  }

  @Test
  void theFitsWithAndWithoutAFoldShareTheirPasses() {
    Problem problem = problem(awkward(), "folds=5 tol=1e-8").holdingOut(0);
    Problem alone = problem(awkward(), "tol=1e-8");
    solve(alone, "learned", Solver.ITERATIVE, 1e-5);
    List<Solution> found;
    try (KernelSolver solver = open(problem, "learned", Solver.ITERATIVE)) {
      found = solver.solveWithoutAndWith(1e-5);
    }
    assertThat(problem.effort().passes()).isLessThanOrEqualTo(alone.effort().passes() + 1);
    try (KernelSolver direct = open(problem, "learned", Solver.DIRECT)) {
      List<Solution> expected = direct.solveWithoutAndWith(1e-5);
      for (int k = 0; k < 2; k++) {
        assertThat(found.get(k).objective())
            .isCloseTo(expected.get(k).objective(), withinPercentage(k == 0 ? 0.1 : 1e-6));
      }
    }
    double[] coefficients = found.get(0).function().coefficients();
    assertThat(Arrays.copyOfRange(coefficients, POINTS * 4 / 5, POINTS)).containsOnly(0);
    assertThat(Arrays.copyOf(coefficients, POINTS * 4 / 5)).doesNotContain(0);
  }

  /** Some rows repeat with other labels: wild ones under Huber loss, and other classes. */
  private static Toy labelled(int classes) {
    Toy toy = awkward();
    if (classes == 0) {
      return toy.withY(i -> new double[] {toy.y()[i][0] + (i % 9 == 0 ? 30 : 0), toy.y()[i][1]});
    }
    return Toy.of(toy.x(), toy.y(), classes)
        .withY(
            i ->
                new double[] {
                  Math.floorMod((int) (toy.y()[i][0] + (i % 11 == 10 ? 1 : 0)), classes)
                })
        .withWeights(i -> 1 + i % 7);
  }

  /** The span of every row is solved in the primal, by L-BFGS. */
  @ParameterizedTest
  @CsvSource({
    "0, laplace:bandwidth=2, 1e-5, loss=huber huber-corner=0.05",
    "0, gaussian:bandwidth=1, 1e-4, loss=huber intercept=false",
    "2, learned, 1e-6, ''",
    "2, linear, 1e-3, ''",
    "4, laplace:bandwidth=2, 1e-5, ''",
    "3, gaussian:bandwidth=1, 1e-4, intercept=false precision=double"
  })
  void newtonStepsReachTheLeastObjectiveAndBoundTheirExcess(
      int classes, String kernel, double lambda, String options) {
    Toy toy = labelled(classes);
    Problem problem = problem(toy, options + " tol=1e-7");
    Solution span = solve(problem, kernel, Solver.SPAN, lambda);
    Solution found = solve(problem, kernel, Solver.ITERATIVE, lambda);
    assertThat(found.gap()).isLessThanOrEqualTo(1e-7);
    assertThat(found.objective()).isCloseTo(span.objective(), withinPercentage(1e-4));
    assertThat(found.function().atAll(FRESH, 20))
        .containsExactly(span.function().atAll(FRESH, 20), within(0.02));

    for (String early : List.of(" max-iter=5", " tol=0.3")) {
      Solution rough = solve(problem(toy, options + early), kernel, Solver.ITERATIVE, lambda);
      assertThat(rough.objective() - span.objective())
          .isLessThanOrEqualTo(rough.gap() * rough.objective());
    }
  }

  @Test
  void newtonStepsValidateAsTheSpanOfEveryRowDoes() {
    Problem problem = problem(labelled(2), "folds=2");
    double[] lambdas = {1e-3, 1e-4};
    try (KernelSolver span = open(problem, "learned", Solver.SPAN);
        KernelSolver newton = open(problem, "learned", Solver.ITERATIVE)) {
      List<Scores> expected = span.validate(lambdas);
      List<Scores> found = newton.validate(lambdas);
      for (int i = 0; i < lambdas.length; i++) {
        assertThat(found.get(i).meanLoss())
            .isCloseTo(expected.get(i).meanLoss(), withinPercentage(1));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-60, 1e60})
  void labelsInAnyUnitsTakeTheSamePasses(double unit) {
    Toy toy = Toy.regression(POINTS, 4, 2);
    Problem plain = problem(toy, "");
    Problem scaled = problem(toy.withY(i -> new double[] {unit * toy.y()[i][0]}), "");
    double objective = solve(plain, "learned", Solver.ITERATIVE, 1e-5).objective();
    assertThat(solve(scaled, "learned", Solver.ITERATIVE, 1e-5).objective())
        .isCloseTo(unit * unit * objective, withinPercentage(1e-2));
    assertThat(scaled.effort().passes()).isEqualTo(plain.effort().passes());
  }

  @Test
  void aDeadlineLeavesAProvedGap() {
    Problem problem = problem(awkward(), "tol=1e-12");
    int before = problem.effort().passes();
    Schedule time = schedule(8, () -> problem.effort().passes() - before);
    try (KernelSolver solver = open(problem, "learned", Solver.ITERATIVE, time)) {
      Solution found = solver.solve(1e-5, Folds.NONE);
      assertThat(time.wasCutShort()).isTrue();
      assertThat(time.now()).isLessThanOrEqualTo(8);
      assertThat(found.precision()).isEqualTo(Precision.DOUBLE);
      assertThat(found.gap()).isBetween(1e-12, 0.5);
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 15", "loss=huber huber-corner=0.1 approximation=exact, 50"})
  void aTableTooLargeForCholeskyIsFittedOnEveryRow(String options, int passes) {
    Summary summary =
        Fits.kernel(Toy.regression(5200, 3, 3), "kernel=laplace bandwidth=2 lambda=1e-5 " + options)
            .summary();
    assertThat(summary.details())
        .containsEntry("approximation", "exact")
        .containsEntry("gapOver", "all functions")
        .containsEntry("size", 5200L);
    assertThat(summary.converged()).isTrue();
    assertThat(summary.passes()).isLessThan(passes);
  }

  @Test
  @Tag("cluster")
  @Timeout(600)
  void losingAnExecutorChangesNothing() {
    Toy toy = Toy.regression(6200, 3, 3);
    KernelMethod method = new KernelMethod();
    Settings settings = Fits.settings(method, "kernel=laplace bandwidth=2 lambda=1e-5 tol=1e-10");
    List<String> killed = new ArrayList<>();
    Fitted troubled =
        method.fit(
            toy.table(500, TestCluster::rows),
            settings,
            (stage, detail, done) -> {
              if (detail.startsWith("pass 2,") && killed.isEmpty()) {
                killed.add(TestCluster.killAnExecutor());
              }
            });
    assertThat(killed).hasSize(1);
    TestCluster.awaitReplacementOf(killed.get(0));
    Fitted local = method.fit(toy.table(), settings, (stage, detail, done) -> {});
    assertThat(troubled.summary().converged()).isTrue();
    double[][] fresh = Toy.points(50, 3, 9);
    assertThat(Fits.predict(troubled, fresh))
        .containsExactly(Fits.predict(local, fresh), within(1e-5));
  }

  /** Each band of the float tiles is wider than one tile, and no size divides another. */
  @ParameterizedTest
  @EnumSource(Precision.class)
  void piecesOfTheProductAddUpToIt(Precision precision) {
    int size = 2203;
    SplittableRandom random = new SplittableRandom(4);
    double[] x = random.doubles(2L * size, -1, 1).toArray();
    double[] vectors = random.doubles(2L * size, -1, 1).toArray();
    Sections sections = KernelSpec.learned(0.5).sections(x, 2);
    Tasks tasks = Tasks.local();
    GramProduct work =
        new GramProduct(tasks.share(sections), size, 2, precision, tasks.share(vectors), 2);
    double[][] sums = tasks.run(SerializationUtils.roundtrip(work));
    for (int i = 0; i < size; i += 3) {
      double[] band = sums[i < size / 2 ? 0 : 1];
      assertThat(band[band.length / 2 + (i < size / 2 ? i : i - size / 2)])
          .isCloseTo(
              Vectors.dot(sections.at(Vectors.row(x, i, 2)), 0, vectors, size, size),
              within(precision == Precision.FLOAT ? 5e-5 : 1e-12));
    }
  }

  @ParameterizedTest
  @EnumSource(Precision.class)
  void neighboursAreTheNearestEarlierPoints(Precision precision) {
    int size = 1100;
    double[] x = new SplittableRandom(4).doubles(2L * size, -1, 1).toArray();
    Tasks tasks = Tasks.local();
    Sections sections = KernelSpec.parse("laplace:bandwidth=1").sections(x, 2);
    int[] found =
        Arrays.stream(tasks.run(new NeighbourSearch(tasks.share(sections), size, 3, 5, precision)))
            .flatMapToInt(Arrays::stream)
            .toArray();
    for (int point : new int[] {0, 3, 635, 636, 1024, 1099}) {
      IntStream nearest =
          IntStream.range(0, point)
              .boxed()
              .sorted(
                  Comparator.comparingDouble(
                      j -> Vectors.squaredDistance(x, 2 * point, x, 2 * j, 2)))
              .mapToInt(j -> j);
      assertThat(Arrays.copyOfRange(found, 5 * point, 5 * point + 5))
          .containsExactly(
              IntStream.concat(nearest, IntStream.generate(() -> Neighbours.NONE))
                  .limit(5)
                  .toArray());
    }
  }
}

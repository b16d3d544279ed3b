package representer.solver.lasso;

import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.data.Block;
import representer.data.BlockMap;
import representer.data.Folds;
import representer.data.Limits;
import representer.data.LocalRows;
import representer.data.Moments;
import representer.data.Rows;
import representer.data.Scaling;
import representer.data.Targets;
import representer.linalg.Vectors;
import representer.solver.FitOptions;
import representer.solver.Plan;
import representer.solver.Problem;
import representer.solver.tuning.Baseline;
import representer.space.HuberLoss;
import representer.space.Loss;
import representer.space.SquaredLoss;
import representer.space.dictionary.Dictionaries;
import representer.space.dictionary.Domain;
import representer.space.dictionary.Union;

/**
 * What all the lassos of one fit share: the rows as they see them, the dictionary and the sizes.
 */
final class Setup {
  /** A table within these limits is brought to the driver, and its scans are cut by atoms. */
  private static final int FEW_ROWS = 1 << 15;

  private static final int FEW_CELLS = 1 << 22;

  /**
   * A scan of the features themselves costs less than a job, so more of their cells are brought,
   */
  private static final int FEW_LINEAR_CELLS = 1 << 24;

  /** if the driver has room for so many copies, as they arrive in serialized form. */
  private static final int COPIES = 8;

  /** The points from which a dictionary takes knots and centres. */
  private static final int MOST_POINTS = 4096;

  private static final int POINT_CELLS = 1 << 18;

  /** The points on which atoms are compared. */
  private static final int COMPARED_POINTS = 256;

  /** Copies of the Gram matrix at the peak: itself, one it grows into, and two factors. */
  private static final int GRAMS = 4;

  private static final int LEAST_LAMBDAS = 8;
  private static final int LEAST_ATOMS = 64;

  private final Problem problem;
  private final boolean few;
  private final Rows rows;
  private final Loss loss;
  private final double[] shift;
  private final Union dictionary;
  private final Baseline baseline;
  private final @Nullable Block compared;

  Setup(Problem problem) {
    this.problem = problem;
    int outputs = problem.loss().outputs();
    few =
        !problem.isSparse()
            && rowCount() <= FEW_ROWS
            && rowCount() * (problem.width() + Math.max(outputs, PathSolver.MOST_COLUMNS))
                <= fewCells(problem);
    shift = shift(problem);
    loss =
        problem.loss() instanceof HuberLoss huber
            ? new HuberLoss(
                huber.corners(), Vectors.plus(huber.centres(), -1, shift), huber.clips())
            : problem.loss();
    Rows shifted =
        problem.table().columns().isClassification()
            ? problem.rows()
            : problem.rows().map(new LabelShift(shift));
    rows = few ? problem.effort().counting(Gathering.all(shifted, Gathering.MOST_CELLS)) : shifted;
    int width = problem.width();
    double[] points =
        problem.isSparse()
            ? new double[0]
            : problem
                .sampler()
                .draw(
                    rows,
                    Math.min(MOST_POINTS, Math.max(COMPARED_POINTS, POINT_CELLS / width)),
                    Targets.none())
                .distinctX();
    dictionary = Dictionaries.join(LassoOptions.dictionaries(problem.settings()), domain(points));
    baseline = Baseline.of(rows, loss, problem.scheme());
    int count = Math.min(COMPARED_POINTS, points.length / width);
    compared =
        dictionary.isLocal()
            ? null
            : new Block(
                Arrays.copyOf(points, count * width),
                new double[count],
                DoubleStream.generate(() -> 1).limit(count).toArray(),
                new int[count]);
  }

  private static long fewCells(Problem problem) {
    long room = Math.min(FEW_LINEAR_CELLS, Plan.driverBudget() / COPIES / Double.BYTES);
    return LassoOptions.isLinear(problem.settings()) ? Math.max(FEW_CELLS, room) : FEW_CELLS;
  }

  /** Labels are centred, so that a large mean costs the gap no digits. */
  private static double[] shift(Problem problem) {
    if (!problem.hasIntercept() || problem.table().columns().isClassification()) {
      return new double[problem.loss().outputs()];
    }
    return problem.loss() instanceof HuberLoss huber
        ? huber.centres()
        : IntStream.range(0, problem.loss().outputs())
            .mapToDouble(problem.census().labels()::mean)
            .toArray();
  }

  private Domain domain(double[] points) {
    Moments moments = problem.census().features();
    Scaling scaling = problem.scaling();
    double[] deviations = new double[problem.width()];
    Arrays.setAll(deviations, j -> moments.deviation(scaling.columns()[j]) / scaling.spreads()[j]);
    return new Domain(
        scaled(moments::mean),
        deviations,
        scaled(moments::min),
        scaled(moments::max),
        points,
        problem.settings().get(LassoOptions.SIZE),
        problem.settings().get(FitOptions.SEED),
        problem.settings());
  }

  private double[] scaled(IntToDoubleFunction ofColumn) {
    return problem
        .scaling()
        .apply(IntStream.range(0, problem.scaling().width()).mapToDouble(ofColumn).toArray());
  }

  /** Returns the lasso on the rows outside a fold, or on all. */
  Lasso lasso(int heldOut, double tolerance, BooleanSupplier outOfTime) {
    double weight = baseline.weight(heldOut);
    return new Lasso(
        rows,
        new Training(loss, dictionary, heldOut, weight),
        problem.settings().get(LassoOptions.L1_RATIO),
        problem.hasIntercept(),
        problem.hasIntercept() ? labelReach() : 0,
        tolerance,
        problem.settings().get(FitOptions.MAX_ITER),
        outOfTime);
  }

  private double labelReach() {
    return problem.table().columns().isClassification()
        ? loss.interceptReach(new double[loss.outputs()], new double[1], 0)
        : IntStream.range(0, shift.length)
            .mapToDouble(c -> problem.census().labels().reach(c, shift[c]))
            .max()
            .orElseThrow();
  }

  /** Returns least squares on a few points, or null if atoms need not be compared. */
  @Nullable Lasso onSample(Lasso lasso) {
    return compared == null
        ? null
        : new Lasso(
            new LocalRows(List.of(compared)),
            new Training(SquaredLoss.of(1), dictionary, Folds.NONE, compared.rows()),
            1,
            lasso.hasIntercept(),
            0,
            0,
            0,
            () -> false);
  }

  /** Returns about the best solution without atoms. */
  Solution constant() {
    return Solution.constant(
        problem.hasIntercept() ? baseline.constant() : new double[loss.outputs()]);
  }

  /** Returns a solution's intercept for the labels as the user has them. */
  double[] intercept(Solution solution) {
    return Vectors.plus(solution.intercept(), 1, shift);
  }

  Union dictionary() {
    return dictionary;
  }

  Baseline baseline() {
    return baseline;
  }

  boolean hasFewRows() {
    return few;
  }

  long rowCount() {
    return problem.census().rows();
  }

  /** Returns about how many numbers describe an atom. */
  int atomCells() {
    return IntStream.range(0, dictionary.parts().size())
        .map(part -> dictionary.atom(dictionary.start(part)).parameters().length)
        .max()
        .orElseThrow();
  }

  /** Returns the capacity of a working set. */
  int mostAtoms() {
    long onDriver = (long) Math.sqrt((double) Plan.driverBudget() / GRAMS / Double.BYTES);
    long inTask = rows.taskMemory() / taskBytesAnAtom();
    return (int) Math.max(LEAST_ATOMS, Math.min(Limits.WORKING_ATOMS, Math.min(onDriver, inTask)));
  }

  /** A Gram pass holds an atom's parameters in three designs, twice each, and a row of a tile. */
  long taskBytesAnAtom() {
    return Double.BYTES * (6L * atomCells() + 512);
  }

  /** A local dictionary's scan is cheap but for its result, which should come in few batches. */
  int lambdasInAScan() {
    long columns =
        dictionary.isLocal()
            ? Math.max(LEAST_LAMBDAS, Scanner.BATCH_CELLS / dictionary.size())
            : PathSolver.MOST_COLUMNS;
    return (int) Math.max(1, Math.min(PathSolver.MOST_COLUMNS, columns) / loss.outputs());
  }

  long driverBytes() {
    long atoms = Math.min(mostAtoms(), dictionary.size());
    return Double.BYTES
        * (GRAMS * atoms * atoms
            + (few
                ? rowCount() * (problem.width() + PathSolver.MOST_COLUMNS)
                : Math.min(Scanner.BATCH_CELLS, dictionary.size() * PathSolver.MOST_COLUMNS)));
  }

  void countScan(long atoms, int columns) {
    problem
        .effort()
        .addFlops(dictionary.isLocal() ? 0 : 2.0 * rowCount() * atoms * (atomCells() + columns));
  }

  private record LabelShift(double[] shift) implements BlockMap {
    @Override
    public Block apply(Block block) {
      double[] y = block.y().clone();
      for (int i = 0; i < y.length; i++) {
        y[i] -= shift[i % shift.length];
      }
      return block.withY(y);
    }
  }
}

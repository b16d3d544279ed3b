package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.checkpoint.Checkpoint;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSolver;
import representer.fit.tuning.Predictor;
import representer.linalg.Parallel;
import representer.method.sparse.path.PathGrid;
import representer.method.sparse.path.PathOptions;
import representer.rows.sample.Folds;

/** Solves falling lambdas, each from a warm start, in batches that can share their scans. */
final class LassoPath implements PathSolver<LassoSolution> {

  /** A draft solves only so many outputs of a batch, which finds most of its atoms cheaply. */
  private static final int DRAFT_COLUMNS = 8;

  /** A correlation below this share of the most that it could be may be rounding alone. */
  private static final double LEAST_LEVEL = 1e-11;

  /**
   * A fold's gap may be this many times the fit's own, up to a limit: no error moves noticeably.
   */
  private static final double LOOSER = 100;

  private static final double LOOSEST = 0.01;

  /** An open-ended path is validated up to two decades down at first, and then half a decade on. */
  private static final int FIRST_BATCH = 2 * LassoOptions.A_DECADE + 1;

  private static final int SHORT_BATCH = LassoOptions.A_DECADE + 1;
  private static final int FEW_EXAMPLES = 100;
  private static final int LATER_BATCH = LassoOptions.A_DECADE / 2;

  /** A solve on the working set may take this many times as long as the last, on fewer atoms. */
  private static final double SLOWING = 2;

  /** Fixed, so that a path has the same bits on any number of cores. */
  private static final int COLUMN_SOLVERS = 2;

  private final Problem problem;
  private final LassoSetup setup;
  private final AtomScanner scanner;
  private final Schedule schedule;
  private final Checkpoint checkpoint;
  private final int mostLambdas;
  private Shortlist latest = Shortlist.NONE;
  private boolean overflowed;
  private final AtomicInteger columnScans = new AtomicInteger();

  /** Lambdas solved together; they are {@code full} if one alone filled the working set. */
  private record Batch(List<PathPoint<LassoSolution>> points, boolean full) {}

  /** The solutions so far of a batch's lambdas, or of some that are spread evenly over them. */
  private record Drafts(List<LassoSolution> solutions) {}

  LassoPath(Problem problem, LassoSetup setup, AtomScanner scanner, Schedule schedule) {
    this.problem = problem;
    this.setup = setup;
    this.scanner = scanner;
    this.schedule = schedule;
    mostLambdas = setup.sizes().lambdasInABatch();
    checkpoint = problem.checkpoint().unless(schedule::wasCutShort);
  }

  @Override
  public LassoSolution start() {
    return setup.constant();
  }

  @Override
  public Predictor predictor(List<LassoSolution> solutions) {
    return SolutionStack.of(setup.dictionary(), solutions);
  }

  /** Returns how many lambdas to validate together, after so many have been. */
  int batchSize(int solved) {
    if (!PathGrid.isOpenEnded(problem.settings())) {
      return Integer.MAX_VALUE;
    }
    return solved > 0 || setup.columns() != null
        ? LATER_BATCH
        : Math.max(LATER_BATCH, Math.min(overfitsSoon() ? SHORT_BATCH : FIRST_BATCH, mostLambdas));
  }

  /** A class of few examples, and fewer than there are atoms, is soon learned by heart. */
  private boolean overfitsSoon() {
    return problem.table().columns().isClassification()
        && problem.sampler().rarestClassPoints()
            < Math.min(FEW_EXAMPLES, setup.dictionary().size());
  }

  /** On all rows it serves {@link LossLimit}, which needs the loss closer than the gap gives it. */
  @Override
  public List<PathPoint<LassoSolution>> solve(double[] lambdas, int fold, LassoSolution warm) {
    double asked = problem.tolerance();
    LassoProblem lasso =
        fold == Folds.NONE
            ? setup.lasso(
                fold, Math.min(asked, Math.max(1e-11, asked / 1000)), schedule::isPastLimit)
            : setup.lasso(
                fold,
                Math.max(asked, Math.min(LOOSEST, LOOSER * asked)),
                () -> schedule.isOutOfTime(0));
    return solve(lasso, lambdas, List.of(warm));
  }

  int fullScans() {
    return scanner.fullScans() + columnScans.get();
  }

  /** Says whether a path has needed more atoms than a working set can hold. */
  boolean hasOverflowed() {
    return overflowed;
  }

  /** Returns the least lambda at which no atom is used, and the solution there. */
  PathPoint<LassoSolution> allZero(LassoProblem lasso) {
    return checkpoint
        .at("all-zero level")
        .finish(Batch.class, () -> new Batch(List.of(level(lasso)), /* full= */ false))
        .points()
        .get(0);
  }

  /** Returns the first lambda of a ridge's path. */
  double ridgeTop(LassoProblem lasso) {
    return checkpoint
        .at("top")
        .finish(Top.class, () -> new Top(new RidgeSolver(setup, lasso).top()))
        .lambda();
  }

  private record Top(double lambda) {}

  private PathPoint<LassoSolution> level(LassoProblem lasso) {
    Subproblem subproblem = new Subproblem(lasso, Subproblem.ALL_ZERO, setup.constant());
    subproblem.target = Math.min(lasso.tolerance(), 1e-10);
    AtomScanner.ScanResult highest = highest(lasso, subproblem);
    double noise =
        LEAST_LEVEL
            * lasso.dictionary().reach()
            * Math.sqrt(subproblem.evaluation().squaredGradient());
    // A scan that the time limit ended knows only the best of the atoms that it reached.
    boolean isExact = Double.isFinite(highest.top());
    double level =
        PathGrid.top(
            Math.max(noise, isExact ? highest.top() : highest.topAtoms().top()) / lasso.l1Ratio());
    return new PathPoint<>(
        level,
        subproblem.solution(),
        subproblem.evaluation().loss(),
        0,
        isExact ? subproblem.certificate().gap(0) : 1,
        /* rounds= */ 0);
  }

  /** Fits the intercept, and finds the highest score there. */
  private AtomScanner.ScanResult highest(LassoProblem lasso, Subproblem subproblem) {
    SparseColumns columns = setup.columns();
    if (columns != null) {
      ColumnSolver solver = new ColumnSolver(columns, lasso, setup.constant(), problem.effort());
      solver.solve(subproblem, subproblem.target);
      columnScans.addAndGet(solver.scans());
      return new AtomScanner.ScanResult(new TopAtoms(0, 0), solver.highest());
    }
    new LassoWorkingSet(lasso, new long[0], setup.sizes().hasDenseColumns())
        .solve(List.of(subproblem));
    // A search for a loss takes the level as proved, whereas a path proves its first lambda anew.
    boolean screens =
        setup.sizes().screens() && problem.settings().find(PathOptions.MAX_LOSS).isEmpty();
    return (screens
            ? scanner.screenedHighest(lasso, subproblem)
            : Optional.<AtomScanner.ScanResult>empty())
        .orElseGet(() -> scanner.highest(lasso, subproblem));
  }

  /**
   * Returns a point for each lambda, or fewer if the atoms grow too many or the time runs out.
   *
   * @param starts a solution to start from for each lambda, or for the first few
   */
  List<PathPoint<LassoSolution>> solve(
      LassoProblem lasso, double[] lambdas, List<LassoSolution> starts) {
    List<PathPoint<LassoSolution>> points = new ArrayList<>();
    int most = mostLambdas;
    boolean full;
    do {
      int first = points.size();
      int left = lambdas.length - first;
      int end = first + left / ((left + most - 1) / most);
      LassoSolution before =
          first == 0
              ? starts.get(Math.min(starts.size(), lambdas.length) - 1)
              : points.get(first - 1).function();
      List<Subproblem> subproblems =
          IntStream.range(first, end)
              .mapToObj(
                  k ->
                      new Subproblem(lasso, lambdas[k], k < starts.size() ? starts.get(k) : before))
              .toList();
      Checkpoint step =
          checkpoint.at(
              "without fold",
              lasso.risk().heldOut(),
              lasso.tolerance(),
              lambdas[first],
              lambdas[end - 1]);
      Batch batch =
          step.finish(
              Batch.class,
              () -> solveBatch(lasso, subproblems, end <= starts.size(), step),
              done -> !done.full());
      full = batch.full();
      points.addAll(batch.points());
      most = points.size() < end ? points.size() - first : most;
    } while (points.size() < lambdas.length && !full && !lasso.outOfTime().getAsBoolean());
    overflowed |= full;
    return points;
  }

  private Batch solveBatch(
      LassoProblem lasso, List<Subproblem> subproblems, boolean warm, Checkpoint step) {
    if (lasso.l1Ratio() == 0) {
      return new Batch(new RidgeSolver(setup, lasso).solve(subproblems), /* full= */ false);
    }
    SparseColumns columns = setup.columns();
    if (columns != null) {
      return new Batch(byColumns(columns, lasso, subproblems), /* full= */ false);
    }
    Shortlist shortlist = setup.sizes().firstShortlist();
    Optional<Drafts> earlier = step.resume(Drafts.class);
    int size = subproblems.size();
    int count = DRAFT_COLUMNS / lasso.outputs();
    if (earlier.isPresent()) {
      subproblems = from(lasso, subproblems, earlier.get());
    } else if (warm && size > 1) {
      shortlist = shortlist.with(latest);
    } else if (count > 0 && size >= 2 * count && !shortlist.isEmpty()) {
      // Drafts some of the lambdas through one full scan, and starts each from the nearest.
      List<Subproblem> drafts =
          IntStream.rangeClosed(1, count)
              .map(k -> size * k / count - 1)
              .mapToObj(subproblems::get)
              .toList();
      run(lasso, drafts, shortlist, 1, step);
      subproblems = from(lasso, subproblems, drafts(drafts));
      shortlist = shortlist.with(latest);
    }
    return run(lasso, subproblems, shortlist, Integer.MAX_VALUE, step);
  }

  /** Solvers take the lambdas in turn, side by side, each from its own last solution. */
  private List<PathPoint<LassoSolution>> byColumns(
      SparseColumns columns, LassoProblem lasso, List<Subproblem> subproblems) {
    int size = subproblems.size();
    SortedMap<Integer, PathPoint<LassoSolution>> points = new ConcurrentSkipListMap<>();
    Thread caller = Thread.currentThread();
    Parallel.forEach(
        Math.min(COLUMN_SOLVERS, size),
        first -> {
          ColumnSolver solver =
              new ColumnSolver(columns, lasso, subproblems.get(first).solution(), problem.effort());
          for (int k = first; k < size; k += COLUMN_SOLVERS) {
            points.put(k, solver.solve(subproblems.get(k), lasso.tolerance()));
            if (Thread.currentThread().equals(caller)) {
              schedule.report("%s of %s lambdas solved".formatted(k + 1, size));
            }
          }
          columnScans.addAndGet(solver.scans());
        });
    return List.copyOf(points.values());
  }

  /** Wraps the solver's rounds in the fit's progress, checkpoint and limits. */
  private Batch run(
      LassoProblem lasso,
      List<Subproblem> subproblems,
      Shortlist shortlist,
      int mostFullScans,
      Checkpoint step) {
    WorkingSetSolver solver = new WorkingSetSolver(setup, scanner, lasso, subproblems, shortlist);
    boolean isWarm = subproblems.stream().anyMatch(each -> each.solution().size() > 0);
    double[] began = {schedule.now() - scanner.seconds()};
    boolean hadRoom =
        solver.solve(
            mostFullScans,
            round -> {
              schedule.report(solver.status());
              step.offer(() -> drafts(subproblems));
              // Scans watch the time themselves, and a solve cannot.
              double solving = schedule.now() - scanner.seconds() - began[0];
              began[0] += solving;
              return (round > 0 && round >= lasso.mostIterations())
                  || ((round > 0 || isWarm) && lacksTime(lasso, SLOWING * solving));
            });
    latest = solver.seen();
    return new Batch(solver.points(), !hadRoom);
  }

  private boolean lacksTime(LassoProblem lasso, double seconds) {
    return lasso.outOfTime().getAsBoolean()
        || (schedule.now() + seconds > problem.timeLimit() && schedule.isOutOfTime(seconds));
  }

  private static Drafts drafts(List<Subproblem> subproblems) {
    return new Drafts(subproblems.stream().map(Subproblem::solution).toList());
  }

  private static List<Subproblem> from(
      LassoProblem lasso, List<Subproblem> subproblems, Drafts drafts) {
    int size = subproblems.size();
    List<LassoSolution> starts = drafts.solutions();
    return IntStream.range(0, size)
        .mapToObj(
            k ->
                new Subproblem(
                    lasso, subproblems.get(k).lambda, starts.get(k * starts.size() / size)))
        .toList();
  }
}

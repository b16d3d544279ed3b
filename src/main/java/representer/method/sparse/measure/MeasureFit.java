package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Schedule;
import representer.fit.checkpoint.Checkpoint;
import representer.fit.tuning.CrossValidation;
import representer.fit.tuning.EarlyStopping;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.LossLimit;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSearch;
import representer.fit.tuning.Trace;
import representer.method.sparse.path.PathGrid;
import representer.method.sparse.path.PathOptions;
import representer.options.Settings;
import representer.rows.sample.Folds;
import representer.rows.sample.Sampler;
import representer.space.Units;

/** One fit, from the all-zero level to the chosen lambda. */
final class MeasureFit {

  /** A local search does not place the loss more finely than this share. */
  private static final double LOCAL_TOLERANCE = 0.01;

  /** The most atoms that the folds together offer to the fit on all rows. */
  private static final int MOST_OFFERED = 600;

  private final Problem problem;
  private final Settings settings;
  private final MeasureSizes sizes;
  private final Schedule schedule;
  private final MeasureSetup setup;
  private final SolveBudget budget;
  private final Checkpoint checkpoint;
  private final Trace trace = new Trace();

  private record Level(double value) {}

  MeasureFit(MeasureSizes sizes, DoubleSupplier clock, Progress progress) {
    this.sizes = sizes;
    problem = sizes.problem();
    settings = problem.settings();
    schedule = new Schedule(stages(problem), problem.timeLimit(), clock, progress);
    schedule.begin(PathOptions.LEVEL);
    setup = new MeasureSetup(sizes);
    budget = SolveBudget.full(setup);
    checkpoint = problem.checkpoint().unless(schedule::wasCutShort);
  }

  static List<Schedule.Stage> stages(Problem problem) {
    double path =
        1
            + 3e-4 * Math.min(problem.statistics().rows(), Sampler.CAPACITY)
            + 3e-5 * problem.statistics().rows() / problem.resources().parallelism();
    double validation =
        PathOptions.validates(problem) ? path * (1 + problem.scheme().folds() / 2.0) : 0;
    return PathOptions.stages(problem, path / 10, validation, path);
  }

  Outcome run() {
    SampleSchedule samples = setup.samples(Folds.NONE);
    NullModel empty = NullModel.of(setup, samples, schedule::isPastLimit);
    AtomicMeasure start = empty.evaluation().function();
    // Checkpoint keys hold lambdas, and another cluster may round this level differently.
    double top =
        checkpoint
            .at("level")
            .finish(Level.class, () -> new Level(PathGrid.top(empty.level())))
            .value();
    MeasureReport report = new MeasureReport(problem, setup, trace, top);
    if (empty.isPerfect()) {
      return report.perfect(empty.evaluation());
    }
    PathFollower all =
        new PathFollower(setup, samples, budget, checkpoint, this::wouldPassLimit, this::record)
            .from(start);
    int count = PathOptions.validates(problem) ? problem.scheme().folds() : 0;
    List<PathFollower> folds = IntStream.range(0, count).mapToObj(this::withoutFold).toList();
    MeasurePath solver =
        new MeasurePath(setup, sizes.hasRoomForFolds(), all, folds, /* stage= */ 0);
    Optional<Double> limit = settings.find(PathOptions.MAX_LOSS);
    if (limit.isPresent()) {
      schedule.begin(PathOptions.PATH);
      boolean needsNoAtom = empty.evaluation().loss() <= limit.get();
      return toLossLimit(
          solver,
          needsNoAtom
              ? all.finish(top)
              : all.assess(
                      List.of(start.toPoint(top, empty.evaluation().loss(), 0, /* rounds= */ 0)))
                  .get(0),
          limit.get(),
          report);
    }
    double[] lambdas =
        setup.isTextbook()
            ? new double[] {settings.get(FitOptions.LAMBDA)}
            : PathGrid.of(top, settings, MeasureOptions.A_DECADE);
    return PathOptions.choosesByValidation(settings)
        ? toBest(solver, lambdas, report)
        : toLast(solver, lambdas, report);
  }

  private Outcome toLossLimit(
      MeasurePath solver, PathPoint<AtomicMeasure> top, double limit, MeasureReport report) {
    double tolerance = Math.max(budget.tolerance(), setup.oracle().isExact() ? 0 : LOCAL_TOLERANCE);
    List<PathPoint<AtomicMeasure>> path =
        new LossLimit<>(solver, limit, tolerance, MeasureFit::outOfReach, schedule::isPastLimit)
            .path(top);
    List<HeldOutLoss> results =
        validate(
            solver,
            solver.crossValidation(),
            path.stream().mapToDouble(PathPoint::lambda).toArray());
    return report.outcome(path, results, path.size() - 1, ending(solver, /* stopsEarly= */ false));
  }

  private static BadInputException outOfReach(double least) {
    return BadInputException.of(
        "these atoms get the loss no lower than about %s: raise --max-loss or --max-atoms",
        Units.text(least));
  }

  private Outcome toLast(MeasurePath solver, double[] lambdas, MeasureReport report) {
    List<HeldOutLoss> results = validate(solver, solver.crossValidation(), lambdas);
    schedule.begin(PathOptions.PATH);
    List<PathPoint<AtomicMeasure>> path = new ArrayList<>();
    if (lambdas.length > 1 && !schedule.isPastLimit()) {
      path.addAll(solver.all().steps(Arrays.copyOf(lambdas, lambdas.length - 1)));
    }
    boolean whole = path.size() + 1 == lambdas.length;
    path.add(solver.all().finish(lambdas[lambdas.length - 1]));
    return report.outcome(
        path,
        whole ? results : List.of(),
        path.size() - 1,
        ending(solver, /* stopsEarly= */ false));
  }

  private Outcome toBest(MeasurePath solver, double[] lambdas, MeasureReport report) {
    CrossValidation<AtomicMeasure> folds = solver.crossValidation();
    List<HeldOutLoss> results = new ArrayList<>(validate(solver, folds, lambdas));
    PathFollower all = solver.all();
    int chosen = PathOptions.choose(settings, results);
    int length =
        PathGrid.isOpenEnded(settings) ? HeldOutLoss.choose(results, false) + 1 : results.size();
    double lambda = lambdas[chosen];
    List<AtomicMeasure> drafts = folds.solutions(lambda).stream().map(PathPoint::function).toList();
    // On executors, rounds that only add noise would cost more than the whole fit.
    Growth growth =
        setup.oracle().isExact() || !sizes.isLocal()
            ? new Growth(drafts, results.get(chosen), /* stopsEarly= */ !setup.oracle().isExact())
            : Growth.validate(solver, lambda, drafts, results.get(chosen), this::isValidationLate);
    results.set(chosen, growth.heldOut());
    schedule.begin(PathOptions.PATH);
    List<PathPoint<AtomicMeasure>> path =
        new ArrayList<>(
            all.assess(
                IntStream.range(0, length)
                    .filter(k -> k != chosen)
                    .mapToObj(k -> folds.solutions(lambdas[k]).get(0))
                    .toList()));
    path.add(
        chosen,
        all.finishValidated(withAllFoldsAtoms(growth.measures()), lambda, growth.stopsEarly()));
    return report.outcome(path, results, chosen, ending(solver, growth.stopsEarly()));
  }

  private MeasureReport.Ending ending(MeasurePath solver, boolean stopsEarly) {
    return new MeasureReport.Ending(
        schedule.wasCutShort(), stopsEarly, solver.all().searchStarts());
  }

  /** Returns the first fold's draft, with the other folds' atoms at no mass. */
  private static AtomicMeasure withAllFoldsAtoms(List<AtomicMeasure> drafts) {
    AtomicMeasure first = drafts.get(0);
    return first.plus(
        drafts.stream()
            .skip(1)
            .flatMap(each -> each.positions().stream())
            .filter(
                position ->
                    first.positions().stream().noneMatch(own -> Arrays.equals(own, position)))
            .limit(Math.max(0, MOST_OFFERED - first.size()))
            .toList());
  }

  /** Returns the results at the lambdas that validation reached: none if this fit has none. */
  private List<HeldOutLoss> validate(
      MeasurePath solver, CrossValidation<AtomicMeasure> folds, double[] lambdas) {
    PathSearch search =
        new PathSearch(folds, this::isValidationLate, trial -> announce(trial, folds));
    if (PathOptions.validates(problem)) {
      schedule.begin(PathOptions.VALIDATE);
      EarlyStopping rule = PathGrid.stopping(settings, MeasureOptions.A_DECADE);
      search.descend(lambdas, rule.forDrafts(solver::growSamples), solved -> 1);
    }
    return search.results();
  }

  private PathFollower withoutFold(int fold) {
    return new PathFollower(
        setup,
        setup.samples(fold),
        budget,
        checkpoint,
        this::wouldDelayValidation,
        (rowSet, point) -> {});
  }

  private void announce(PathSearch.Trial trial, CrossValidation<AtomicMeasure> folds) {
    schedule.report(
        String.format(
            Locale.ROOT,
            "lambda %.3g: %d atoms, held-out loss %.5g",
            trial.lambda(),
            folds.solutions(trial.lambda()).get(0).function().size(),
            trial.loss()));
  }

  private boolean wouldPassLimit(double seconds) {
    return schedule.now() + seconds > problem.timeLimit() && schedule.isOutOfTime(seconds);
  }

  private boolean isValidationLate() {
    return wouldDelayValidation(0);
  }

  /** The folds ask from their own threads. */
  private synchronized boolean wouldDelayValidation(double seconds) {
    return schedule.isOutOfTime(seconds);
  }

  private void record(RowSet rowSet, PathPoint<AtomicMeasure> point) {
    boolean all =
        rowSet.size() == problem.statistics().rows() && rowSet.isLocal() == sizes.isLocal();
    if (all) {
      trace.add(schedule.now(), /* epoch= */ null, point, point.function().size());
    }
    schedule.report(
        String.format(
            Locale.ROOT,
            "lambda %.3g on %d rows: %d atoms, objective %.7g, gap %.2g",
            point.lambda(),
            rowSet.size(),
            point.function().size(),
            point.objective(),
            point.gap()));
  }
}

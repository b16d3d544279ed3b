package representer.method.sparse.lasso;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import representer.fit.FitOptions;
import representer.fit.Levels;
import representer.fit.Outcome;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Schedule;
import representer.fit.tuning.CrossValidation;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.LossLimit;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSearch;
import representer.linalg.Vectors;
import representer.method.sparse.path.PathGrid;
import representer.method.sparse.path.PathOptions;
import representer.options.Settings;
import representer.rows.sample.Folds;

/** One fit, from the all-zero level to the chosen lambda. */
final class LassoFit {

  /** Below this tolerance, float would blur the choice of atoms. */
  private static final double FLOAT_TOLERANCE = 1e-7;

  /** AIC chooses among three decades, by when the shrinkage is negligible. */
  private static final int AIC_DECADES = 3;

  /** A ridge on more atoms than this is solved, and saved, at the chosen lambda alone. */
  private static final int MOST_ON_A_RIDGE_PATH = 10_000;

  /** The scan for the all-zero level may always take this share of a time limit. */
  private static final double LEVEL_SHARE = 0.25;

  private final Problem problem;
  private final Settings settings;
  private final LassoSetup setup;
  private final LassoSizes sizes;

  LassoFit(Problem problem) {
    this.problem = problem;
    settings = problem.settings();
    setup = new LassoSetup(problem);
    sizes = setup.sizes();
  }

  /** A lone given lambda needs no grid, which saves a scan. */
  private boolean needsLevel() {
    return settings.find(FitOptions.LAMBDA).isEmpty()
        || settings.find(LassoOptions.PATH_LENGTH).orElse(LassoOptions.isRidge(settings) ? 1 : 0)
            != 1;
  }

  /** On a few levels, validation would keep no atom however much they differ. */
  private boolean choosesByAic() {
    return PathGrid.isOpenEnded(settings)
        && settings.find(PathOptions.SELECT).isEmpty()
        && (Levels.defeatFolds(problem) || (hasLoneExample() && !LassoOptions.isRidge(settings)));
  }

  /**
   * Says whether one of two classes has a single example, which no fold can both learn from and
   * score. Past one decade of lambda, a fit would only learn that row by heart.
   */
  private boolean hasLoneExample() {
    return !problem.scheme().given()
        && problem.table().columns().classes().size() == 2
        && problem.sampler().rarestClassPoints() == 1;
  }

  private boolean validates() {
    return PathOptions.validates(problem) && !choosesByAic();
  }

  /**
   * Returns Akaike's criterion, per row. For numbers, the noise's scale is fitted too. A ridge is
   * charged for all its atoms at every lambda.
   */
  private double aic(PathPoint<LassoSolution> point) {
    double misfit =
        problem.table().columns().isClassification()
            ? 2 * point.loss()
            : problem.loss().outputs() * Math.log(point.loss());
    return misfit
        + 2.0
            * point.function().atoms().length
            * problem.loss().outputs()
            / problem.statistics().rows();
  }

  private List<Schedule.Stage> stages() {
    // Seconds for a scan. Only the ratios matter, as the schedule learns the machine's speed.
    double size = (double) setup.dictionary().size();
    double scan =
        0.1
            + (setup.dictionary().isLocal()
                    ? 1e-5 * (sizes.rowCount() + size)
                    : 2e-9 * sizes.rowCount() * size)
                / problem.resources().parallelism();
    return PathOptions.stages(
        problem,
        needsLevel() ? scan / 2 : 0,
        validates() ? 5 * scan * problem.scheme().folds() : 0,
        4 * scan);
  }

  Plan describe(String method) {
    Map<String, Object> details = new LinkedHashMap<>(LassoReport.dictionary(settings, setup));
    details.put("split", sizes.hasFewRows() || setup.columns() != null ? "by atoms" : "by rows");
    details.put("maxAtoms", Math.min(sizes.mostAtoms(), setup.dictionary().size()));
    long cells =
        Math.min(
            AtomScanner.BATCH_CELLS + 2L * GramCache.MOST_IN_A_PASS,
            sizes.driverBytes() / Double.BYTES);
    return Plan.of(
        method,
        problem,
        details,
        validates() ? problem.scheme().name() : "none",
        stages().stream().map(Schedule.Stage::name).toList(),
        sizes.driverBytes(),
        setup.columns() != null
            ? 0
            : Double.BYTES * cells
                + sizes.taskBytesAnAtom() * Math.min(sizes.mostAtoms(), setup.dictionary().size()));
  }

  Outcome run(DoubleSupplier clock, Progress progress) {
    return new Run(new Schedule(stages(), problem.timeLimit(), clock, progress)).outcome();
  }

  /** The solvers of one fit, under its schedule. */
  private final class Run {
    private final Schedule schedule;
    private final AtomScanner scanner;
    private final LassoPath solver;
    private final LassoProblem lasso;
    private final CrossValidation<LassoSolution> folds;
    private final PathSearch search;

    Run(Schedule schedule) {
      this.schedule = schedule;
      scanner =
          new AtomScanner(
              sizes,
              settings.find(FitOptions.PRECISION).isEmpty()
                  && problem.tolerance() >= FLOAT_TOLERANCE);
      solver = new LassoPath(problem, setup, scanner, schedule);
      lasso = setup.lasso(Folds.NONE, problem.tolerance(), schedule::isPastLimit);
      folds =
          new CrossValidation<>(
              solver,
              setup.rows(),
              lasso.risk().loss(),
              problem.scheme().folds(),
              /* keepsFolds= */ false);
      search = new PathSearch(folds, () -> schedule.wasCutShort() || schedule.isOutOfTime(0));
    }

    Outcome outcome() {
      PathPoint<LassoSolution> top = null;
      LassoReport report;
      if (needsLevel() && LassoOptions.isRidge(settings)) {
        schedule.begin(PathOptions.LEVEL);
        report = down(solver.ridgeTop(lasso));
      } else if (needsLevel()) {
        schedule.begin(PathOptions.LEVEL);
        top = solver.allZero(setup.lasso(Folds.NONE, problem.tolerance(), this::isLevelLate));
        report = from(top);
      } else {
        report = along(new double[] {settings.get(FitOptions.LAMBDA)});
      }
      return report.outcome(
          top, solver.fullScans(), solver.hasOverflowed(), schedule.wasCutShort());
    }

    private boolean isLevelLate() {
      return schedule.now() > LEVEL_SHARE * problem.timeLimit() && schedule.isOutOfTime(0);
    }

    private LassoReport from(PathPoint<LassoSolution> top) {
      Optional<Double> limit = settings.find(PathOptions.MAX_LOSS);
      return limit.isPresent() ? toLossLimit(top, limit.get()) : down(top.lambda());
    }

    private LassoReport down(double top) {
      double[] lambdas = PathGrid.of(top, settings, LassoOptions.A_DECADE);
      int decades = hasLoneExample() ? 1 : AIC_DECADES;
      return choosesByAic()
          ? byAic(Arrays.copyOf(lambdas, decades * LassoOptions.A_DECADE + 1))
          : along(lambdas);
    }

    private LassoReport toLossLimit(PathPoint<LassoSolution> top, double limit) {
      schedule.begin(PathOptions.PATH);
      List<PathPoint<LassoSolution>> path =
          new LossLimit<>(
                  solver,
                  limit,
                  problem.tolerance(),
                  LassoMethod::outOfReach,
                  schedule::isPastLimit)
              .path(top);
      validate(path.stream().mapToDouble(PathPoint::lambda).toArray());
      return report(path, Integer.MAX_VALUE);
    }

    private LassoReport byAic(double[] lambdas) {
      schedule.begin(PathOptions.PATH);
      List<PathPoint<LassoSolution>> path = solver.solve(lasso, lambdas, List.of(setup.constant()));
      return report(
          path, Vectors.argMax(path.stream().mapToDouble(point -> -aic(point)).toArray()));
    }

    /** Validates the lambdas, and solves them on all rows from a fold's solutions. */
    private LassoReport along(double[] lambdas) {
      validate(lambdas);
      List<HeldOutLoss> results = search.results();
      int chosen =
          PathOptions.choosesByValidation(settings)
              ? PathOptions.choose(settings, results)
              : lambdas.length - 1;
      int length =
          PathGrid.isOpenEnded(settings) ? HeldOutLoss.choose(results, false) + 1 : lambdas.length;
      List<LassoSolution> starts =
          validates()
              ? search.trials().stream()
                  .map(trial -> folds.solutions(trial.lambda()).get(0).function())
                  .toList()
              : List.of(setup.constant());
      schedule.begin(PathOptions.PATH);
      if (LassoOptions.isRidge(settings) && setup.dictionary().size() > MOST_ON_A_RIDGE_PATH) {
        LassoSolution start = starts.get(Math.min(chosen, starts.size() - 1));
        return new LassoReport(
            problem,
            setup,
            solver.solve(lasso, new double[] {lambdas[chosen]}, List.of(start)),
            chosen < results.size() ? List.of(results.get(chosen)) : List.of(),
            0);
      }
      return report(solver.solve(lasso, Arrays.copyOf(lambdas, length), starts), chosen);
    }

    private void validate(double[] lambdas) {
      if (validates()) {
        schedule.begin(PathOptions.VALIDATE);
        search.descend(
            lambdas, PathGrid.stopping(settings, LassoOptions.A_DECADE), solver::batchSize);
      }
    }

    private LassoReport report(List<PathPoint<LassoSolution>> path, int chosen) {
      return new LassoReport(problem, setup, path, search.results(), chosen);
    }
  }
}

package representer.method.additive;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.fit.Levels;
import representer.fit.Outcome;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Schedule;
import representer.fit.tuning.CrossValidation;
import representer.fit.tuning.EarlyStopping;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSearch;
import representer.fit.tuning.Validator;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.method.additive.ProximalNewton.Ending;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.path.PathGrid;
import representer.method.sparse.path.PathOptions;
import representer.model.internal.AdditiveFunction;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.options.Settings;
import representer.rows.Resources;
import representer.rows.sample.Folds;
import representer.space.additive.Effect;

/** One fit, from the lines alone to the chosen lambda. */
final class AdditiveFit {
  private static final int A_DECADE = 5;

  /** Fine detail may enter long after the strongest effect, so the search waits this many steps. */
  private static final int PATIENCE = 4;

  /** With more knots than this in an output, two steps must gain this share of the loss. */
  private static final int MANY_KNOTS = 200;

  private static final double SMALL_GAIN = 0.01;

  /** With fewer distinct points than this for each level, folds hold out whole levels. */
  private static final double FEWEST_POINTS = 1.5;

  private final Problem problem;
  private final Settings settings;
  private final AdditiveSetup setup;
  private final Loss loss;

  /** A solution to start from at each lambda so far: of one fold, or of all rows. */
  private final NavigableMap<Double, Expansion> solved = new TreeMap<>();

  AdditiveFit(Problem problem) {
    this.problem = problem;
    settings = problem.settings();
    setup = new AdditiveSetup(problem);
    loss = setup.risk(Folds.NONE).loss();
  }

  /** Says whether held-out points would tell nothing, as the other points know nothing of them. */
  private boolean choosesByAic() {
    int levels = setup.entries().stream().mapToInt(Variables.Entry::levels).max().orElseThrow();
    return !problem.scheme().given()
        && (Levels.defeatFolds(problem)
            || problem.sampler().distinctPoints() < FEWEST_POINTS * levels);
  }

  private List<Schedule.Stage> stages() {
    // Seconds for a pass. Only the ratios matter, as the schedule learns the machine's speed.
    double cells = (double) loss.outputs() * problem.statistics().rows() * setup.entries().size();
    double pass = 0.002 + 3e-8 * cells / problem.resources().parallelism();
    boolean validates = PathOptions.validates(problem);
    return PathOptions.stages(
        problem,
        10 * pass,
        validates ? 80 * pass * problem.scheme().folds() : 0,
        (validates ? 25 * problem.scheme().folds() : 40) * pass);
  }

  Plan describe(String method) {
    Resources.Need need = setup.need(Math.min(setup.mostNodes(), setup.space().grid().size()));
    return Plan.of(
        method,
        problem,
        Map.of("knotsAndLevels", setup.space().grid().size() - 1L),
        !PathOptions.validates(problem) ? "none" : choosesByAic() ? "AIC" : problem.scheme().name(),
        stages().stream().map(Schedule.Stage::name).toList(),
        need.driverBytes(),
        need.taskBytes());
  }

  Outcome run(DoubleSupplier clock, Progress progress) {
    Schedule schedule = new Schedule(stages(), problem.timeLimit(), clock, progress);
    schedule.begin(PathOptions.LEVEL);
    AdditivePath path = new AdditivePath(problem, setup, schedule);
    Map<String, Object> details = new LinkedHashMap<>();
    double level = path.allZeroLevel();
    if (path.lines().ending() != Ending.STOPPED) {
      SummaryKey.ALL_ZERO_LAMBDA.put(details, level);
    }
    double[] lambdas = PathGrid.of(level, settings, A_DECADE);
    double lambda = lambdas[lambdas.length - 1];
    Summary.Validation validation = null;
    if (PathOptions.validates(problem)) {
      schedule.begin(PathOptions.VALIDATE);
      PathSearch search = search(path, lambdas, schedule);
      if (PathOptions.choosesByValidation(settings)) {
        lambda = search.trials().get(PathOptions.choose(settings, search.results())).lambda();
      }
      for (PathSearch.Trial trial : search.trials()) {
        if (trial.lambda() == lambda && !choosesByAic()) {
          search.addTo(details);
          Scores constant = setup.baseline().onFolds();
          validation =
              Summary.Validation.of(trial.heldOut().scores(), constant, problem.scheme().name());
        }
      }
      schedule.begin(PathOptions.PATH);
    } else {
      schedule.begin(PathOptions.PATH);
      path.solve(lambdas, Folds.NONE, path.lines().at().function()).forEach(this::keep);
    }
    ProximalNewton.Result result = path.prove(lambda, solved.ceilingEntry(lambda).getValue());
    return outcome(result, lambda, details, validation, path, schedule.wasCutShort());
  }

  private void keep(PathPoint<Expansion> point) {
    solved.put(point.lambda(), point.function());
  }

  private PathSearch search(AdditivePath path, double[] lambdas, Schedule schedule) {
    List<Double> losses = new ArrayList<>();
    boolean isOpen = PathGrid.isOpenEnded(settings);
    PathSearch search =
        new PathSearch(
            choosesByAic() ? byAic(path) : byFolds(path),
            () ->
                path.hasOverflowed() || schedule.isOutOfTime(0) || (isOpen && isIntricate(losses)),
            trial -> losses.add(trial.loss()));
    search.descend(
        lambdas,
        isOpen ? new EarlyStopping(PATIENCE, A_DECADE, 0) : EarlyStopping.never(),
        done -> done == 0 ? A_DECADE : 2);
    return search;
  }

  /** Says whether many knots have just gained little. Their cost grows as their cube. */
  private boolean isIntricate(List<Double> losses) {
    int last = losses.size() - 1;
    long knots = solved.firstEntry().getValue().atoms().stream().filter(Atom::bends).count();
    return knots > (long) MANY_KNOTS * loss.outputs()
        && last >= 2
        && losses.get(last) > (1 - SMALL_GAIN) * losses.get(last - 2);
  }

  /** Scores lambdas on held-out rows, and keeps one fold's solutions to start from. */
  private Validator byFolds(AdditivePath path) {
    CrossValidation<Expansion> folds =
        new CrossValidation<>(
            path, setup.rows(0), loss, problem.scheme().folds(), /* keepsFolds= */ false);
    return lambdas -> {
      List<HeldOutLoss> results = folds.validate(lambdas);
      for (int k = 0; k < results.size(); k++) {
        keep(folds.solutions(lambdas[k]).get(0));
      }
      return results;
    };
  }

  /** Scores lambdas by the training loss plus its optimism, with a degree of freedom an atom. */
  private Validator byAic(AdditivePath path) {
    return lambdas -> {
      List<HeldOutLoss> results = new ArrayList<>();
      Expansion warm = solved.isEmpty() ? path.start() : solved.firstEntry().getValue();
      for (PathPoint<Expansion> point : path.solve(lambdas, Folds.NONE, warm)) {
        keep(point);
        double dispersion =
            loss.dispersion(
                point.loss(), path.evaluate(point.function()).evaluation().squaredGradient());
        Scores scores = new Scores(loss);
        scores.addLoss(
            1,
            point.loss()
                + dispersion / loss.outputs() * point.function().size() / setup.observations());
        results.add(HeldOutLoss.of(scores));
      }
      return results;
    };
  }

  private Outcome outcome(
      ProximalNewton.Result result,
      double lambda,
      Map<String, Object> details,
      Summary.@Nullable Validation validation,
      AdditivePath path,
      boolean cutShort) {
    LossEvaluation<Expansion> at = result.at().evaluation();
    AdditiveFunction function = setup.function(at.function());
    List<String> pairs =
        function.effects().all().stream()
            .filter(Effect::isPair)
            .map(
                pair ->
                    function.name(pair.first().variable())
                        + " by "
                        + function.name(pair.second().variable()))
            .toList();
    if (settings.get(AdditiveOptions.PAIRS) > 0) {
      details.put("pairs", pairs);
    }
    SummaryKey.TRAINING_LOSS.put(details, at.loss());
    SummaryKey.GAP_OVER.put(details, gapOver(!pairs.isEmpty()));
    List<Message> warnings = new ArrayList<>();
    if (result.ending() == Ending.SEPARATED) {
      warnings.add(
          Message.of(
              "the classes are separable, so no fit reaches --tol and the probabilities are too sure; fit lasso --dictionary hinge penalises the lines too"));
    }
    if (path.hasOverflowed()) {
      warnings.add(
          Message.of(
              "the path ended where it needed more than %s knots and levels at once; raise --driver-memory and --executor-memory, or --lambda",
              setup.mostNodes()));
    }
    if (validation != null && validation.error() > validation.baseline()) {
      warnings.add(Outcome.NO_BETTER);
    }
    return new Outcome(
        function,
        lambda,
        at.objective(lambda),
        at.function().norm(),
        at.function().atoms().stream().filter(atom -> atom.cost() > 0).count(),
        result.gap(),
        result.ending() == Ending.STALLED ? Outcome.ESTIMATED : Outcome.PROVED,
        details,
        validation,
        cutShort,
        warnings);
  }

  private String gapOver(boolean hasPairs) {
    String curves =
        setup.hasEveryKnot()
            ? "all curves"
            : "curves on up to %s knots a column".formatted(settings.get(AdditiveOptions.KNOTS));
    return hasPairs ? curves + ", and these pairs" : curves;
  }
}

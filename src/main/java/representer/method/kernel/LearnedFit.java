package representer.method.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.QuantileShift;
import representer.fit.Schedule;
import representer.fit.Validated;
import representer.fit.tuning.Baseline;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.PathSearch;
import representer.fit.tuning.Predictor;
import representer.fit.tuning.Walk;
import representer.linalg.Parallel;
import representer.method.kernel.learned.KernelLearner;
import representer.method.kernel.learned.LearnedKernel;
import representer.method.kernel.learned.OutputMap;
import representer.method.kernel.learned.RelatedParts;
import representer.model.internal.Composed;
import representer.model.internal.FittedFunction;
import representer.model.internal.KernelExpansion;
import representer.model.internal.Summary;
import representer.options.Settings;
import representer.rows.BlockMap;
import representer.rows.sample.Folds;
import representer.rows.sample.Seeds;
import representer.space.FeatureMetric;

/** Learns a kernel, validates it, and hands it to a {@link KernelFit} with its lambda. */
final class LearnedFit {
  /** The search for lambda takes two steps a decade, and at most this many from its guess. */
  private static final int FURTHEST = 10;

  /** The share of the time limit that the last solve is given however late it starts. */
  private static final double LEAST_SHARE = 0.1;

  /** A table is mostly noise if a fit leaves at least this share of a constant's loss. */
  private static final double NOISY = 1.0 / 3;

  private final LearnedPlan plan;
  private final Problem problem;
  private final DoubleSupplier clock;
  private final Progress progress;
  private final Schedule schedule;
  private final Map<String, Object> path = new LinkedHashMap<>();
  private double done;

  /** The settings of the solves, to which validation may add a size. */
  private Settings settings;

  /** The level of lambda, in steps from a kernel's own guess. */
  private int level;

  /** Kernels that were learned side by side. */
  private record Kernels(List<LearnedKernel> all) {}

  LearnedFit(LearnedPlan plan, DoubleSupplier clock, Progress progress) {
    this.plan = plan;
    this.clock = clock;
    this.progress = progress;
    problem = plan.problem();
    settings = plan.settings();
    schedule =
        new Schedule(
            plan.stages(),
            problem.timeLimit(),
            clock,
            (stage, detail, share) -> {
              done = share;
              progress.update(stage, detail, share);
            });
  }

  Validated run() {
    schedule.begin(LearnedPlan.LEARN);
    List<LearnedKernel> kernels = learn();
    List<FittedFunction> heldOut = plan.folds() > 0 ? validate(kernels) : new ArrayList<>();
    LearnedKernel kernel = kernels.get(kernels.size() - 1);
    Outcome solved =
        plan.validatesInLastSolve() && heldOut.isEmpty()
            ? last(kernel, /* keepsFold= */ true)
                .run(without -> heldOut.add(function(kernel, without)))
            : last(kernel, /* keepsFold= */ false).run();
    OutputMap outputs = OutputMap.of(problem, heldOut);
    Outcome outcome = outcome(solved, kernel, outputs.validation());
    return QuantileShift.of(
        new Validated(
            outcome.withFunction(outputs.map().apply(outcome.function())), outputs.withoutFolds()),
        problem);
  }

  private KernelFit last(LearnedKernel kernel, boolean keepsFold) {
    double start = schedule.now();
    double lambda = lambda(kernel, level);
    // The held-out rows are then still to be scored.
    double share = keepsFold ? 0.8 : 1;
    Problem whole =
        LearnedPlan.under(kernel, problem)
            .withSettings(withTimeLeft(settings, share).with(FitOptions.LAMBDA, lambda));
    return new KernelFit(
        Sizing.plan(keepsFold ? whole : whole.solvingAt(lambda), List.of(kernel.spec())),
        () -> clock.getAsDouble() - start,
        progress.during(done, 1, ""));
  }

  private static FittedFunction function(LearnedKernel kernel, Solution solution) {
    return new Composed(
        kernel.features(),
        new KernelExpansion(kernel.spec(), FeatureMetric.identity(), solution.function()));
  }

  /** A solve is sized to a share of the time that is left. */
  private Settings withTimeLeft(Settings given, double share) {
    double limit = problem.timeLimit();
    return FitOptions.within(
        given,
        share
            * (schedule.isPastLimit()
                ? LEAST_SHARE * limit
                : Math.max(LEAST_SHARE * limit, limit - schedule.now())));
  }

  /** Two at a time, which bounds the memory that their samples take. */
  private List<LearnedKernel> learn() {
    int[] folds = plan.learners();
    BlockMap parts = RelatedParts.of(problem);
    List<LearnedKernel> kernels = new ArrayList<>();
    for (int from = 0; from < folds.length; from += 2) {
      int[] pair = Arrays.copyOfRange(folds, from, Math.min(from + 2, folds.length));
      kernels.addAll(
          problem
              .checkpoint()
              .unless(schedule::wasCutShort)
              .at("kernel", from, plan.budget())
              .finish(Kernels.class, () -> learn(pair, parts))
              .all());
    }
    return kernels;
  }

  private Kernels learn(int[] folds, BlockMap parts) {
    List<KernelLearner> learners = IntStream.of(folds).mapToObj(k -> learner(k, parts)).toList();
    int steps = plan.budget().steps();
    for (int step = 0; step < steps && !schedule.isOutOfTime(0); step++) {
      Parallel.forEach(learners.size(), k -> learners.get(k).step());
      schedule.report("step %s of %s".formatted(step + 1, steps));
    }
    return new Kernels(learners.stream().map(KernelLearner::kernel).toList());
  }

  private KernelLearner learner(int heldOut, BlockMap parts) {
    return new KernelLearner(
        problem
            .sampler()
            .draw(
                problem.rows().map(block -> parts.apply(Folds.trainedOn(block, heldOut))),
                plan.budget().sample(),
                problem.loss()),
        plan.budget(),
        Seeds.random(problem.settings().get(FitOptions.SEED), "learned kernel"));
  }

  /**
   * Returns the fit without each fold, as far as time allows, unless the last solve will make it.
   * The first settles size and lambda.
   */
  private List<FittedFunction> validate(List<LearnedKernel> kernels) {
    schedule.begin(LearnedPlan.VALIDATE);
    List<FittedFunction> fits = new ArrayList<>();
    if (plan.triesFewCentres()) {
      withFewCentres(kernels.get(0)).filter(fit -> !plan.searchesLambda()).ifPresent(fits::add);
    }
    int folds = plan.validatesInLastSolve() ? 0 : plan.folds();
    for (int fold = fits.size(); fold < folds && (fold == 0 || !schedule.isOutOfTime(0)); fold++) {
      fits.add(solveWithout(fold, kernels.get(fold), settings, fold == 0 && plan.searchesLambda()));
    }
    return fits;
  }

  /**
   * Keeps to a few centres if the table is mostly noise, and the last three quarters of them gained
   * next to nothing. Where the signal is strong, its rare extremes need centres of their own, and
   * the held-out rows may have too few of them to show it.
   */
  private Optional<FittedFunction> withFewCentres(LearnedKernel kernel) {
    Settings few = settings.with(KernelOptions.SIZE, LearnedPlan.FEW_CENTRES);
    Settings fewer = settings.with(KernelOptions.SIZE, LearnedPlan.FEW_CENTRES / 4);
    double coarse = loss(solveWithout(0, kernel, fewer, /* searches= */ false));
    Baseline constant =
        Baseline.of(problem.rows(), plan.solve().problem().loss(), problem.scheme());
    if (coarse < NOISY * constant.onFirstFolds(1).meanLoss()) {
      return Optional.empty();
    }
    FittedFunction fit = solveWithout(0, kernel, few, /* searches= */ false);
    if (coarse > (1 + plan.worthwhileGain()) * loss(fit)) {
      return Optional.empty();
    }
    settings = few;
    return Optional.of(fit);
  }

  private double loss(FittedFunction fit) {
    return HeldOutLoss.score(problem.rows(), plan.solve().problem().loss(), Predictor.of(fit), 0)
        .meanLoss();
  }

  private FittedFunction solveWithout(
      int fold, LearnedKernel kernel, Settings sized, boolean searches) {
    // Only a search needs the held-out rows, and no other fold may be scored under this kernel.
    Problem rows = searches ? problem.holdingOut(fold) : problem.without(fold);
    Settings draft =
        withTimeLeft(sized, 0.5 / (plan.folds() - fold))
            .with(FitOptions.TOL, KernelOptions.LEARNED_TOLERANCE);
    Problem under =
        LearnedPlan.under(kernel, rows)
            .withSettings(searches ? draft : draft.with(FitOptions.LAMBDA, lambda(kernel, level)))
            .withCheckpoint(problem.checkpoint().at("fold", fold));
    KernelCostModel cost = Sizing.plan(under, List.of(kernel.spec())).full();
    KernelSolvers solvers = new KernelSolvers(schedule, FeatureMetric.identity());
    try (KernelSolver solver = solvers.open(cost, kernel.spec())) {
      if (searches) {
        search(solver, kernel);
      }
      // As a fit to all its rows, a span has a tighter gap, but every row would add a proof.
      int heldOut = searches || cost.isIterative() ? 0 : Folds.NONE;
      return function(kernel, solver.solve(lambda(kernel, level), heldOut));
    }
  }

  private void search(KernelSolver solver, LearnedKernel kernel) {
    PathSearch search =
        new PathSearch(
            lambdas -> solver.validate(lambdas).stream().map(HeldOutLoss::of).toList(),
            () -> schedule.isOutOfTime(0));
    Walk<PathSearch.Trial> walk = search.walk(-FURTHEST, FURTHEST, at -> lambda(kernel, at));
    walk.descend(0, 1, 1);
    level = walk.best();
    search.addTo(path);
  }

  /** A kernel that has learned nothing lets each of a few repeated points have its own mean. */
  private double lambda(LearnedKernel kernel, int steps) {
    long count =
        plan.folds() > 0 ? problem.sampler().distinctPoints() : problem.statistics().rows();
    double guess = kernel.ridge() / count * plan.solve().problem().loss().curvature();
    return problem
        .settings()
        .find(FitOptions.LAMBDA)
        .orElse(KernelTuner.rounded(guess * Math.pow(10, steps / 2.0)));
  }

  private Outcome outcome(
      Outcome solved, LearnedKernel kernel, Summary.@Nullable Validation validation) {
    Map<String, Object> details = new LinkedHashMap<>(solved.details());
    details.put(
        "gapFor",
        problem.loss().family().takesClasses()
            ? "least squares on the classes' indicators, with the kernel as learned"
            : "the kernel as learned");
    details.putAll(path);
    List<Message> warnings = new ArrayList<>(solved.warnings());
    if (plan.isHurried()) {
      warnings.add(
          Message.of(
              "the kernel was learned in fewer or smaller steps to suit --time-limit, which may cost accuracy"));
    }
    if (validation != null && validation.error() >= validation.baseline()) {
      warnings.add(Outcome.NO_BETTER);
    }
    return new Outcome(
        new Composed(kernel.features(), solved.function()),
        solved.lambda(),
        solved.objective(),
        solved.norm(),
        solved.atoms(),
        solved.gap(),
        solved.gapKind(),
        details,
        validation,
        solved.cutShort() || schedule.wasCutShort(),
        warnings);
  }
}

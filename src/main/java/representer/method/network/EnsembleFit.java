package representer.method.network;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import representer.fit.Outcome;
import representer.fit.OutputRange;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.QuantileShift;
import representer.fit.Validated;
import representer.fit.tuning.Predictor;
import representer.model.internal.FittedFunction;
import representer.model.internal.WeightedSum;

/** One fit of embedded networks: deal the rows, train the members, and average them. */
final class EnsembleFit {
  /** Training ends when this share of a time limit is spent. */
  private static final double TRAINED_BY = 0.92;

  private final EnsemblePlan plan;
  private final Problem problem;
  private final MemberRound.Run run;

  EnsembleFit(EnsemblePlan plan) {
    this.plan = plan;
    problem = plan.problem();
    run = plan.run();
  }

  Validated run(DoubleSupplier clock, Progress progress) {
    progress.update(EnsemblePlan.TRAIN, "", 0);
    EnsembleTrainer.Status end;
    try (MemberRows rows = plan.deal()) {
      HeldOutSample heldOut = HeldOutSample.of(plan, run, rows.rows());
      end =
          new EnsembleTrainer(plan, run, rows, heldOut, clock, progress)
              .train(TRAINED_BY * problem.timeLimit());
    }
    List<FittedFunction> functions =
        end.kept().weights().stream()
            .map(theta -> run.shape().toFunction(theta, run.objective().units()))
            .toList();
    List<Predictor> withoutFolds =
        functions.stream()
            .limit(plan.folds())
            .map(f -> Predictor.of(OutputRange.clip(f, problem)))
            .toList();
    return QuantileShift.of(
        new Validated(outcome(end, functions, withoutFolds), withoutFolds), problem);
  }

  private Outcome outcome(
      EnsembleTrainer.Status end, List<FittedFunction> runs, List<Predictor> withoutFolds) {
    FittedFunction model =
        OutputRange.clip(
            WeightedSum.meanOf(runs.subList(plan.runs() - plan.members(), plan.runs())), problem);
    Map<String, Object> details = plan.toDetails();
    details.put("steps", end.steps());
    details.put("bestStep", end.kept().steps());
    details.put("epochs", (double) end.steps() * plan.batchSize() / plan.rows());
    details.put("stepSize", run.stepSize());
    long neurons = plan.members() * run.shape().network().widths().stream().mapToLong(w -> w).sum();
    return Validated.withoutObjective(
        problem,
        model,
        neurons,
        details,
        Validated.validation(problem, withoutFolds),
        end.isHurried() || plan.isHurried(),
        List.of());
  }
}

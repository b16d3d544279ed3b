package representer.method.network;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import representer.fit.Outcome;
import representer.fit.OutputRange;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Validated;
import representer.linalg.Arena;
import representer.linalg.Parallel;
import representer.model.internal.FittedFunction;
import representer.model.internal.WeightedSum;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Thinning;

/** One fit of embedded networks: deal the rows, train the members, and average them. */
final class EnsembleFit {
  /** About the most rows on which the members are scored after each round. */
  private static final int HELD_OUT_ROWS = 1 << 15;

  private static final int BATCH = 512;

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
      List<Block> heldOut = heldOutSample(rows.rows());
      end =
          new EnsembleTrainer(plan, run, rows, weights -> loss(heldOut, weights), clock, progress)
              .train(TRAINED_BY * problem.timeLimit());
    }
    if (end.best().steps() == 0) {
      throw new ArithmeticException("training diverged, and nothing was saved");
    }
    List<FittedFunction> functions =
        end.best().weights().stream()
            .map(theta -> run.shape().toFunction(theta, run.objective().units()))
            .toList();
    List<FittedFunction> withoutFolds =
        functions.stream().limit(plan.folds()).map(f -> OutputRange.clip(f, problem)).toList();
    return new Validated(outcome(end, functions, withoutFolds), withoutFolds);
  }

  private List<Block> heldOutSample(Rows rows) {
    int folds = plan.folds();
    double expected =
        (double) problem.statistics().rows() * folds / Math.max(5, problem.scheme().parts());
    return LocalRows.gather(
            rows.map(block -> Folds.scoredByAny(block, folds))
                .map(Thinning.of(HELD_OUT_ROWS, expected, problem.statistics().classShares())))
        .blocks();
  }

  /** Returns the weighted sum of the held-out rows' losses, each under its own fold's run. */
  private double loss(List<Block> heldOut, List<float[]> weights) {
    int parts = plan.folds() == 1 ? Math.min(heldOut.size(), 4) : 1;
    double[] sums = new double[plan.folds() * parts];
    Parallel.forEach(
        sums.length,
        k -> {
          int fold = k / parts;
          List<Block> part =
              heldOut.subList(
                  heldOut.size() * (k % parts) / parts, heldOut.size() * (k % parts + 1) / parts);
          sums[k] = loss(part, fold, weights.get(fold));
        });
    return Arrays.stream(sums).sum() / problem.statistics().weight();
  }

  private double loss(List<Block> blocks, int fold, float[] theta) {
    try (Arena arena = new Arena()) {
      int size = Math.min(BATCH, run.batchSize());
      MemberBackprop network = new MemberBackprop(run.shape(), run.objective(), size, arena);
      network.load(theta);
      double sum = 0;
      for (Block block : blocks) {
        for (int i = 0; i < block.rows(); i++) {
          if (Folds.validatedIn(block.folds()[i]) == fold) {
            network.batch.add(block, i, block.weights()[i]);
          }
          if (network.batch.isFull()) {
            sum += network.loss();
            network.batch.clear();
          }
        }
      }
      return sum + network.loss();
    }
  }

  private Outcome outcome(
      EnsembleTrainer.Status end, List<FittedFunction> runs, List<FittedFunction> withoutFolds) {
    FittedFunction model =
        OutputRange.clip(
            WeightedSum.meanOf(runs.subList(plan.runs() - plan.members(), plan.runs())), problem);
    Map<String, Object> details = plan.toDetails();
    details.put("steps", end.steps());
    details.put("bestStep", end.best().steps());
    details.put(
        "epochs", (double) end.steps() * plan.batchSize() / problem.sampler().distinctPoints());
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

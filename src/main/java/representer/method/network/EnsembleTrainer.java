package representer.method.network;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.checkpoint.Checkpoint;
import representer.method.network.MemberOptimizer.State;
import representer.rows.sample.Seeds;

/**
 * Trains all runs in step. After each round those that hold out a fold score their averaged
 * weights, and every run keeps the average that it had when that loss was least.
 */
record EnsembleTrainer(
    EnsemblePlan plan,
    MemberRound.Run run,
    MemberRows rows,
    ToDoubleFunction<List<float[]>> heldOutLoss,
    DoubleSupplier clock,
    Progress progress) {
  /** Under a time limit, the first round only measures the speed. */
  private static final int TRIAL_STEPS = 8;

  /** No time limit leaves fewer steps than this, which are enough for the main effects. */
  private static final int LEAST_STEPS = 40;

  /**
   * The runs after some round.
   *
   * @param done the share of the schedule that is behind them
   * @param isHurried whether a time limit has shortened the schedule
   */
  record Status(
      List<State> states, int rounds, long steps, double done, Best best, boolean isHurried) {}

  /** Each run's averaged weights at the least held-out loss so far. */
  record Best(List<float[]> weights, double loss, long steps, double done) {}

  /** Takes a deadline on the clock, or infinity. */
  Status train(double deadline) {
    Checkpoint step = plan.problem().checkpoint().at("members", plan.toDetails());
    return step.finish(Status.class, () -> train(deadline, step), end -> !end.isHurried);
  }

  private Status train(double deadline, Checkpoint checkpoint) {
    Status status = checkpoint.resume(Status.class).orElseGet(this::start);
    double stepSeconds = Double.NaN;
    while (status.done < 1 && !hasOverfitted(status)) {
      double began = clock.getAsDouble();
      Status next = after(status, round(status, deadline - began, stepSeconds));
      stepSeconds = (clock.getAsDouble() - began) / (double) (next.steps - status.steps);
      progress.update(EnsemblePlan.TRAIN, "step " + next.steps, next.done);
      if (!next.isHurried) {
        checkpoint.offer(() -> next);
      }
      status = next;
    }
    return status;
  }

  private Status start() {
    long seed = plan.problem().settings().get(FitOptions.SEED);
    List<float[]> weights =
        IntStream.range(0, plan.runs())
            .mapToObj(k -> run.shape().random(Seeds.random(seed, "member " + k)))
            .toList();
    return new Status(
        weights.stream().map(State::at).toList(),
        0,
        0,
        0,
        new Best(weights, 1e300, 0, 0),
        /* isHurried= */ false);
  }

  private static boolean hasOverfitted(Status status) {
    return status.done - status.best.done > K.d("pat", 0.25);
  }

  /** A schedule that would miss the deadline is spread over the steps that there is time for. */
  private MemberRound round(Status status, double secondsLeft, double stepSeconds) {
    double left = Math.max(1, Math.rint((1 - status.done) * (double) plan.steps()));
    double steps = Math.ceil((double) plan.steps() / plan.rounds());
    if (Double.isNaN(stepSeconds)) {
      steps = secondsLeft < 2 * plan.seconds() ? Math.min(steps, TRIAL_STEPS) : steps;
    } else if (secondsLeft < left * stepSeconds) {
      left =
          Math.min(
              left,
              Math.max(
                  Math.max(1, LEAST_STEPS - status.steps), Math.floor(secondsLeft / stepSeconds)));
      steps = Math.min(steps, Math.max(TRIAL_STEPS, Math.ceil(left / 4)));
    }
    double to = steps >= left ? 1 : status.done + (1 - status.done) * steps / left;
    return new MemberRound(
        run, status.states, status.steps, (int) Math.min(steps, left), status.done, to);
  }

  private Status after(Status status, MemberRound round) {
    Map<Integer, MemberRound.Trained> trained = rows.run(round, status.rounds);
    List<State> states =
        IntStream.range(0, plan.runs())
            .mapToObj(k -> trained.containsKey(k) ? trained.get(k).state() : status.states.get(k))
            .toList();
    Problem problem = plan.problem();
    problem.effort().addFlops(round.steps() * plan.flopsAStep());
    problem
        .effort()
        .addPasses(
            (double) round.steps() * plan.batchSize() * plan.runs() / problem.statistics().rows());
    long steps = status.steps + round.steps();
    List<float[]> averages = states.stream().map(State::average).toList();
    double loss = heldOutLoss.applyAsDouble(averages);
    if (K.i("trace", 0) > 0) System.out.printf("%.4g ", loss);
    return new Status(
        states,
        status.rounds + 1,
        steps,
        round.to(),
        loss
                <= status.best.loss
                    * (1
                        + K.d("slack", 2)
                            / Math.sqrt(problem.sampler().distinctPoints() * plan.folds() / 5.0))
            ? new Best(averages, Math.min(loss, status.best.loss), steps, round.to())
            : status.best,
        round.to() * (double) plan.steps() > (double) steps + 0.5);
  }
}

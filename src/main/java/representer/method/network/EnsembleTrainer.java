package representer.method.network;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.checkpoint.Checkpoint;
import representer.method.network.MemberOptimizer.State;
import representer.rows.sample.Seeds;

/**
 * Trains all runs in step. After each round those that hold out a fold score their averaged
 * weights, and that loss tells every run which of its averages to keep.
 */
record EnsembleTrainer(
    EnsemblePlan plan,
    MemberRound.Run run,
    MemberRows rows,
    HeldOutSample heldOut,
    DoubleSupplier clock,
    Progress progress) {
  /** Rounds start this short and double, for a table that overfits at once, or little time. */
  private static final int FIRST_STEPS = 8;

  /** No time limit leaves fewer steps than this, which are enough for the main effects. */
  private static final int LEAST_STEPS = 40;

  /** Training ends this share of the schedule after the weights that are kept. */
  private static final double PATIENCE = 0.25;

  /** The most of the gain over a constant that later weights may give back. */
  private static final double GIVEN_BACK = 0.05;

  /**
   * The runs after some round.
   *
   * @param done the share of the schedule that is behind them
   * @param isHurried whether a time limit has shortened the schedule
   */
  record Status(
      List<State> states, int rounds, long steps, double done, Kept kept, boolean isHurried) {}

  /**
   * Each run's averaged weights after so many steps, and such a share of the schedule.
   *
   * @param firstLoss the held-out loss at the start, which is a constant's
   * @param leastLoss the least in any round
   */
  record Kept(List<float[]> weights, long steps, double done, double firstLoss, double leastLoss) {}

  /** Takes a deadline on the clock, or infinity. */
  Status train(double deadline) {
    Checkpoint step = plan.problem().checkpoint().at("members", plan.toDetails());
    return step.finish(Status.class, () -> train(deadline, step), end -> !end.isHurried);
  }

  private Status train(double deadline, Checkpoint checkpoint) {
    Status status = checkpoint.resume(Status.class).orElseGet(this::start);
    double stepSeconds = 0;
    while (status.done < 1 && status.done - status.kept.done <= PATIENCE) {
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
    double loss = heldOut.loss(weights);
    Kept kept = new Kept(weights, 0, 0, loss, loss);
    return new Status(
        weights.stream().map(State::at).toList(), 0, 0, 0, kept, /* isHurried= */ false);
  }

  /**
   * A schedule that would miss the deadline is spread over the steps that there is time for. The
   * first rounds wait on the compiler, and so say too little of the speed to shorten a long one.
   */
  private MemberRound round(Status status, double secondsLeft, double stepSeconds) {
    double left = Math.max(1, Math.rint((1 - status.done) * (double) plan.steps()));
    double steps =
        Math.min(
            Math.ceil((double) plan.steps() / plan.rounds()),
            (double) Math.max(FIRST_STEPS, status.steps));
    boolean isWarmingUp = status.steps < LEAST_STEPS && secondsLeft > 2 * plan.seconds();
    if (secondsLeft < left * stepSeconds && !isWarmingUp) {
      double least = (double) Math.max(1, LEAST_STEPS - status.steps);
      left = Math.min(left, Math.max(least, Math.floor(secondsLeft / stepSeconds)));
      steps = Math.min(steps, Math.max(FIRST_STEPS, Math.ceil(left / 4)));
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
    double rowsRead = (double) round.steps() * plan.batchSize() * plan.runs();
    problem.effort().addFlops(round.steps() * plan.flopsAStep());
    problem.effort().addPasses(rowsRead / (double) problem.statistics().rows());
    long steps = status.steps + round.steps();
    return new Status(
        states,
        status.rounds + 1,
        steps,
        round.to(),
        keep(status.kept, states.stream().map(State::average).toList(), steps, round.to()),
        round.to() * (double) plan.steps() > (double) steps + 0.5);
  }

  /**
   * A mean of networks overfits later than the one that is scored. So later weights are kept while
   * their loss is within about two standard errors of the least.
   */
  private Kept keep(Kept kept, List<float[]> averages, long steps, double done) {
    double loss = heldOut.loss(averages);
    if (!Double.isFinite(loss) && kept.steps == 0) {
      throw new ArithmeticException("training diverged, and nothing was saved");
    }
    double slack =
        Math.min(
            2 * kept.leastLoss / Math.sqrt(1.0 + heldOut.rows()),
            GIVEN_BACK * (kept.firstLoss - kept.leastLoss));
    return loss <= kept.leastLoss + slack
        ? new Kept(averages, steps, done, kept.firstLoss, Math.min(loss, kept.leastLoss))
        : kept;
  }
}

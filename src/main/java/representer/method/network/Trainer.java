package representer.method.network;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.checkpoint.Checkpoint;
import representer.rows.Workers;
import representer.rows.sample.Folds;
import representer.rows.sample.Seeds;

/**
 * Trains one network to a deadline, with a smaller step size if it diverges. Several threads may
 * share one.
 */
record Trainer(Workers workers, TrainingSchedule training, Problem problem, DoubleSupplier clock) {
  /** An automatic step size that diverges is cut by this factor, up to so many times. */
  private static final double STEP_CUT = 4;

  private static final int MOST_CUTS = 4;

  /**
   * A run after some round.
   *
   * @param loss the mean on that round's batches
   * @param rows in all batches so far
   * @param seconds that the workers have spent on steps, added up
   * @param isCutShort whether it has fewer steps than planned, to meet its deadline
   */
  record Status(
      Weights weights,
      double loss,
      long rows,
      double seconds,
      double stepSize,
      boolean isCutShort) {}

  /**
   * @param heldOut the fold not to train on, or {@link Folds#NONE}
   * @param deadline on the clock
   * @param listener hears of each round
   */
  Status train(
      Objective objective, Weights start, int heldOut, double deadline, Consumer<Status> listener) {
    long seed = Seeds.derive(training.settings().get(FitOptions.SEED), "batches");
    Round.Run run = new Round.Run(objective, start.shape(), heldOut, training.batchSize(), seed);
    Checkpoint step = problem.checkpoint().at(objective.lambda(), heldOut, training.toDetails());
    return step.finish(
        Status.class,
        () -> withBackoff(run, start, deadline, listener, step),
        end -> !end.isCutShort());
  }

  private Status withBackoff(
      Round.Run run, Weights start, double deadline, Consumer<Status> listener, Checkpoint step) {
    Optimizer optimizer = training.optimizer();
    for (int cuts = 0; cuts <= MOST_CUTS; cuts++) {
      Checkpoint attempt = step.at(cuts);
      LocalSgd.State from =
          attempt.resume(LocalSgd.State.class).orElse(LocalSgd.State.atStart(start, optimizer));
      RoundMonitor monitor = new RoundMonitor(optimizer, clock, deadline, listener, attempt);
      if (new LocalSgd(workers, training, run, optimizer, problem.effort())
          .descend(from, monitor)) {
        return Objects.requireNonNull(monitor.latest);
      }
      if (training.settings().find(NetworkOptions.STEP_SIZE).isPresent()) {
        throw BadInputException.of(
            "training diverged at --step-size %s, and nothing was saved: lower it, or leave it at auto",
            optimizer.peak());
      }
      optimizer = new Optimizer(optimizer.isAdam(), optimizer.peak() / STEP_CUT, optimizer.steps());
    }
    throw new ArithmeticException(
        "training diverged at every step size tried, and nothing was saved");
  }

  /** Reports each round, offers checkpoints, and shortens a run that would miss its deadline. */
  private static final class RoundMonitor implements LocalSgd.Monitor {
    /** No round takes more than this share of the time that the run has. */
    private static final double LONGEST_ROUND = 1.0 / 8;

    private final Optimizer planned;
    private final DoubleSupplier clock;
    private final double deadline;
    private final double longestRound;
    private final Consumer<Status> listener;
    private final Checkpoint checkpoint;
    private @Nullable Status latest;
    private double roundStart;
    private long stepsBefore;

    RoundMonitor(
        Optimizer planned,
        DoubleSupplier clock,
        double deadline,
        Consumer<Status> listener,
        Checkpoint checkpoint) {
      this.planned = planned;
      this.clock = clock;
      this.deadline = deadline;
      longestRound = LONGEST_ROUND * (deadline - clock.getAsDouble());
      this.listener = listener;
      this.checkpoint = checkpoint;
    }

    @Override
    public double beforeRound(LocalSgd.State state) {
      if (latest != null && !latest.isCutShort()) {
        checkpoint.offer(() -> state);
      }
      roundStart = clock.getAsDouble();
      stepsBefore = state.steps();
      return Math.min(longestRound, deadline - roundStart);
    }

    @Override
    public long afterRound(LocalSgd.State state, Weights weights, double loss) {
      double now = clock.getAsDouble();
      double rounds = Math.max(0, deadline - now) / Math.max(1e-9, now - roundStart);
      double affordable = state.steps() + rounds * (double) (state.steps() - stepsBefore);
      long steps = (long) Math.min((double) planned.steps(), affordable);
      latest =
          new Status(
              weights,
              loss,
              state.rows(),
              state.seconds(),
              planned.peak(),
              steps < planned.steps());
      listener.accept(latest);
      return steps;
    }
  }
}

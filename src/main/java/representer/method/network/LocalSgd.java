package representer.method.network;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import representer.BadInputException;
import representer.fit.Effort;
import representer.linalg.Vectors;
import representer.rows.Workers;

/** Local SGD: rounds of steps on each worker, averaged, with momentum from round to round. */
record LocalSgd(
    Workers workers, TrainingSchedule training, Round.Run run, Optimizer planned, Effort effort) {
  /** Labels have size 1, so outputs whose mean square is above this have diverged. */
  private static final double DIVERGED = 1e7;

  /** The momentum remembers no more than these shares of a run's rounds, and of a round's steps. */
  private static final double OF_ROUNDS = 1.0 / 7;

  private static final double OF_STEPS = 1.0 / 3;

  /** A neuron is dead if it is inactive for a round of this many rows. */
  private static final int INACTIVE_ROWS = 100_000;

  /** The round must also be this share of the table, or it could miss all of a rare class. */
  private static final double INACTIVE_SHARE = 0.02;

  /**
   * All that a run needs to take its next round.
   *
   * @param arrays the weights and the optimiser's moments
   * @param previous the last round's average, before the momentum moved it
   * @param rows in all batches so far
   * @param seconds that the workers have spent on steps, added up
   */
  record State(
      Architecture shape,
      float[][] arrays,
      float[] previous,
      long steps,
      long rows,
      double seconds) {
    static State atStart(Weights start, Optimizer optimizer) {
      float[][] arrays = optimizer.start(start);
      return new State(start.shape(), arrays, arrays[Optimizer.THETA].clone(), 0, 0, 0);
    }

    Weights weights() {
      return new Weights(shape, Vectors.widen(arrays[Optimizer.THETA]));
    }

    State keeping(LiveUnits live) {
      float[][] kept = Arrays.stream(arrays).map(live::keep).toArray(float[][]::new);
      return new State(live.shape(), kept, live.keep(previous), steps, rows, seconds);
    }
  }

  interface Monitor {
    /** Returns the seconds that the round may take. */
    double beforeRound(State state);

    /** Returns the steps that the run may take in all. The step size falls to 0 at the last. */
    long afterRound(State state, Weights weights, double loss);
  }

  /** Returns false if the steps diverge. The monitor is given the result. */
  boolean descend(State from, Monitor monitor) {
    State state = from;
    Optimizer optimizer = planned;
    Ramp ramp = training.ramp();
    int cores = workers.resources().parallelism();
    while (true) {
      double seconds = monitor.beforeRound(state);
      long left = optimizer.steps() - state.steps();
      int steps = (int) Math.min(training.with(state.shape()).localSteps(), left);
      Ramp.Turn turn = ramp.turn(state.steps(), steps, optimizer.steps());
      int waves = (turn.count() + cores - 1) / cores;
      Round round =
          new Round(
              run.with(state.shape()),
              optimizer,
              state.arrays(),
              state.steps(),
              steps,
              seconds / waves);
      Round.Mean mean = run(round, turn);
      state = after(state, round, mean);
      Weights weights = state.weights();
      if (hasDiverged(weights, mean)) {
        return false;
      }
      optimizer = planned.endingAt(monitor.afterRound(state, weights, mean.loss()));
      if (state.steps() >= optimizer.steps()) {
        return true;
      }
      lookAhead(state, momentum(state.steps(), mean.steps(), optimizer.steps()));
      state = live(weights, mean).map(state::keeping).orElse(state);
    }
  }

  private Round.Mean run(Round round, Ramp.Turn turn) {
    Round.Mean mean = workers.only(turn::has).run(round);
    // Validation may hold out all the rows of those whose turn it is.
    return mean.weight() > 0 ? mean : workers.run(round);
  }

  private State after(State state, Round round, Round.Mean mean) {
    if (mean.weight() == 0) {
      throw new BadInputException("validation holds out all rows: leave some to train on");
    }
    effort.addPasses((double) mean.rows() / training.rows());
    effort.addFlops(mean.rows() * state.shape().flopsARow());
    return new State(
        state.shape(),
        round.next(mean),
        state.previous(),
        state.steps() + mean.steps(),
        state.rows() + mean.rows(),
        state.seconds() + mean.seconds());
  }

  private static boolean hasDiverged(Weights weights, Round.Mean mean) {
    return !(mean.size() < DIVERGED)
        || !Double.isFinite(Vectors.dot(weights.values(), weights.values()));
  }

  /**
   * Returns the momentum after a round of some steps, with so many done of a run's length. It
   * remembers a round for each active worker, if the run has several times as many rounds, and if
   * they are long enough for the steps' own momentum to die down.
   */
  private float momentum(long done, int steps, long length) {
    double active = training.ramp().at((double) done / length);
    double memory = Math.min(active, Math.min(OF_ROUNDS * length / steps, OF_STEPS * steps));
    return (float) (1 - 1 / Math.max(1, memory));
  }

  /**
   * Nesterov's momentum, in place. The average of K workers moves no further than one of them,
   * though it has seen K times the rows. Starting each round ahead of it makes up for that along
   * the flat directions, and the local steps undo it along the steep ones.
   */
  private static void lookAhead(State state, float momentum) {
    float[] average = state.arrays()[Optimizer.THETA];
    float[] previous = state.previous();
    for (int i = 0; i < average.length; i++) {
      float reached = average[i];
      average[i] += momentum * (reached - previous[i]);
      previous[i] = reached;
    }
  }

  /** Without a penalty an inactive neuron costs J nothing, and is kept in case it recovers. */
  private Optional<LiveUnits> live(Weights weights, Round.Mean mean) {
    boolean inactiveIsDead =
        mean.rows() >= Math.max(INACTIVE_ROWS, INACTIVE_SHARE * training.rows())
            && run.objective().lambda() > 0;
    return LiveUnits.of(weights, inactiveIsDead ? mean.inactive() : new BitSet());
  }
}

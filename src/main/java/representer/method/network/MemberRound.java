package representer.method.network;

import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;
import representer.linalg.Arena;
import representer.method.network.MemberOptimizer.State;
import representer.rows.Block;
import representer.rows.sample.Seeds;

/**
 * Some steps of every member, each on some share of the rows.
 *
 * @param from the share of the schedule that is behind it
 * @param to the share that will be
 * @param first the steps taken so far
 */
record MemberRound(Run run, List<State> states, long first, int steps, double from, double to)
    implements Serializable {
  /** The step size rises over this share of the schedule, and then falls to 0. */
  private static final double WARM_UP = 0.03;

  /**
   * What stays the same through the rounds.
   *
   * @param heldOut for each member, the fold that it does not train on
   * @param batchSize of one worker
   */
  record Run(
      MemberShape shape,
      Objective objective,
      int[] heldOut,
      int batchSize,
      double stepSize,
      double averaging,
      long seed)
      implements Serializable {}

  /** A member's state after the round, as a mean over shares that have this weight in all. */
  record Trained(State state, double weight) implements Serializable {}

  /**
   * Trains one member on one share.
   *
   * @param taken the steps that the member has taken on this share before
   * @return its result by its number; nothing if the share has no row for it
   */
  TreeMap<Integer, Trained> train(int member, List<Block> share, long taken) {
    TreeMap<Integer, Trained> result = new TreeMap<>();
    BatchSampler sampler =
        new BatchSampler(
            share.iterator(), run.heldOut[member], run.batchSize, Seeds.combine(run.seed, member));
    if (sampler.weight() == 0) {
      return result;
    }
    State state = states.get(member).copy();
    float[] gradient = new float[state.weights().length];
    sampler.seek(taken);
    try (Arena arena = new Arena()) {
      MemberBackprop network =
          new MemberBackprop(run.shape, run.objective, sampler.batchSize(), arena);
      MemberOptimizer optimizer = new MemberOptimizer(run.shape, arena);
      for (int s = 0; s < steps; s++) {
        long step = first + s + 1;
        sampler.draw(network.batch);
        network.load(state.weights());
        network.loss();
        network.gradient(gradient);
        optimizer.step(
            state, gradient, step, stepSize(s), Math.max(run.averaging, 4.0 / (step + 3)));
      }
    }
    result.put(member, new Trained(state, sampler.weight()));
    return result;
  }

  private double stepSize(int step) {
    double each = (to - from) / steps;
    double done = from + step * each;
    return run.stepSize * Math.min(1, (done + each) / WARM_UP) * (1 - done);
  }

  /** Joins results, and averages those of one member. */
  static TreeMap<Integer, Trained> merge(
      TreeMap<Integer, Trained> left, TreeMap<Integer, Trained> right) {
    right.forEach(
        (member, trained) ->
            left.merge(
                member,
                trained,
                (one, other) -> {
                  double weight = one.weight + other.weight;
                  one.state.blend((float) (other.weight / weight), other.state);
                  return new Trained(one.state, weight);
                }));
    return left;
  }

  long bytes() {
    return 4L * Float.BYTES * states.size() * run.shape.parameters();
  }
}

package representer.method.network;

import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.rows.Block;
import representer.rows.Pass;

/**
 * Every worker takes some steps from the same state on batches of its own, and the states are
 * averaged by the workers' weights. A round of one step averages the gradients instead.
 *
 * @param first the number of its first step
 * @param seconds after which a worker takes no more steps
 */
record Round(Run run, Optimizer optimizer, float[][] state, long first, int steps, double seconds)
    implements Pass<Round.Mean> {

  /** What stays the same through the rounds of one run. */
  record Run(Objective objective, Architecture shape, int heldOut, int batchSize, long seed)
      implements Serializable {
    Run with(Architecture narrower) {
      return new Run(objective, narrower, heldOut, batchSize, seed);
    }
  }

  /**
   * An average over workers.
   *
   * @param weight of their rows
   * @param loss on their batches, each before its step
   * @param size the mean squared output there
   * @param arrays the state, or only the gradient
   * @param inactive the units, numbered through the layers, that are ReLUs which no row activated
   * @param steps the most that any of them took
   * @param rows in all their batches
   * @param seconds that their steps took, added up
   */
  record Mean(
      double weight,
      double loss,
      double size,
      float[][] arrays,
      BitSet inactive,
      int steps,
      long rows,
      double seconds)
      implements Serializable {}

  @Override
  public Mean sum(Iterator<Block> blocks) {
    BatchSampler sampler = new BatchSampler(blocks, run.heldOut(), run.batchSize(), run.seed());
    if (sampler.weight() == 0) {
      return new Mean(0, 0, 0, new float[0][], new BitSet(), 0, 0, 0);
    }
    float[][] own = Arrays.stream(state).map(float[]::clone).toArray(float[][]::new);
    float[] gradient = new float[own[Optimizer.THETA].length];
    float[] decays = Optimizer.decays(run.objective(), run.shape());
    Batch batch = new Batch(run.objective(), run.shape().features(), sampler.batchSize());
    BitSet inactive = run.shape().relus();
    double loss = 0;
    double size = 0;
    sampler.seek(first);
    int taken = 0;
    long began = System.nanoTime();
    try (Arena arena = new Arena()) {
      BatchBackprop network =
          new BatchBackprop(run.shape(), sampler.batchSize(), Precision.FLOAT, arena);
      do {
        sampler.draw(batch);
        network.load(own[Optimizer.THETA]);
        network.forward(batch);
        size += Vectors.dot(batch.outputs, batch.outputs) / batch.outputs.length;
        loss += batch.differentiate();
        network.backward(batch);
        network.clearActive(inactive);
        network.readGradient(gradient);
        if (steps > 1) {
          optimizer.step(first + taken, own, gradient, decays);
        }
      } while (++taken < steps && (System.nanoTime() - began) / 1e9 < seconds);
    }
    float[][] arrays = steps > 1 ? own : new float[][] {gradient};
    return new Mean(
        sampler.weight(),
        loss / taken,
        size / taken,
        arrays,
        inactive,
        taken,
        (long) taken * sampler.batchSize(),
        (System.nanoTime() - began) / 1e9);
  }

  @Override
  public Mean merge(Mean left, Mean right) {
    if (left.weight() == 0 || right.weight() == 0) {
      return left.weight() == 0 ? right : left;
    }
    double weight = left.weight() + right.weight();
    double share = right.weight() / weight;
    for (int a = 0; a < left.arrays().length; a++) {
      blend((float) share, right.arrays()[a], left.arrays()[a]);
    }
    left.inactive().and(right.inactive());
    return new Mean(
        weight,
        left.loss() + share * (right.loss() - left.loss()),
        left.size() + share * (right.size() - left.size()),
        left.arrays(),
        left.inactive(),
        Math.max(left.steps(), right.steps()),
        left.rows() + right.rows(),
        left.seconds() + right.seconds());
  }

  private static void blend(float share, float[] from, float[] into) {
    for (int i = 0; i < into.length; i++) {
      into[i] += share * (from[i] - into[i]);
    }
  }

  /** Returns the state after this round. It may reuse the one before. */
  float[][] next(Mean mean) {
    if (steps > 1) {
      return mean.arrays();
    }
    optimizer.step(first, state, mean.arrays()[0], Optimizer.decays(run.objective(), run.shape()));
    return state;
  }

  @Override
  public long bytes() {
    return (long) Float.BYTES * state.length * state[Optimizer.THETA].length;
  }
}

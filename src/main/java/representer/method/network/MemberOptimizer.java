package representer.method.network;

import java.io.Serializable;
import java.util.Arrays;
import representer.linalg.Arena;
import representer.method.network.EmbeddingShape.Column;

/**
 * A member's steps: Muon's for the hidden layers and Adam's for the rest, with decoupled weight
 * decay and a moving average of the weights. For one thread.
 */
final class MemberOptimizer {
  private static final float MOMENTUM = 0.9f;
  private static final float SQUARES_MOMENTUM = 0.99f;

  /** Of the weights and mixes, as a multiple of their step size. */
  private static final double DECAY = 0.3;

  /** The sizes of steps, beside the last layer's. */
  private static final double HIDDEN_RATE = 0.2;

  private static final double SCALE_RATE = 6;
  private static final double MIX_RATE = 0.5;
  private static final double WAVE_RATE = 0.15;

  /** A layer with more inputs than this takes Adam's steps, since Muon's would cost too much. */
  private static final int WIDEST_MUON = 1100;

  /** Far below any gradient that matters. It keeps idle moments from becoming subnormal. */
  private static final float TINY = 1e-12f;

  /** All that a member needs to take its next step. */
  record State(float[] weights, float[] momentum, float[] squares, float[] average)
      implements Serializable {
    static State at(float[] weights) {
      return new State(
          weights, new float[weights.length], new float[weights.length], weights.clone());
    }

    State copy() {
      return new State(weights.clone(), momentum.clone(), squares.clone(), average.clone());
    }

    /** Moves this share of the way to another, in place. */
    void blend(float share, State other) {
      MemberOptimizer.blend(share, other.weights, weights);
      MemberOptimizer.blend(share, other.momentum, momentum);
      MemberOptimizer.blend(share, other.squares, squares);
      MemberOptimizer.blend(share, other.average, average);
    }
  }

  private final Architecture network;
  private final int[] offsets;
  private final Muon[] muons;

  /** For each parameter, as multiples of the step size: its own, and its decay. */
  private final float[] rates;

  private final float[] decays;

  MemberOptimizer(MemberShape shape, Arena arena) {
    network = shape.network();
    offsets = network.offsets();
    muons = new Muon[network.depth() - 1];
    rates = new float[(int) shape.parameters()];
    decays = new float[rates.length];
    set(0, shape.offset(), 1, DECAY);
    for (int l = 0; l < muons.length; l++) {
      Architecture.Part layer = network.part(l);
      if (takesMuon(layer)) {
        muons[l] = new Muon(layer.units(), layer.columns(), arena);
      }
      double size = takesMuon(layer) ? Math.sqrt(Math.max(layer.units(), layer.columns())) : 1;
      Arrays.fill(rates, offsets[l], offsets[l + 1], (float) (HIDDEN_RATE * size));
    }
    for (int l = 0; l < network.depth(); l++) {
      int columns = network.part(l).columns();
      for (int bias = offsets[l] + columns - 1; bias < offsets[l + 1]; bias += columns) {
        decays[bias] = 0;
      }
    }
    for (Column column : shape.embedding().columns()) {
      int at = shape.offset();
      set(at + column.start(), at + column.ramps(), SCALE_RATE, 0);
      set(at + column.ramps(), at + column.frequencies(), MIX_RATE, DECAY);
      set(at + column.frequencies(), at + column.end(), WAVE_RATE, 0);
    }
  }

  static boolean takesMuon(Architecture.Part hidden) {
    return hidden.inputs() <= WIDEST_MUON;
  }

  private void set(int from, int to, double rate, double decay) {
    Arrays.fill(rates, from, to, (float) rate);
    Arrays.fill(decays, from, to, (float) (rate * decay));
  }

  /**
   * Takes a step, and overwrites the gradient.
   *
   * @param step counts from 1
   * @param averaging the share of the way that the average moves to the new weights
   */
  void step(State state, float[] gradient, long step, double stepSize, double averaging) {
    float unbiased =
        (float)
            (Math.sqrt(1 - Math.pow(SQUARES_MOMENTUM, (double) step))
                / (1 - Math.pow(MOMENTUM, (double) step)));
    for (int l = 0; l < muons.length; l++) {
      if (takesMuon(network.part(l))) {
        nesterov(state.momentum, gradient, offsets[l], offsets[l + 1]);
        muons[l].orthogonalize(gradient, offsets[l]);
      } else {
        adam(state, gradient, offsets[l], offsets[l + 1], unbiased);
      }
    }
    adam(state, gradient, offsets[muons.length], gradient.length, unbiased);
    move(state.weights, gradient, (float) stepSize);
    blend((float) averaging, state.weights, state.average);
  }

  private static void nesterov(float[] momentum, float[] gradient, int from, int to) {
    for (int p = from; p < to; p++) {
      momentum[p] = MOMENTUM * momentum[p] + gradient[p] + TINY;
      gradient[p] += MOMENTUM * momentum[p];
    }
  }

  private static void adam(State state, float[] gradient, int from, int to, float unbiased) {
    float[] momentum = state.momentum;
    float[] squares = state.squares;
    for (int p = from; p < to; p++) {
      float g = gradient[p] + TINY;
      momentum[p] += (1 - MOMENTUM) * (g - momentum[p]);
      squares[p] += (1 - SQUARES_MOMENTUM) * (g * g - squares[p]);
      gradient[p] = unbiased * momentum[p] / ((float) Math.sqrt(squares[p]) + 1e-8f);
    }
  }

  private void move(float[] weights, float[] direction, float stepSize) {
    for (int p = 0; p < weights.length; p++) {
      weights[p] -= stepSize * (rates[p] * direction[p] + decays[p] * weights[p]);
    }
  }

  private static void blend(float share, float[] from, float[] into) {
    for (int p = 0; p < into.length; p++) {
      into[p] += share * (from[p] - into[p]);
    }
  }
}

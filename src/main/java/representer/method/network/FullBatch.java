package representer.method.network;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;
import representer.fit.Effort;
import representer.fit.tuning.Predictor;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.rows.Workers;

/**
 * Passes that take every row through a network.
 *
 * @param weight of all rows
 * @param rows their number
 * @param isEven whether the workers' rows have about the same weight
 */
record FullBatch(Workers workers, double weight, long rows, boolean isEven, Effort effort) {
  private static final int LONGEST_TILE = 256;

  /** The mean square of the workers' weights may be this many times their squared mean. */
  private static final double EVEN = 1.05;

  /** The mean loss, and its gradient if that was asked for. */
  record Evaluation(double loss, double[] gradient) {}

  /** Makes one pass, to count the rows. */
  static FullBatch of(Workers workers, Effort effort) {
    double[] totals = effort.counting(workers).run(new Count())[0];
    boolean isEven = totals[2] * totals[3] <= EVEN * totals[0] * totals[0];
    return new FullBatch(workers, totals[0], Math.round(totals[1]), isEven, effort);
  }

  Evaluation evaluateLoss(
      Objective objective, Weights weights, Precision precision, boolean withGradient) {
    effort.addPasses(1);
    effort.addFlops(rows * weights.shape().flopsARow() / (withGradient ? 1 : 3));
    Tiling tiling = new Tiling(objective, weights, precision, tile());
    double[][] sums = workers.run(new GradientPass(tiling, rows / weight, withGradient));
    return new Evaluation(sums[0][0] / rows, Vectors.times(1.0 / rows, sums[1]));
  }

  /** Returns the objective, and writes its gradient. */
  double evaluate(Objective objective, Weights weights, Precision precision, double[] gradient) {
    Evaluation evaluation = evaluateLoss(objective, weights, precision, /* withGradient= */ true);
    double[] curvatures = objective.curvatures(weights.shape());
    Arrays.setAll(
        gradient,
        i -> evaluation.gradient()[i] + objective.lambda() * curvatures[i] * weights.values()[i]);
    return evaluation.loss() + objective.lambda() * objective.norm(weights);
  }

  Predictor predictor(Objective objective, Weights weights) {
    return new Tiling(objective, weights, Precision.FLOAT, tile());
  }

  /** Returns a length that cuts a small table evenly. */
  private int tile() {
    long tiles = (rows + LONGEST_TILE - 1) / LONGEST_TILE;
    return (int) ((rows + tiles - 1) / tiles);
  }

  private record Tiling(Objective objective, Weights weights, Precision precision, int length)
      implements Predictor {
    Batch batch() {
      return new Batch(objective, weights.shape().features(), length);
    }

    BatchBackprop network(Arena arena) {
      BatchBackprop network = new BatchBackprop(weights.shape(), length, precision, arena);
      network.load(weights.values());
      return network;
    }

    @Override
    public Function<Block, double[]> open(Arena arena) {
      Batch batch = batch();
      BatchBackprop network = network(arena);
      return block -> {
        double[] f = new double[block.rows() * objective.loss().outputs()];
        for (int i = 0; i < block.rows(); i++) {
          batch.add(block, i, 1);
          if (batch.isFull() || i + 1 == block.rows()) {
            network.forward(batch);
            batch.writePredictions(f);
            batch.clear();
          }
        }
        return f;
      };
    }
  }

  private record GradientPass(Tiling tiling, double scale, boolean withGradient)
      implements ArraySums {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      double[] loss = {0};
      double[] gradient = new double[withGradient ? tiling.weights().values().length : 0];
      Batch batch = tiling.batch();
      try (Arena arena = new Arena()) {
        BatchBackprop network = tiling.network(arena);
        while (blocks.hasNext()) {
          Block block = blocks.next();
          for (int i = 0; i < block.rows(); i++) {
            batch.add(block, i, scale * block.weights()[i]);
            if (batch.isFull() || (i + 1 == block.rows() && !blocks.hasNext())) {
              network.forward(batch);
              loss[0] += batch.differentiate();
              if (withGradient) {
                network.backward(batch);
                network.addGradient(gradient);
              }
              batch.clear();
            }
          }
        }
      }
      return new double[][] {loss, gradient};
    }

    @Override
    public long bytes() {
      return 1024 + (withGradient ? Double.BYTES * tiling.weights().shape().parameters() : 0);
    }
  }

  /** Sums the weights, the rows, the workers, and each worker's squared weight. */
  private record Count() implements ArraySums {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      double[] totals = {0, 0, 1, 0};
      blocks.forEachRemaining(
          block -> {
            totals[0] += Arrays.stream(block.weights()).sum();
            totals[1] += block.rows();
          });
      totals[3] = totals[0] * totals[0];
      return new double[][] {totals};
    }
  }
}

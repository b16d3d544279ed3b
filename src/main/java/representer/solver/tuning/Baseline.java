package representer.solver.tuning;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import representer.data.Block;
import representer.data.Folds;
import representer.data.Pass;
import representer.data.Rows;
import representer.space.Loss;

/**
 * The constant prediction that a fit should beat.
 *
 * @param weights of the rows never held out, then of each fold
 * @param means the mean target of each of those groups
 */
public record Baseline(Rows rows, Loss loss, double[] weights, double[][] means) {
  /** Makes one pass. */
  public static Baseline of(Rows rows, Loss loss, Scheme scheme) {
    double[][] groups = rows.run(new Means(loss, scheme.folds() + 1));
    int outputs = loss.outputs();
    return new Baseline(
        rows,
        loss,
        Arrays.stream(groups).mapToDouble(group -> group[outputs]).toArray(),
        Arrays.stream(groups).map(group -> Arrays.copyOf(group, outputs)).toArray(double[][]::new));
  }

  /** Returns the weight of the rows outside a fold. */
  public double weight(int heldOut) {
    return IntStream.range(0, weights.length)
        .filter(group -> Folds.trains(group - 1, heldOut))
        .mapToDouble(group -> weights[group])
        .sum();
  }

  /** Returns the constant for all rows. */
  public double[] constant() {
    return constant(Folds.NONE);
  }

  /** Returns the constant for the rows outside a fold. */
  private double[] constant(int heldOut) {
    double[] mean = new double[loss.outputs() + 1];
    for (int group = 0; group < weights.length; group++) {
      if (Folds.trains(group - 1, heldOut)) {
        include(mean, means[group], weights[group]);
      }
    }
    return loss.constant(Arrays.copyOf(mean, loss.outputs()));
  }

  /** Scores, in one pass, each fold by the constant of the others. */
  public Scores onFolds() {
    double[][] constants = new double[weights.length][];
    Arrays.setAll(constants, group -> constant(group - 1));
    return rows.run(new Score(loss, constants, 0));
  }

  /** Scores, in one pass, all rows by their one constant. */
  public Scores onAllRows() {
    double[][] constants = new double[weights.length][];
    Arrays.fill(constants, constant());
    return rows.run(new Score(loss, constants, Folds.NONE));
  }

  /** Moves a running mean, whose last entry is its weight. Equal values leave it exactly so. */
  private static void include(double[] mean, double[] values, double weight) {
    int outputs = mean.length - 1;
    mean[outputs] += weight;
    for (int c = 0; c < outputs && weight > 0; c++) {
      mean[c] += weight / mean[outputs] * (values[c] - mean[c]);
    }
  }

  private record Means(Loss loss, int groups) implements Pass<double[][]> {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      double[][] means = new double[groups][loss.outputs() + 1];
      double[] target = new double[loss.outputs()];
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          loss.target(block.y(), i * block.labels(), target);
          include(means[block.folds()[i] + 1], target, block.weights()[i]);
        }
      }
      return means;
    }

    @Override
    public double[][] merge(double[][] left, double[][] right) {
      for (int group = 0; group < groups; group++) {
        include(left[group], right[group], right[group][loss.outputs()]);
      }
      return left;
    }

    @Override
    public long bytes() {
      return 1024 + (long) Double.BYTES * groups * (loss.outputs() + 1);
    }
  }

  private record Score(Loss loss, double[][] constants, int firstFold) implements Pass<Scores> {
    @Override
    public Scores sum(Iterator<Block> blocks) {
      Scores scores = new Scores(loss);
      double[] gradient = new double[loss.outputs()];
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          if (block.folds()[i] >= firstFold) {
            double[] f = constants[block.folds()[i] + 1];
            int at = i * block.labels();
            scores.add(
                f, block.y(), at, block.weights()[i], loss.evaluate(f, block.y(), at, gradient));
          }
        }
      }
      return scores;
    }

    @Override
    public Scores merge(Scores left, Scores right) {
      return left.merge(right);
    }
  }
}

package representer.method.sparse.lasso;

import java.util.Arrays;
import representer.linalg.Vectors;
import representer.method.sparse.lasso.AtomRanges.BlockGradients;
import representer.rows.Block;

/**
 * Stands a few rows in for a block, so that a scan can estimate every atom's score cheaply. Rows
 * are taken in proportion to their gradients, which keeps those of a rare class.
 */
final class RowScreen {
  /** The share of the rows that is taken. */
  static final double SHARE = 0.125;

  /** The sample is matched to the block on each feature only if it has this many rows for each. */
  private static final int ROWS_A_FEATURE = 4;

  private RowScreen() {}

  /** Returns some rows, with gradients whose product with an atom estimates the whole block's. */
  static BlockGradients thin(Block block, double[] gradients, int columns) {
    double[] chances = chances(gradients, block.rows(), columns);
    int[] taken = new int[block.rows()];
    int count = 0;
    // Systematic sampling: a row is taken whenever the chances pass a whole number.
    double due = 0.5;
    for (int i = 0; i < block.rows(); i++) {
      due += chances[i];
      if (due >= 1) {
        due--;
        taken[count++] = i;
      }
    }
    if (count == 0) {
      return new BlockGradients(block, gradients);
    }
    int[] rows = Arrays.copyOf(taken, count);
    double[] scaled = Vectors.rows(gradients, rows, columns);
    Arrays.setAll(scaled, at -> scaled[at] / chances[rows[at / columns]]);
    BlockGradients sample = new BlockGradients(block.select(rows), scaled);
    int features = block.width() * ROWS_A_FEATURE <= count ? block.width() : 0;
    for (int feature = -1; feature < features; feature++) {
      match(new BlockGradients(block, gradients), sample, feature);
    }
    return sample;
  }

  private static double[] chances(double[] gradients, int rows, int columns) {
    double[] totals = new double[columns];
    for (int at = 0; at < gradients.length; at++) {
      totals[at % columns] += Math.abs(gradients[at]);
    }
    double[] chances = new double[rows];
    for (int i = 0; i < rows; i++) {
      for (int c = 0; c < columns; c++) {
        chances[i] += totals[c] > 0 ? Math.abs(gradients[i * columns + c]) / totals[c] : 0;
      }
      chances[i] = Math.min(1, chances[i] * SHARE * rows / columns);
    }
    return chances;
  }

  /**
   * Moves the sample's gradients the least that gives them the block's product with one centred
   * feature, or for -1 with a constant. An atom's linear part then adds little noise to its score.
   */
  private static void match(BlockGradients all, BlockGradients sample, int feature) {
    double[] few = values(sample.block(), feature);
    double[] many = values(all.block(), feature);
    double mean = feature < 0 ? 0 : Arrays.stream(few).sum() / few.length;
    Arrays.setAll(few, i -> few[i] - mean);
    Arrays.setAll(many, i -> many[i] - mean);
    double square = Vectors.dot(few, few);
    // A feature that the sample all but misses would get a huge correction.
    if (square > SHARE / 4 * Vectors.dot(many, many)) {
      double[] missing =
          Vectors.plus(product(many, all.gradients()), -1, product(few, sample.gradients()));
      for (int i = 0, at = 0; i < few.length; i++) {
        for (double each : missing) {
          sample.gradients()[at++] += few[i] / square * each;
        }
      }
    }
  }

  private static double[] values(Block block, int feature) {
    double[] x = block.x();
    int width = block.width();
    double[] values = new double[block.rows()];
    Arrays.setAll(values, i -> feature < 0 ? 1 : x[i * width + feature]);
    return values;
  }

  private static double[] product(double[] values, double[] gradients) {
    double[] sums = new double[gradients.length / values.length];
    for (int i = 0; i < values.length; i++) {
      for (int c = 0; c < sums.length; c++) {
        sums[c] += values[i] * gradients[i * sums.length + c];
      }
    }
    return sums;
  }
}

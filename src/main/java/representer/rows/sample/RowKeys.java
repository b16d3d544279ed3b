package representer.rows.sample;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import representer.rows.Block;
import representer.rows.BlockMap;
import representer.rows.ColumnSet;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.SparseRows;
import representer.rows.stats.TableStatistics;

/**
 * The hashes of rows, on which every fold, sample and shuffle rests. They come from a row's values,
 * so they are the same in any layout, and copies of a row share them.
 */
public final class RowKeys {
  private static final int ROWS_AT_ONCE = 64;

  private RowKeys() {}

  /** Folds values into a hash. */
  public static long combine(long hash, double[] values) {
    return combine(hash, values, 0, values.length);
  }

  /** Folds one row of a row-major array into a hash. */
  public static long combine(long hash, double[] values, int row, int width) {
    long all = hash;
    for (int j = row * width; j < (row + 1) * width; j++) {
      all = Seeds.combine(all, bits(values[j]));
    }
    return all;
  }

  /** Returns keys that no seed changes, from the exact values of all of a block's features. */
  public static long[] ofAllFeatures(Block block) {
    return exact(0, IntStream.range(0, block.width()).toArray()).apply(block).keys();
  }

  /** Returns keys that also tell rows of other labels apart. */
  public static long[] withLabels(long[] keys, Block block) {
    long[] all = keys.clone();
    int labels = block.labels();
    for (int k = 0; k < block.y().length; k++) {
      all[k / labels] = Seeds.combine(all[k / labels], bits(block.y()[k])) >>> 1;
    }
    return all;
  }

  /**
   * Returns keys that only copies of a row share: those with its labels, group, time and offset.
   */
  public static long[] ofCopies(long[] keys, Block block) {
    long[] all = withLabels(keys, block);
    for (int i = 0; i < block.groups().length; i++) {
      all[i] = Seeds.combine(all[i], block.groups()[i]) >>> 1;
    }
    for (int i = 0; i < block.times().length; i++) {
      all[i] = Seeds.combine(all[i], bits(block.times()[i])) >>> 1;
    }
    for (int i = 0; i < block.offsets().length; i++) {
      all[i] = Seeds.combine(all[i], bits(block.offsets()[i])) >>> 1;
    }
    return all;
  }

  /**
   * The number of rows, and a sum of their keys and weights that does not depend on their order.
   */
  public record Checksum(long rows, long sum) implements Serializable {}

  public static Checksum checksum(Rows keyed) {
    return keyed.run(new Summing());
  }

  /** Adding zero turns -0.0 into 0.0. */
  private static long bits(double value) {
    return Double.doubleToRawLongBits(value + 0.0);
  }

  /** Gives each row a key, uniform on [0, 2^63), from its exact values in the given columns. */
  public static BlockMap exact(long seed, int[] columns) {
    return keys(seed, columns, (rank, value) -> bits(value));
  }

  /**
   * Gives each row a key from the features that vary, whatever their units. Folds and samples are
   * then the same in grams as in kilograms.
   */
  public static Rows unitFree(Rows rows, long seed, TableStatistics statistics) {
    int[] columns = statistics.varyingFeatures();
    BlockMap keys = keys(seed, columns, UnitFreeBits.of(statistics.features(), columns));
    return rows.map(statistics.isSparse() ? rows.share(keys) : keys);
  }

  /** What is hashed of a cell, given its column's rank among those hashed. */
  interface CellBits extends Serializable {
    long of(int rank, double value);
  }

  private static BlockMap keys(long seed, int[] columns, CellBits bits) {
    long start = Seeds.derive(seed, "rows");
    ColumnSet hashed = new ColumnSet(columns);
    return block -> {
      long[] keys = new long[block.rows()];
      Arrays.fill(keys, start);
      SparseRows sparse = block.sparse();
      if (sparse == null) {
        hash(block.x(), block.width(), hashed.toArray(), bits, keys);
      } else {
        hash(sparse, hashed, bits, keys);
      }
      Arrays.setAll(keys, i -> keys[i] >>> 1);
      return block.withKeys(keys);
    };
  }

  /** Gives each row the key of its group, so that whatever goes by keys keeps groups whole. */
  public static BlockMap ofGroups(long seed) {
    long start = Seeds.derive(seed, "groups");
    return block ->
        block.withKeys(
            Arrays.stream(block.groups())
                .map(group -> Seeds.combine(start, group) >>> 1)
                .toArray());
  }

  private static void hash(double[] x, int width, int[] columns, CellBits bits, long[] keys) {
    // A few rows are the inner loop: their hashes overlap in the processor, and they stay in cache.
    for (int from = 0; from < keys.length; from += ROWS_AT_ONCE) {
      int to = Math.min(from + ROWS_AT_ONCE, keys.length);
      for (int rank = 0; rank < columns.length; rank++) {
        int column = columns[rank];
        for (int i = from; i < to; i++) {
          keys[i] = Seeds.combine(keys[i], bits.of(rank, x[i * width + column]));
        }
      }
    }
  }

  /**
   * Columns go by their rank, so that the keys do not depend on those left out. The entries' hashes
   * are summed, not chained, so that they overlap in the processor.
   */
  private static void hash(SparseRows x, ColumnSet columns, CellBits bits, long[] keys) {
    for (int i = 0; i < keys.length; i++) {
      long sum = 0;
      for (int e = x.starts()[i]; e < x.starts()[i + 1]; e++) {
        int rank = columns.rank(x.columns()[e]);
        if (rank >= 0 && x.values()[e] != 0) {
          sum += Seeds.combine(keys[i] + rank * Seeds.GOLDEN_RATIO, bits.of(rank, x.values()[e]));
        }
      }
      keys[i] = Seeds.combine(keys[i], sum);
    }
  }

  private record Summing() implements Pass<Checksum> {
    @Override
    public Checksum sum(Iterator<Block> blocks) {
      long rows = 0;
      long sum = 0;
      while (blocks.hasNext()) {
        Block block = blocks.next();
        rows += block.rows();
        for (int i = 0; i < block.rows(); i++) {
          sum += Seeds.combine(block.keys()[i], bits(block.weights()[i]));
        }
      }
      return new Checksum(rows, sum);
    }

    @Override
    public Checksum merge(Checksum left, Checksum right) {
      return new Checksum(left.rows + right.rows, left.sum + right.sum);
    }
  }

  /** Makes keys that tell apart rows with the same features but other labels. */
  public static Block withLabels(Block block) {
    long[] keys = new long[block.rows()];
    Arrays.setAll(keys, i -> combine(block.keys()[i], block.y(), i, block.labels()) >>> 1);
    return block.withKeys(keys);
  }
}

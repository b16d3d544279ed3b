package representer.method.sparse.lasso;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import representer.linalg.Parallel;
import representer.rows.Block;
import representer.rows.SparseRows;

/** A sparse table on the driver, by columns. */
final class SparseColumns {
  /** Blocks are transposed in so many runs, side by side. */
  private static final int RUNS = 4;

  /** Column j has the entries from {@code starts[j]} up to {@code starts[j + 1]}. */
  private final int[] starts;

  private final int[] rows;
  private final double[] values;
  private final Block labels;

  SparseColumns(List<Block> blocks, int width) {
    int[] firstRows = new int[blocks.size() + 1];
    for (int b = 0; b < blocks.size(); b++) {
      firstRows[b + 1] = firstRows[b] + blocks.get(b).rows();
    }
    int[][] places = new int[RUNS][width];
    inRuns(blocks, (run, b, x) -> count(x, places[run]));
    starts = new int[width + 1];
    for (int j = 0; j < width; j++) {
      starts[j + 1] = starts[j];
      for (int[] own : places) {
        int count = own[j];
        own[j] = starts[j + 1];
        starts[j + 1] += count;
      }
    }
    rows = new int[starts[width]];
    values = new double[rows.length];
    inRuns(
        blocks,
        (run, b, x) -> {
          for (int i = 0; i < x.rows(); i++) {
            scatter(x, i, firstRows[b] + i, places[run]);
          }
        });
    labels =
        new Block(
            new double[0],
            blocks.stream().flatMapToDouble(block -> Arrays.stream(block.y())).toArray(),
            blocks.stream().flatMapToDouble(block -> Arrays.stream(block.weights())).toArray(),
            blocks.stream().flatMapToInt(block -> Arrays.stream(block.folds())).toArray());
  }

  private interface BlockWork {
    void run(int run, int block, SparseRows x);
  }

  private static void inRuns(List<Block> blocks, BlockWork work) {
    Parallel.forEach(
        RUNS,
        run -> {
          for (int b = blocks.size() * run / RUNS; b < blocks.size() * (run + 1) / RUNS; b++) {
            work.run(run, b, Objects.requireNonNull(blocks.get(b).sparse()));
          }
        });
  }

  private static void count(SparseRows x, int[] counts) {
    int[] columns = x.columns();
    for (int e = 0, end = x.entries(); e < end; e++) {
      counts[columns[e]]++;
    }
  }

  private void scatter(SparseRows x, int from, int row, int[] places) {
    for (int e = x.starts()[from], end = x.starts()[from + 1]; e < end; e++) {
      int place = places[x.columns()[e]]++;
      rows[place] = row;
      values[place] = x.values()[e];
    }
  }

  /** Returns all rows' labels, weights and folds, as a block without features. */
  Block labels() {
    return labels;
  }

  int width() {
    return starts.length - 1;
  }

  int entries() {
    return rows.length;
  }

  int entries(int column) {
    return starts[column + 1] - starts[column];
  }

  /**
   * Copies a column from a place on, times each row's factor and scaled to length 1, so that it is
   * within the range of a float. Returns the length that it had.
   */
  double copyUnit(int column, double[] factors, int[] intoRows, float[] into, int place) {
    int first = starts[column];
    int end = starts[column + 1];
    double square = 0;
    for (int e = first; e < end; e++) {
      double value = values[e] * factors[rows[e]];
      square += value * value;
    }
    double inverse = square > 0 ? 1 / Math.sqrt(square) : 0;
    for (int e = first; e < end; e++) {
      into[place + e - first] = (float) (values[e] * factors[rows[e]] * inverse);
    }
    System.arraycopy(rows, first, intoRows, place, end - first);
    return Math.sqrt(square);
  }

  double dot(int column, double[] byRow) {
    // Two sums at once, since each addition must wait for the last of its own.
    double even = 0;
    double odd = 0;
    int e = starts[column];
    int last = starts[column + 1] - 1;
    for (; e < last; e += 2) {
      even += values[e] * byRow[rows[e]];
      odd += values[e + 1] * byRow[rows[e + 1]];
    }
    return even + odd + (e == last ? values[e] * byRow[rows[e]] : 0);
  }

  /** byRow += factor x. */
  void add(int column, double factor, double[] byRow) {
    for (int e = starts[column], end = starts[column + 1]; e < end; e++) {
      byRow[rows[e]] += factor * values[e];
    }
  }
}

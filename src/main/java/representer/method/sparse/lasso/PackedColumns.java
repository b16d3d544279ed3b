package representer.method.sparse.lasso;

/**
 * Some sparse columns, weighted by row and packed in float, so that sweeps over them run from the
 * cache. They serve only as a metric, whose rounding the next step corrects. Its memory is reused.
 */
final class PackedColumns {
  private int[] starts = {0};
  private double[] lengths = {};
  private int[] rows = {};
  private float[] values = {};

  /** Takes these columns in place of any that it has, with each row times its factor. */
  void load(SparseColumns table, long[] columns, double[] factors) {
    starts = new int[columns.length + 1];
    lengths = new double[columns.length];
    for (int k = 0; k < columns.length; k++) {
      starts[k + 1] = starts[k] + table.entries((int) columns[k]);
    }
    if (starts[columns.length] > rows.length) {
      rows = new int[(int) Math.min(table.entries(), 3L * starts[columns.length])];
      values = new float[rows.length];
    }
    for (int k = 0; k < columns.length; k++) {
      lengths[k] = table.copyUnit((int) columns[k], factors, rows, values, starts[k]);
    }
  }

  int entries(int place) {
    return starts[place + 1] - starts[place];
  }

  double square(int place) {
    return lengths[place] * lengths[place];
  }

  double dot(int place, double[] byRow) {
    // Two sums at once, since each addition must wait for the last of its own.
    double even = 0;
    double odd = 0;
    int e = starts[place];
    int last = starts[place + 1] - 1;
    for (; e < last; e += 2) {
      even += values[e] * byRow[rows[e]];
      odd += values[e + 1] * byRow[rows[e + 1]];
    }
    return lengths[place] * (even + odd + (e == last ? values[e] * byRow[rows[e]] : 0));
  }

  /** byRow += factor x. */
  void add(int place, double factor, double[] byRow) {
    double scaled = factor * lengths[place];
    for (int e = starts[place], end = starts[place + 1]; e < end; e++) {
      byRow[rows[e]] += scaled * values[e];
    }
  }
}

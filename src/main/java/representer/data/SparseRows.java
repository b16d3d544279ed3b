package representer.data;

import java.io.Serializable;

/**
 * Rows that are mostly zero. Row i has the entries from {@code starts[i]} up to {@code starts[i +
 * 1]}, in ascending columns. It is a class because Spark's Kryo cannot restore records.
 */
public final class SparseRows implements Serializable {
  private static final long serialVersionUID = 1;

  private final int width;
  private final int[] starts;
  private final int[] columns;
  private final double[] values;

  public SparseRows(int width, int[] starts, int[] columns, double[] values) {
    this.width = width;
    this.starts = starts;
    this.columns = columns;
    this.values = values;
  }

  public int rows() {
    return starts.length - 1;
  }

  public int width() {
    return width;
  }

  public int[] starts() {
    return starts;
  }

  public int[] columns() {
    return columns;
  }

  public double[] values() {
    return values;
  }
}

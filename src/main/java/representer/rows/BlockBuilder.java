package representer.rows;

import java.util.Arrays;

/** Gathers rows into blocks of a bounded size, dense or sparse. */
public final class BlockBuilder {
  private static final int MOST_ROWS = 2048;
  private static final int MOST_CELLS = 1 << 20;

  /** How a table's features are held. */
  public enum Storage {
    DENSE,
    SPARSE,
    /** Sparse, so that a category is one entry, but in blocks small enough to be made dense. */
    CODED
  }

  private final int width;
  private final int labels;
  private final boolean sparse;
  private final double[] y;
  private final double[] weights;
  private final int[] folds;
  private final int[] starts;

  /** Every cell of dense rows, or the entries of sparse ones. */
  private double[] x;

  private int[] columns = new int[0];
  private long[] groups = new long[0];
  private double[] times = new double[0];
  private double[] offsets = new double[0];
  private int entries;
  private int rows;

  public BlockBuilder(int width, int labels) {
    this(width, labels, Storage.DENSE);
  }

  public BlockBuilder(int width, int labels, Storage storage) {
    int cells = storage == Storage.SPARSE ? 0 : width;
    int capacity = Math.max(1, Math.min(MOST_ROWS, MOST_CELLS / (cells + labels)));
    this.width = width;
    this.labels = labels;
    this.sparse = storage != Storage.DENSE;
    this.x = new double[sparse ? 0 : capacity * cells];
    this.y = new double[capacity * labels];
    this.weights = new double[capacity];
    this.folds = new int[capacity];
    this.starts = new int[capacity + 1];
  }

  /** Copies a row in. A row of weight 0 is no row. */
  public void add(double[] features, double[] label, double weight, int fold) {
    if (weight > 0) {
      putAll(features, 0);
      endRow(label, 0, weight, fold);
    }
  }

  /** Copies in one row of a block of either kind. */
  public void add(Block block, int row) {
    SparseRows from = block.sparse();
    if (from == null) {
      putAll(block.x(), row * width);
    } else {
      for (int e = from.starts()[row]; e < from.starts()[row + 1]; e++) {
        put(from.columns()[e], from.values()[e]);
      }
    }
    if (block.groups().length > 0) {
      putGroup(block.groups()[row]);
    }
    if (block.times().length > 0) {
      putTime(block.times()[row]);
    }
    if (block.offsets().length > 0) {
      putOffset(block.offsets()[row]);
    }
    endRow(block.y(), row * labels, block.weights()[row], block.folds()[row]);
  }

  /** Sets one feature of the next row. Columns must ascend, and those left out are zero. */
  public void put(int column, double value) {
    if (!sparse) {
      x[rows * width + column] = value;
      return;
    }
    if (entries == x.length) {
      x = Arrays.copyOf(x, Math.max(MOST_ROWS, 2 * entries));
      columns = Arrays.copyOf(columns, x.length);
    }
    columns[entries] = column;
    x[entries++] = value;
  }

  /** Sets the group of the next row. Either every row has one, or none has. */
  public void putGroup(long group) {
    if (groups.length == 0) {
      groups = new long[weights.length];
    }
    groups[rows] = group;
  }

  /** Sets the time of the next row. Either every row has one, or none has. */
  public void putTime(double time) {
    if (times.length == 0) {
      times = new double[weights.length];
    }
    times[rows] = time;
  }

  /** Sets the offset of the next row. Either every row has one, or none has. */
  public void putOffset(double offset) {
    if (offsets.length == 0) {
      offsets = new double[weights.length];
    }
    offsets[rows] = offset;
  }

  private void putAll(double[] features, int at) {
    if (!sparse) {
      System.arraycopy(features, at, x, rows * width, width);
      return;
    }
    for (int j = 0; j < width; j++) {
      if (features[at + j] != 0) {
        put(j, features[at + j]);
      }
    }
  }

  /** Ends the row that {@link #put} began, with the labels from {@code at} and a weight above 0. */
  public void endRow(double[] label, int at, double weight, int fold) {
    System.arraycopy(label, at, y, rows * labels, labels);
    weights[rows] = weight;
    folds[rows++] = fold;
    starts[rows] = entries;
  }

  public boolean isFull() {
    return rows == weights.length || entries >= MOST_CELLS;
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  /** Returns the rows added since the last call, of which there must be some. */
  public Block take() {
    double[] values = Arrays.copyOf(x, sparse ? entries : rows * width);
    Block block =
        new Block(
            values,
            Arrays.copyOf(y, rows * labels),
            Arrays.copyOf(weights, rows),
            Arrays.copyOf(folds, rows));
    if (sparse) {
      block =
          block.withX(
              new SparseRows(
                  width, Arrays.copyOf(starts, rows + 1), Arrays.copyOf(columns, entries), values));
    }
    if (groups.length > 0) {
      block = block.withGroups(Arrays.copyOf(groups, rows));
    }
    if (times.length > 0) {
      block = block.withTimes(Arrays.copyOf(times, rows));
    }
    if (offsets.length > 0) {
      block = block.withOffsets(Arrays.copyOf(offsets, rows));
    }
    Arrays.fill(x, 0, values.length, 0);
    rows = 0;
    entries = 0;
    return block;
  }
}

package representer.data;

import java.util.Arrays;

/** Gathers rows into blocks of a bounded size. */
public final class BlockBuilder {
  private static final int MOST_ROWS = 2048;
  private static final int MOST_CELLS = 1 << 20;

  private final int width;
  private final int labels;
  private final double[] x;
  private final double[] y;
  private final double[] weights;
  private final int[] folds;
  private int rows;

  public BlockBuilder(int width, int labels) {
    int capacity = Math.max(1, Math.min(MOST_ROWS, MOST_CELLS / (width + labels)));
    this.width = width;
    this.labels = labels;
    this.x = new double[capacity * width];
    this.y = new double[capacity * labels];
    this.weights = new double[capacity];
    this.folds = new int[capacity];
  }

  /** Copies a row in. A row of weight 0 is no row. */
  public void add(double[] features, double[] label, double weight, int fold) {
    if (weight > 0) {
      System.arraycopy(features, 0, x, rows * width, width);
      System.arraycopy(label, 0, y, rows * labels, labels);
      weights[rows] = weight;
      folds[rows++] = fold;
    }
  }

  public boolean isFull() {
    return rows == weights.length;
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  /** Returns the rows added since the last call, of which there must be some. */
  public Block take() {
    int count = rows;
    rows = 0;
    return new Block(
        Arrays.copyOf(x, count * width),
        Arrays.copyOf(y, count * labels),
        Arrays.copyOf(weights, count),
        Arrays.copyOf(folds, count));
  }
}

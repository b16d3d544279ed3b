package representer.data;

import java.io.Serializable;

/**
 * Consecutive rows of a table, row-major. Blocks are shared between passes, so nothing writes to
 * their arrays. It is a class because Spark's Kryo cannot restore records.
 */
public final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  private final double[] x;
  private final double[] y;
  private final double[] weights;
  private final int[] folds;
  private final long[] keys;

  /** A block as read, whose rows have no keys yet. */
  public Block(double[] x, double[] y, double[] weights, int[] folds) {
    this(x, y, weights, folds, new long[0]);
  }

  private Block(double[] x, double[] y, double[] weights, int[] folds, long[] keys) {
    this.x = x;
    this.y = y;
    this.weights = weights;
    this.folds = folds;
    this.keys = keys;
  }

  public int rows() {
    return weights.length;
  }

  /** Returns the number of features. */
  public int width() {
    return x.length / rows();
  }

  /** Returns the number of label columns. */
  public int labels() {
    return y.length / rows();
  }

  public double[] x() {
    return x;
  }

  /** Returns the labels; a class is its index in {@link Columns#classes()}. */
  public double[] y() {
    return y;
  }

  /** Returns the weights, all above 0. */
  public double[] weights() {
    return weights;
  }

  /** Returns the fold that holds each row out, or {@link Folds#NONE}. */
  public int[] folds() {
    return folds;
  }

  /** Returns a hash of each row's features, which is all that its random draws depend on. */
  public long[] keys() {
    return keys;
  }

  public Block withX(double[] replacement) {
    return new Block(replacement, y, weights, folds, keys);
  }

  public Block withY(double[] replacement) {
    return new Block(x, replacement, weights, folds, keys);
  }

  public Block withFolds(int[] replacement) {
    return new Block(x, y, weights, replacement, keys);
  }

  public Block withKeys(long[] replacement) {
    return new Block(x, y, weights, folds, replacement);
  }
}

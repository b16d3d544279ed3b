package representer.rows;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;

/**
 * Consecutive rows of a table, row-major. Blocks are shared between passes, so nothing writes to
 * their arrays. It is a class because Spark's Kryo cannot restore records.
 */
public final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  private static final long[] NO_GROUPS = {};
  private static final double[] NO_NUMBERS = {};

  private final double[] x;
  private final @Nullable SparseRows sparse;
  private final double[] y;
  private final double[] weights;
  private final int[] folds;
  private final long[] keys;
  private final long[] groups;
  private final double[] times;
  private final double[] offsets;

  /** A block as read, whose rows have no keys yet. */
  public Block(double[] x, double[] y, double[] weights, int[] folds) {
    this(x, null, y, weights, folds, new long[0], NO_GROUPS, NO_NUMBERS, NO_NUMBERS);
  }

  private Block(
      double[] x,
      @Nullable SparseRows sparse,
      double[] y,
      double[] weights,
      int[] folds,
      long[] keys,
      long[] groups,
      double[] times,
      double[] offsets) {
    this.x = x;
    this.sparse = sparse;
    this.y = y;
    this.weights = weights;
    this.folds = folds;
    this.keys = keys;
    this.groups = groups;
    this.times = times;
    this.offsets = offsets;
  }

  public int rows() {
    return weights.length;
  }

  /** Returns the number of features. */
  public int width() {
    return sparse == null ? x.length / rows() : sparse.width();
  }

  /** Returns the number of label columns. */
  public int labels() {
    return y.length / rows();
  }

  public double[] x() {
    if (sparse != null) {
      throw new IllegalStateException("these rows are sparse");
    }
    return x;
  }

  /** Returns the features of a sparse block, which only a method that asks for them is given. */
  public @Nullable SparseRows sparse() {
    return sparse;
  }

  /** Returns the labels; a class is its index among the table's classes. */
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

  /** Returns a hash of each row's group; none if the table has no group column. */
  public long[] groups() {
    return groups;
  }

  /** Returns each row's time; none if the table has no time column. */
  public double[] times() {
    return times;
  }

  /** Returns what is added to each row's outputs; none without an exposure or offset column. */
  public double[] offsets() {
    return offsets;
  }

  /** Returns a row's offset, or 0 if the table has none. */
  public double offset(int row) {
    return offsets.length > 0 ? offsets[row] : 0;
  }

  /** Adds a row's offset, if it has one, to each of its outputs. */
  public void addOffset(int row, double[] outputs) {
    for (int c = 0; c < outputs.length && offsets.length > 0; c++) {
      outputs[c] += offsets[row];
    }
  }

  /** Returns a copy of the rows from {@code from} up to {@code to}. */
  public Block slice(int from, int to) {
    return new Block(
        sparse == null ? Arrays.copyOfRange(x, from * width(), to * width()) : x,
        sparse == null ? null : sparse.slice(from, to),
        Arrays.copyOfRange(y, from * labels(), to * labels()),
        Arrays.copyOfRange(weights, from, to),
        Arrays.copyOfRange(folds, from, to),
        keys.length == 0 ? keys : Arrays.copyOfRange(keys, from, to),
        groups.length == 0 ? groups : Arrays.copyOfRange(groups, from, to),
        times.length == 0 ? times : Arrays.copyOfRange(times, from, to),
        offsets.length == 0 ? offsets : Arrays.copyOfRange(offsets, from, to));
  }

  /** Returns a copy of some rows, in the order given. It alone may have no rows. */
  public Block select(int[] chosen) {
    if (rows() == 0) {
      return this;
    }
    return new Block(
        sparse == null ? Vectors.rows(x, chosen, width()) : x,
        sparse == null ? null : sparse.select(chosen),
        Vectors.rows(y, chosen, labels()),
        Vectors.rows(weights, chosen, 1),
        Arrays.stream(chosen).map(i -> folds[i]).toArray(),
        keys.length == 0 ? keys : Arrays.stream(chosen).mapToLong(i -> keys[i]).toArray(),
        groups.length == 0 ? groups : Arrays.stream(chosen).mapToLong(i -> groups[i]).toArray(),
        times.length == 0 ? times : Vectors.rows(times, chosen, 1),
        offsets.length == 0 ? offsets : Vectors.rows(offsets, chosen, 1));
  }

  /** Copies some features of a row, dense or sparse, to {@code into[at]} and on. */
  public void copy(int row, int[] features, double[] into, int at) {
    int start = sparse == null ? row * width() : 0;
    for (int j = 0; j < features.length; j++) {
      into[at + j] = sparse == null ? x[start + features[j]] : sparse.get(row, features[j]);
    }
  }

  public Block withX(double[] replacement) {
    return new Block(replacement, null, y, weights, folds, keys, groups, times, offsets);
  }

  public Block withX(SparseRows replacement) {
    return new Block(new double[0], replacement, y, weights, folds, keys, groups, times, offsets);
  }

  public Block toDense() {
    return sparse == null ? this : withX(sparse.toDense());
  }

  public Block withY(double[] replacement) {
    return new Block(x, sparse, replacement, weights, folds, keys, groups, times, offsets);
  }

  public Block withWeights(double[] replacement) {
    return new Block(x, sparse, y, replacement, folds, keys, groups, times, offsets);
  }

  public Block withFolds(int[] replacement) {
    return new Block(x, sparse, y, weights, replacement, keys, groups, times, offsets);
  }

  public Block withGroups(long[] replacement) {
    return new Block(x, sparse, y, weights, folds, keys, replacement, times, offsets);
  }

  public Block withTimes(double[] replacement) {
    return new Block(x, sparse, y, weights, folds, keys, groups, replacement, offsets);
  }

  public Block withOffsets(double[] replacement) {
    return new Block(x, sparse, y, weights, folds, keys, groups, times, replacement);
  }

  public Block withKeys(long[] replacement) {
    return new Block(x, sparse, y, weights, folds, replacement, groups, times, offsets);
  }
}

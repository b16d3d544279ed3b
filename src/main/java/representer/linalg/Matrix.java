package representer.linalg;

import java.nio.FloatBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row-major view of memory that an {@link Arena} owns. Rows go in and out through Java arrays;
 * doubles suit either precision.
 */
public final class Matrix {
  /** The most elements that are copied in one go, and those that stay in the cache meanwhile. */
  private static final int MOST_PACKED = 1 << 20;

  private static final int PIECE = 1 << 12;

  final Storage storage;
  final int stride;

  /** The first element as native BLAS takes it, kept so that repeated products allocate nothing. */
  volatile @Nullable Object address;

  private final Precision precision;
  private final int top;
  private final int left;
  private final int rows;
  private final int columns;

  Matrix(
      Storage storage, Precision precision, int stride, int top, int left, int rows, int columns) {
    this.storage = storage;
    this.precision = precision;
    this.stride = stride;
    this.top = top;
    this.left = left;
    this.rows = rows;
    this.columns = columns;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  public Precision precision() {
    return precision;
  }

  /** Returns a view of the block whose first element is at (row, column). */
  public Matrix block(int row, int column, int height, int width) {
    Objects.checkFromIndexSize(row, height, rows);
    Objects.checkFromIndexSize(column, width, columns);
    return new Matrix(storage, precision, stride, top + row, left + column, height, width);
  }

  public Matrix rowRange(int from, int count) {
    return block(from, 0, count, columns);
  }

  public Matrix columnRange(int from, int count) {
    return block(0, from, rows, count);
  }

  public double get(int row, int column) {
    int at = index(row, column, 1);
    return precision == Precision.FLOAT
        ? storage.floats(top + row).get(at)
        : storage.doubles(top + row).get(at);
  }

  public void set(int row, int column, double value) {
    int at = index(row, column, 1);
    if (precision == Precision.FLOAT) {
      storage.floats(top + row).put(at, (float) value);
    } else {
      storage.doubles(top + row).put(at, value);
    }
  }

  /** Copies a row of a float matrix into the start of {@code into}. */
  public void read(int row, float[] into) {
    storage.floats(top + row).get(index(row, 0, columns), into, 0, columns);
  }

  public void read(int row, double[] into, int offset) {
    int at = index(row, 0, columns);
    if (precision == Precision.DOUBLE) {
      storage.doubles(top + row).get(at, into, offset, columns);
      return;
    }
    FloatBuffer floats = storage.floats(top + row);
    for (int j = 0; j < columns; j++) {
      into[offset + j] = floats.get(at + j);
    }
  }

  /** Fills a row of a float matrix from the start of {@code from}. */
  public void write(int row, float[] from) {
    storage.floats(top + row).put(index(row, 0, columns), from, 0, columns);
  }

  public void write(int row, double[] from, int offset) {
    int at = index(row, 0, columns);
    if (precision == Precision.DOUBLE) {
      storage.doubles(top + row).put(at, from, offset, columns);
      return;
    }
    FloatBuffer floats = storage.floats(top + row);
    for (int j = 0; j < columns; j++) {
      floats.put(at + j, (float) from[offset + j]);
    }
  }

  public void readAll(double[] into, int offset) {
    if (precision == Precision.FLOAT && isPacked()) {
      float[] all = new float[rows * columns];
      storage.floats(top).get(index(0, 0, columns), all);
      for (int i = 0; i < all.length; i++) {
        into[offset + i] = all[i];
      }
    } else if (isPacked()) {
      storage.doubles(top).get(index(0, 0, columns), into, offset, rows * columns);
    } else {
      for (int i = 0; i < rows; i++) {
        read(i, into, offset + i * columns);
      }
    }
  }

  public void writeAll(double[] from, int offset) {
    if (precision == Precision.FLOAT && isPacked()) {
      float[] all = new float[rows * columns];
      for (int i = 0; i < all.length; i++) {
        all[i] = (float) from[offset + i];
      }
      storage.floats(top).put(index(0, 0, columns), all);
    } else if (isPacked()) {
      storage.doubles(top).put(index(0, 0, columns), from, offset, rows * columns);
    } else {
      for (int i = 0; i < rows; i++) {
        write(i, from, offset + i * columns);
      }
    }
  }

  /** Copies a float matrix into an array, row-major, and allocates nothing. */
  public void readAll(float[] into, int offset) {
    int step = isPacked() ? rows : 1;
    for (int i = 0; i < rows; i += step) {
      storage.floats(top + i).get(index(i, 0, columns), into, offset + i * columns, step * columns);
    }
  }

  /** Fills a float matrix from a row-major array, and allocates nothing. */
  public void writeAll(float[] from, int offset) {
    int step = isPacked() ? rows : 1;
    for (int i = 0; i < rows; i += step) {
      storage.floats(top + i).put(index(i, 0, columns), from, offset + i * columns, step * columns);
    }
  }

  /** Adds a multiple of every element to its place in a row-major array, from an offset on. */
  public void addTo(double factor, double[] sums, int offset) {
    for (int row = 0, step = Math.max(1, PIECE / Math.max(1, columns)); row < rows; row += step) {
      double[] piece = rowRange(row, Math.min(step, rows - row)).toArray();
      for (int i = 0, to = offset + row * columns; i < piece.length; i++) {
        sums[to + i] += factor * piece[i];
      }
    }
  }

  /** Copies elements as they are stored, from a row's start on and through any padding. */
  void readRun(int row, float[] into, int length) {
    storage.floats(top + row).get(index(row, 0, columns), into, 0, length);
  }

  void readRun(int row, double[] into, int length) {
    storage.doubles(top + row).get(index(row, 0, columns), into, 0, length);
  }

  void writeRun(int row, float[] from, int length) {
    storage.floats(top + row).put(index(row, 0, columns), from, 0, length);
  }

  void writeRun(int row, double[] from, int length) {
    storage.doubles(top + row).put(index(row, 0, columns), from, 0, length);
  }

  /** Says whether its rows follow each other without a gap in one buffer, and are not too many. */
  private boolean isPacked() {
    return rows > 0
        && columns == stride
        && (long) rows * columns <= MOST_PACKED
        && storage.start(top + rows - 1) - storage.start(top) == (rows - 1) * stride;
  }

  public double[] toArray() {
    double[] values = new double[Math.multiplyExact(rows, columns)];
    readAll(values, 0);
    return values;
  }

  /** Copies the lower triangle of a square matrix, whatever its precision. */
  public void copyLowerFrom(Matrix source) {
    double[] line = new double[columns];
    for (int i = 0; i < rows; i++) {
      source.block(i, 0, 1, i + 1).read(0, line, 0);
      block(i, 0, 1, i + 1).write(0, line, 0);
    }
  }

  /** The index of the first element in its storage. */
  long offset() {
    return (long) top * stride + left;
  }

  private int index(int row, int column, int length) {
    Objects.checkIndex(row, rows);
    Objects.checkFromIndexSize(column, length, columns);
    return storage.start(top + row) + left + column;
  }
}

package representer.linalg;

import java.util.ArrayList;
import java.util.List;

/** Owns matrices, which may lie outside the heap, and frees them together. For one thread. */
public final class Arena implements AutoCloseable {
  private static final int CACHE_LINE = 64;
  private static final int CACHE_WAY = 1024;

  private final List<Storage> owned = new ArrayList<>();

  /** Returns a matrix of zeros. */
  public Matrix matrix(Precision precision, int rows, int columns) {
    int stride = Math.max(1, columns);
    // Rows a large power of two apart would all compete for the same cache sets.
    if (stride * precision.bytes() % CACHE_WAY == 0) {
      stride += CACHE_LINE / precision.bytes();
    }
    Storage storage = Backend.blas().allocate(precision, Math.max(1, rows), stride);
    owned.add(storage);
    return new Matrix(storage, precision, stride, 0, 0, rows, columns);
  }

  /** Returns a matrix holding the row-major values. */
  public Matrix copyOf(Precision precision, double[] values, int rows, int columns) {
    Matrix matrix = matrix(precision, rows, columns);
    matrix.writeAll(values, 0);
    return matrix;
  }

  @Override
  public void close() {
    owned.forEach(Storage::free);
    owned.clear();
  }
}

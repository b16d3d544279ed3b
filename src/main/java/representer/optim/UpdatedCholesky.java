package representer.optim;

import java.util.Arrays;
import representer.linalg.Vectors;

/** A = U'U, kept up to date in quadratic time as rows and columns of A come and go. */
final class UpdatedCholesky {
  /** Row i of U from its diagonal on, at the indices of its columns, so that loops vectorise. */
  private double[][] upper = {};

  private int size;

  /**
   * Appends a column, whose last entry is on the diagonal.
   *
   * @param damping the share by which that entry is raised, which keeps a singular A definite
   */
  void append(double[] column, double damping) {
    if (size == upper.length) {
      int capacity = size + 8 + size / 4;
      upper = Arrays.copyOf(upper, capacity);
      Arrays.setAll(
          upper, i -> i < size ? Arrays.copyOf(upper[i], capacity) : new double[capacity]);
    }
    double least = damping * column[size];
    forward(column);
    for (int i = 0; i < size; i++) {
      upper[i][size] = column[i];
    }
    upper[size][size] =
        Math.sqrt(least + Math.max(0, column[size] - Vectors.dot(column, 0, column, 0, size)));
    size++;
  }

  /** Removes a column, and rotates the rows below it back into a triangle. */
  void remove(int index) {
    size--;
    for (int i = 0; i <= size; i++) {
      int from = Math.max(index, i - 1);
      System.arraycopy(upper[i], from + 1, upper[i], from, size - from);
    }
    for (int i = index; i < size; i++) {
      rotate(upper[i], upper[i + 1], i, size);
    }
  }

  /** Replaces the start of b by A^-1 times it. */
  void solve(double[] b) {
    forward(b);
    for (int i = size - 1; i >= 0; i--) {
      b[i] = (b[i] - Vectors.dot(upper[i], i + 1, b, i + 1, size - i - 1)) / upper[i][i];
    }
  }

  private void forward(double[] b) {
    for (int i = 0; i < size; i++) {
      b[i] /= upper[i][i];
      subtract(b[i], upper[i], b, i + 1, size);
    }
  }

  private static void subtract(double factor, double[] row, double[] b, int from, int to) {
    for (int j = from; j < to; j++) {
      b[j] -= factor * row[j];
    }
  }

  private static void rotate(double[] above, double[] below, int from, int to) {
    double length = Math.sqrt(above[from] * above[from] + below[from] * below[from]);
    double cosine = above[from] / length;
    double sine = below[from] / length;
    for (int j = from; j < to; j++) {
      double top = above[j];
      double bottom = below[j];
      above[j] = cosine * top + sine * bottom;
      below[j] = cosine * bottom - sine * top;
    }
  }
}

package representer.linalg;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Matrix arithmetic on row-major arrays, for work that is worth a copy into BLAS's memory. */
public final class RowMajor {
  /** Eigenvalues of a Gram matrix below this share of the largest are its rounding. */
  private static final double ROUNDING = 1e-14;

  private RowMajor() {}

  /** Returns a b, where a has {@code inner} columns. */
  public static double[] product(double[] a, double[] b, int inner) {
    return product(a, a.length / inner, false, b, inner, false);
  }

  /** Returns a b', where both have {@code width} columns. */
  public static double[] rowProducts(double[] a, double[] b, int width) {
    return product(a, a.length / width, false, b, b.length / width, true);
  }

  /** Returns a' b, where both have {@code height} rows. */
  public static double[] columnProducts(double[] a, double[] b, int height) {
    return product(a, height, true, b, height, false);
  }

  private static double[] product(
      double[] a, int rowsA, boolean flipA, double[] b, int rowsB, boolean flipB) {
    if (a.length == 0 || b.length == 0) {
      return new double[0];
    }
    try (Arena arena = new Arena()) {
      Matrix left = arena.copyOf(Precision.DOUBLE, a, rowsA, a.length / rowsA);
      Matrix right = arena.copyOf(Precision.DOUBLE, b, rowsB, b.length / rowsB);
      Matrix result =
          arena.matrix(
              Precision.DOUBLE, flipA ? left.columns() : rowsA, flipB ? rowsB : right.columns());
      Products.multiply(1, left, flipA, right, flipB, 0, result);
      return result.toArray();
    }
  }

  /** Returns the length of each row. */
  public static double[] rowNorms(double[] a, int width) {
    return IntStream.range(0, a.length / width)
        .mapToDouble(i -> Vectors.rowNorm(a, i, width))
        .toArray();
  }

  public static double[] rowSums(double[] a, int width) {
    return IntStream.range(0, a.length / width)
        .mapToDouble(i -> Arrays.stream(a, i * width, (i + 1) * width).sum())
        .toArray();
  }

  /** Returns the length of each column. */
  public static double[] columnNorms(double[] a, int width) {
    double[] squares = new double[width];
    for (int at = 0; at < a.length; at += width) {
      for (int j = 0; j < width; j++) {
        squares[j] += a[at + j] * a[at + j];
      }
    }
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }

  /** Returns the given columns. */
  public static double[] columns(double[] a, int[] columns, int width) {
    double[] picked = new double[a.length / width * columns.length];
    Arrays.setAll(picked, i -> a[i / columns.length * width + columns[i % columns.length]]);
    return picked;
  }

  /** Copies in the rows of one of several equal parts, whose rows take turns in the whole. */
  public static void interleave(double[] part, int index, double[] whole, int width) {
    int parts = whole.length / part.length;
    for (int i = 0; i < part.length / width; i++) {
      System.arraycopy(part, i * width, whole, (i * parts + index) * width, width);
    }
  }

  /** Returns the singular values, descending. Those below 1e-7 of the largest are given as 0. */
  public static double[] singularValues(double[] a, int width) {
    int height = a.length / width;
    int size = Math.min(height, width);
    double[] gram = height <= width ? rowProducts(a, a, width) : columnProducts(a, a, height);
    return roots(Spectrum.eigenvalues(gram, size));
  }

  /** Turns a Gram matrix's ascending eigenvalues into descending singular values. */
  public static double[] roots(double[] eigenvalues) {
    int last = eigenvalues.length - 1;
    return IntStream.rangeClosed(0, last)
        .mapToDouble(i -> eigenvalues[last - i])
        .map(value -> value > ROUNDING * eigenvalues[last] ? Math.sqrt(value) : 0)
        .toArray();
  }
}

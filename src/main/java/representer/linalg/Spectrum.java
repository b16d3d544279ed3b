package representer.linalg;

import java.util.function.DoubleUnaryOperator;
import org.netlib.lapack.Dsyev;
import org.netlib.util.intW;

/**
 * The eigendecomposition of a small symmetric matrix.
 *
 * @param values ascending
 * @param vectors one a row
 */
public record Spectrum(double[] values, double[] vectors) {
  public static Spectrum of(double[] symmetric, int size) {
    double[] vectors = symmetric.clone();
    return new Spectrum(decompose("V", vectors, size), vectors);
  }

  /** Returns the values alone, which is several times faster, and spoils the matrix. */
  static double[] eigenvalues(double[] symmetric, int size) {
    return decompose("N", symmetric, size);
  }

  /**
   * One call at a time: this Java translation of LAPACK keeps machine constants in static fields.
   */
  private static synchronized double[] decompose(String job, double[] matrix, int size) {
    double[] values = new double[size];
    double[] work = new double[66 * size];
    intW status = new intW(0);
    Dsyev.dsyev(job, "U", size, matrix, 0, size, values, 0, work, 0, work.length, status);
    if (status.val != 0) {
      throw new ArithmeticException("an eigendecomposition did not converge");
    }
    return values;
  }

  /** Returns the matrix with the same eigenvectors and the function applied to each eigenvalue. */
  public double[] map(DoubleUnaryOperator function) {
    int size = values.length;
    try (Arena arena = new Arena()) {
      Matrix scaled = arena.matrix(Precision.DOUBLE, size, size);
      for (int i = 0; i < size; i++) {
        double value = function.applyAsDouble(values[i]);
        scaled.write(i, Vectors.times(value, Vectors.row(vectors, i, size)), 0);
      }
      Matrix result = arena.matrix(Precision.DOUBLE, size, size);
      Matrix basis = arena.copyOf(Precision.DOUBLE, vectors, size, size);
      Products.multiply(1, basis, true, scaled, false, 0, result);
      return result.toArray();
    }
  }
}

package representer.linalg;

import dev.ludovic.netlib.lapack.JavaLAPACK;
import java.util.function.DoubleUnaryOperator;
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
    double[] values = new double[size];
    double[] work = new double[66 * size];
    intW status = new intW(0);
    JavaLAPACK.getInstance()
        .dsyev("V", "U", size, vectors, size, values, work, work.length, status);
    if (status.val != 0) {
      throw new ArithmeticException("an eigendecomposition did not converge");
    }
    return new Spectrum(values, vectors);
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

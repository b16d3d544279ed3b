package representer.linalg;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.RealMatrix;

/**
 * The eigendecomposition of a small symmetric matrix.
 *
 * @param values descending
 * @param vectors one a row
 */
public record Spectrum(double[] values, double[] vectors) {
  public static Spectrum of(double[] symmetric, int size) {
    RealMatrix matrix = new Array2DRowRealMatrix(size, size);
    for (int i = 0; i < size; i++) {
      matrix.setRow(i, Vectors.row(symmetric, i, size));
    }
    // Any asymmetry left by rounding would select the general algorithm.
    EigenDecomposition eigen =
        new EigenDecomposition(matrix.add(matrix.transpose()).scalarMultiply(0.5));
    return new Spectrum(
        eigen.getRealEigenvalues(),
        Arrays.stream(eigen.getVT().getData()).flatMapToDouble(Arrays::stream).toArray());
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

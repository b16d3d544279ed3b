package representer.space;

import java.io.Serializable;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/**
 * f(x) = intercept + coefficients . features(x), evaluated in double.
 *
 * @param coefficients one row an output
 */
public record Combination(FeatureMap features, double[] coefficients, double[] intercept)
    implements Serializable {
  private static final int TILE_ROWS = 32;

  public Combination {
    if (coefficients.length != intercept.length * features.size()) {
      throw new IllegalArgumentException("each output needs one coefficient for each feature");
    }
  }

  public int outputs() {
    return intercept.length;
  }

  /** Returns the outputs at one point, without BLAS. */
  public double[] at(double[] x) {
    double[] values = features.at(x);
    double[] f = intercept.clone();
    for (int c = 0; c < f.length; c++) {
      f[c] += Vectors.dot(coefficients, c * values.length, values, 0, values.length);
    }
    return f;
  }

  /** Returns the outputs at row-major points, row-major. */
  public double[] atAll(double[] x, int rows) {
    double[] f = new double[rows * outputs()];
    try (Arena arena = new Arena()) {
      Matrix weights = arena.copyOf(Precision.DOUBLE, coefficients, outputs(), features.size());
      Matrix tile = arena.matrix(Precision.DOUBLE, TILE_ROWS, features.size());
      Matrix sums = arena.matrix(Precision.DOUBLE, TILE_ROWS, outputs());
      FeatureMap.Tiler tiler = features.tiler(arena, Precision.DOUBLE, TILE_ROWS, rows);
      for (int from = 0; from < rows; from += TILE_ROWS) {
        int count = Math.min(TILE_ROWS, rows - from);
        tiler.fill(x, from, tile.rowRange(0, count));
        Products.multiply(
            1, tile.rowRange(0, count), false, weights, true, 0, sums.rowRange(0, count));
        sums.rowRange(0, count).readAll(f, from * outputs());
      }
    }
    for (int i = 0; i < f.length; i++) {
      f[i] += intercept[i % outputs()];
    }
    return f;
  }

  /** Returns each output's gradient at a point, one a row. */
  public double[] jacobian(double[] x) {
    int width = x.length;
    int size = features.size();
    double[] slopes = Vectors.transpose(features.gradients(x), size, width);
    double[] jacobian = new double[outputs() * width];
    for (int i = 0; i < jacobian.length; i++) {
      jacobian[i] = Vectors.dot(coefficients, i / width * size, slopes, i % width * size, size);
    }
    return jacobian;
  }
}

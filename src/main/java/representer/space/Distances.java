package representer.space;

import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/**
 * Squared distances to the centres, as one product of (x, |x|^2, 1) with (-2c, 1, |c|^2). That
 * cancels for near pairs, so where the kernel would notice, those few are made again directly.
 */
final class Distances {
  /** A pair is near if its squared distance is below this share of |x|^2. */
  private static final double NEAR_FLOAT = 1.0 / 64;

  private static final double NEAR_DOUBLE = 1.0 / 1024;

  /** A smooth kernel magnifies rounding by |x|^2 / bandwidth^2; up to this much is accepted. */
  private static final double HARMLESS = 4;

  private final double[] centres;
  private final int width;
  private final Matrix left;
  private final Matrix right;
  private final double[] extended;

  Distances(KernelSections sections, Arena arena, Precision precision, int rows) {
    centres = sections.centres();
    width = sections.width();
    int size = sections.size();
    left = arena.matrix(precision, rows, width + 2);
    right = arena.matrix(precision, width + 2, size);
    right
        .rowRange(0, width)
        .writeAll(Vectors.times(-2, Vectors.transpose(centres, size, width)), 0);
    double[] ones = new double[size];
    Arrays.fill(ones, 1);
    right.write(width, ones, 0);
    right.write(width + 1, sections.squaredLengths(), 0);
    extended = new double[width + 2];
    extended[width + 1] = 1;
  }

  void fill(double[] x, int from, Matrix tile) {
    for (int i = 0; i < tile.rows(); i++) {
      System.arraycopy(x, (from + i) * width, extended, 0, width);
      // Capped, so that a wild point is merely far from every centre.
      extended[width] = Math.min(squaredLength(x, from + i), cap(tile.precision()));
      if (extended[width] == cap(tile.precision())) {
        Arrays.fill(extended, 0, width, 0);
      }
      left.write(i, extended, 0);
    }
    Products.project(left.rowRange(0, tile.rows()), right, tile);
  }

  void repair(Radial kernel, double[] x, int row, float[] squared) {
    float near = (float) (NEAR_FLOAT * sensitiveLength(kernel, x, row));
    int end = near > 0 ? squared.length : 0;
    for (int j = 0; j < end; j++) {
      if (squared[j] < near) {
        squared[j] = (float) Vectors.squaredDistance(x, row * width, centres, j * width, width);
      }
    }
  }

  void repair(Radial kernel, double[] x, int row, double[] squared) {
    double near = NEAR_DOUBLE * sensitiveLength(kernel, x, row);
    int end = near > 0 ? squared.length : 0;
    for (int j = 0; j < end; j++) {
      if (squared[j] < near) {
        squared[j] = Vectors.squaredDistance(x, row * width, centres, j * width, width);
      }
    }
  }

  /** Returns |x|^2, or 0 if the kernel needs no repair at this point. */
  private double sensitiveLength(Radial kernel, double[] x, int row) {
    double length = squaredLength(x, row);
    return kernel.isSmooth() && length < HARMLESS * kernel.bandwidth() * kernel.bandwidth()
        ? 0
        : length;
  }

  private double squaredLength(double[] x, int row) {
    return Vectors.dot(x, row * width, x, row * width, width);
  }

  private static double cap(Precision precision) {
    return precision == Precision.FLOAT ? 1e36 : 1e300;
  }
}

package representer.method.network;

import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;

/**
 * Muon's direction for one matrix: the same singular vectors, with singular values near 1. It takes
 * Newton-Schulz steps Z to (3/2) a Z - (1/2) a^3 Z Z' Z, each with the stretch a that most raises
 * the least singular value that is kept. For one thread.
 */
final class Muon {
  private static final int ITERATIONS = 5;

  /** Singular values down to this share of the largest end above 0.6. */
  private static final double LEAST_KEPT = 0.01;

  private final Matrix[] iterates;
  private final Matrix square;
  private final float[] cells;
  private final boolean isTall;

  Muon(int rows, int columns, Arena arena) {
    int side = Math.min(rows, columns);
    isTall = rows > columns;
    iterates =
        new Matrix[] {
          arena.matrix(Precision.FLOAT, rows, columns), arena.matrix(Precision.FLOAT, rows, columns)
        };
    square = arena.matrix(Precision.FLOAT, side, side);
    cells = new float[side * side];
  }

  static double flops(int rows, int columns) {
    return 4.0 * ITERATIONS * rows * columns * Math.min(rows, columns);
  }

  /** Replaces a row-major matrix of size about 1, from an offset on, by its direction. */
  void orthogonalize(float[] values, int offset) {
    iterates[0].writeAll(values, offset);
    double least = LEAST_KEPT;
    for (int k = 0; k < ITERATIONS; k++) {
      Matrix z = iterates[k % 2];
      double stretch = Math.sqrt(3 / (1 + least + least * least));
      least = stretch * least * (3 - stretch * stretch * least * least) / 2;
      Products.multiply(1, z, isTall, z, !isTall, 0, square);
      double a = k == 0 ? stretch / largestSingularBound() : stretch;
      double cubic = -a * a * a / 2;
      for (int i = 0; i < square.rows(); i++) {
        square.set(i, i, square.get(i, i) + 1.5 * a / cubic);
      }
      Products.multiply(
          cubic, isTall ? z : square, false, isTall ? square : z, false, 0, iterates[1 - k % 2]);
    }
    iterates[ITERATIONS % 2].readAll(values, offset);
  }

  /** The fourth root of the sum of their fourth powers, which is 1 for a matrix of zeros. */
  private double largestSingularBound() {
    square.readAll(cells, 0);
    double even = 0;
    double odd = 0;
    for (int i = 1; i < cells.length; i += 2) {
      even += (double) cells[i - 1] * cells[i - 1];
      odd += (double) cells[i] * cells[i];
    }
    double sum = even + odd + (cells.length % 2) * Math.pow(cells[cells.length - 1], 2);
    return sum > 1e-30 ? Math.sqrt(Math.sqrt(sum)) : 1;
  }
}

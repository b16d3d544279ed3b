package representer.method.kernel.learned;

import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.VectorMath;
import representer.linalg.Vectors;

/**
 * The matrix a exp(-|u - u'|_2) + (1 - a) exp(-|v - v'|_1) on a batch, and the way back from a
 * gradient in it. Only lower triangles are made. Coordinates come a column at a time, so that every
 * inner loop vectorises.
 */
final class BatchKernel {
  /** Within about this distance, a tip or a crease is rounded off, so that its gradient is 0. */
  private static final double NEAR = 0x1p-26;

  private final double[][] u;
  private final double[][] v;
  private final double share;
  private final int size;
  private final double[][] distances;
  private final double[][] round;
  private final double[][] boxy;

  /** A gradient in the coordinates, by column, and in the share. */
  record Gradient(double[][] u, double[][] v, double share) {}

  BatchKernel(double[][] u, double[][] v, double share) {
    this.u = u;
    this.v = v;
    this.share = share;
    size = u[0].length;
    distances = new double[size][];
    round = new double[size][];
    boxy = new double[size][];
    for (int i = 0; i < size; i++) {
      makeRow(i);
    }
  }

  private void makeRow(int i) {
    distances[i] = new double[i + 1];
    boxy[i] = new double[i + 1];
    for (int k = 0; k < u.length; k++) {
      Vectors.addSquaredDifferences(u[k], u[k][i], distances[i]);
      Vectors.addAbsoluteDifferences(v[k], v[k][i], boxy[i]);
    }
    Vectors.takeRoots(distances[i]);
    round[i] = distances[i].clone();
    VectorMath.exp(round[i], -1);
    VectorMath.exp(boxy[i], -1);
  }

  /** Returns the lower triangle of the matrix. */
  Matrix values(Arena arena) {
    Matrix values = arena.matrix(Precision.DOUBLE, size, size);
    double[] line = new double[size];
    for (int i = 0; i < size; i++) {
      Arrays.fill(line, 0, i + 1, 0);
      Vectors.add(share, round[i], line);
      Vectors.add(1 - share, boxy[i], line);
      values.columnRange(0, i + 1).write(i, line, 0);
    }
    return values;
  }

  /** Takes the lower triangle of a symmetric gradient in the values, and overwrites it. */
  Gradient pullBack(Matrix gradient) {
    double[][] inBoxy = new double[size][size];
    double[] inShare = new double[size];
    double[] line = new double[size];
    for (int i = 0; i < size; i++) {
      // Both terms are 1 on the diagonal, whatever the parameters.
      gradient.columnRange(0, i).read(i, line, 0);
      multiply(boxy[i], line, inBoxy[i]);
      multiply(round[i], line, line);
      Vectors.add(2, line, inShare);
      Vectors.add(-2, inBoxy[i], inShare);
      divide(line, distances[i]);
      gradient.write(i, line, 0);
    }
    return new Gradient(euclidean(gradient), manhattan(inBoxy), Arrays.stream(inShare).sum());
  }

  /** Returns -2 a sum_j r_ij (u_i - u_j), given the triangle of r, with zeros above it. */
  private double[][] euclidean(Matrix rates) {
    try (Arena arena = new Arena()) {
      Matrix points = arena.matrix(Precision.DOUBLE, u.length + 1, size);
      Matrix products = arena.matrix(Precision.DOUBLE, u.length + 1, size);
      double[] totals = new double[size];
      Arrays.fill(totals, 1);
      for (int k = 0; k <= u.length; k++) {
        points.write(k, k < u.length ? u[k] : totals, 0);
      }
      Products.multiply(2 * share, points, false, rates, false, 0, products);
      Products.multiply(2 * share, points, false, rates, true, 1, products);
      products.read(u.length, totals, 0);
      double[][] sums = new double[u.length][size];
      double[] own = new double[size];
      for (int k = 0; k < u.length; k++) {
        products.read(k, sums[k], 0);
        multiply(totals, u[k], own);
        Vectors.add(-1, own, sums[k]);
      }
      return sums;
    }
  }

  /** Returns -2 (1 - a) sum_j r_ij sign(v_i - v_j), given the triangle of r. */
  private double[][] manhattan(double[][] rates) {
    double[][] sums = new double[v.length][size];
    for (int i = 0; i < size; i++) {
      mirror(rates, i);
      for (int k = 0; k < v.length; k++) {
        addSigns(v[k], v[k][i], rates[i], sums[k]);
      }
    }
    Arrays.setAll(sums, k -> Vectors.times(-(1 - share) / NEAR, sums[k]));
    return sums;
  }

  private static void mirror(double[][] square, int row) {
    for (int j = row + 1; j < square.length; j++) {
      square[row][j] = square[j][row];
    }
  }

  private static void multiply(double[] a, double[] b, double[] into) {
    for (int j = 0; j < a.length; j++) {
      into[j] = a[j] * b[j];
    }
  }

  private static void divide(double[] values, double[] by) {
    for (int j = 0; j < by.length; j++) {
      values[j] *= by[j] / (by[j] * by[j] + NEAR * NEAR);
    }
  }

  /** |d + h| - |d - h| is 2 h times the sign of d, with no branch and no division. */
  private static void addSigns(double[] column, double from, double[] rates, double[] sums) {
    double below = from - NEAR;
    double above = from + NEAR;
    for (int j = 0; j < sums.length; j++) {
      sums[j] += rates[j] * (Math.abs(column[j] - below) - Math.abs(column[j] - above));
    }
  }
}

package representer.method.kernel.learned;

import java.util.Arrays;
import java.util.Optional;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/**
 * The weighted squared error of kernel ridge regression with an intercept, when each part of a
 * batch is predicted from the others. One inverse gives it for all the parts.
 *
 * <p>Let P be the inverse of A = K + ridge / w bordered by ones, and c = P y. Part B has residuals
 * r = (P_BB)^-1 c_B. With s = (P_BB)^-1 w r, the error's derivative in A is P E P - P s c' - c s'
 * P, where E has the blocks s r' + r s' on its diagonal.
 *
 * @param gradient the lower triangle of that derivative
 */
record HeldOutError(double value, Matrix gradient) {
  /**
   * Overwrites the kernel's lower triangle. Returns nothing if rounding leaves A indefinite.
   *
   * @param arena which will hold the gradient
   */
  static Optional<HeldOutError> of(Arena arena, Matrix kernel, double ridge, PointBatch batch) {
    for (int i = 0; i < kernel.rows(); i++) {
      kernel.set(i, i, kernel.get(i, i) + ridge / batch.weights()[i]);
    }
    return Cholesky.factor(kernel)
        ? of(arena, bordered(Cholesky.inverse(kernel)), batch, kernel)
        : Optional.empty();
  }

  /** Frees the intercept: P = A^-1 - A^-1 1 1' A^-1 / 1' A^-1 1. */
  private static double[][] bordered(double[][] inverse) {
    double[] sums = new double[inverse.length];
    for (double[] row : inverse) {
      Vectors.add(1, row, sums);
    }
    double total = Arrays.stream(sums).sum();
    for (int i = 0; i < inverse.length; i++) {
      Vectors.add(-sums[i] / total, sums, inverse[i]);
    }
    return inverse;
  }

  private static Optional<HeldOutError> of(
      Arena arena, double[][] p, PointBatch batch, Matrix workspace) {
    int size = p.length;
    int outputs = batch.outputs();
    Matrix inverse = arena.matrix(Precision.DOUBLE, size, size);
    for (int i = 0; i < size; i++) {
      inverse.write(i, p[i], 0);
    }
    double[] c = times(arena, inverse, batch.targets());
    double[] r = c.clone();
    double[] s = new double[c.length];
    double value = 0;
    for (int[] part : batch.parts()) {
      double[] own = Vectors.rows(c, part, outputs);
      double[] pivots = pivots(p, part);
      if (!divide(pivots, own, part.length)) {
        return Optional.empty();
      }
      double[] weighted = new double[own.length];
      Arrays.setAll(weighted, at -> batch.weights()[part[at / outputs]] * own[at]);
      value += Vectors.dot(weighted, own);
      divide(pivots, weighted, part.length);
      for (int i = 0; i < part.length; i++) {
        System.arraycopy(own, i * outputs, r, part[i] * outputs, outputs);
        System.arraycopy(weighted, i * outputs, s, part[i] * outputs, outputs);
      }
    }
    Matrix gradient = arena.matrix(Precision.DOUBLE, size, size);
    sandwich(p, inverse, s, r, batch, workspace, gradient);
    double[] moved = times(arena, inverse, s);
    Products.multiply(
        -1, beside(arena, moved, c, size), false, beside(arena, c, moved, size), true, 1, gradient);
    return Optional.of(new HeldOutError(value, gradient));
  }

  /** Writes P E P. A diagonal E has a square root, and then only a triangle is made. */
  private static void sandwich(
      double[][] p,
      Matrix inverse,
      double[] s,
      double[] r,
      PointBatch batch,
      Matrix workspace,
      Matrix into) {
    int size = p.length;
    int outputs = batch.outputs();
    boolean diagonal = batch.parts().size() == size;
    double[] row = new double[size];
    for (int[] part : batch.parts()) {
      for (int i : part) {
        Arrays.fill(row, 0);
        for (int j : part) {
          double entry =
              Vectors.dot(s, i * outputs, r, j * outputs, outputs)
                  + Vectors.dot(r, i * outputs, s, j * outputs, outputs);
          Vectors.add(diagonal ? Math.sqrt(entry) : entry, p[j], row);
        }
        workspace.write(i, row, 0);
      }
    }
    if (diagonal) {
      Products.addSquare(1, workspace, true, into);
    } else {
      Products.multiplyInParallel(1, inverse, workspace, false, 0, into);
    }
  }

  private static Matrix beside(Arena arena, double[] left, double[] right, int rows) {
    int columns = left.length / rows;
    Matrix both = arena.matrix(Precision.DOUBLE, rows, 2 * columns);
    both.columnRange(0, columns).writeAll(left, 0);
    both.columnRange(columns, columns).writeAll(right, 0);
    return both;
  }

  private static double[] times(Arena arena, Matrix square, double[] columns) {
    int size = square.rows();
    Matrix right = arena.copyOf(Precision.DOUBLE, columns, size, columns.length / size);
    Matrix product = arena.matrix(Precision.DOUBLE, size, right.columns());
    Products.multiply(1, square, false, right, false, 0, product);
    return product.toArray();
  }

  private static double[] pivots(double[][] p, int[] part) {
    double[] block = new double[part.length * part.length];
    Arrays.setAll(block, at -> p[part[at / part.length]][part[at % part.length]]);
    return block;
  }

  /** Replaces b by block^-1 b, unless the block is indefinite. */
  private static boolean divide(double[] block, double[] b, int size) {
    if (size == 1) {
      Arrays.setAll(b, at -> b[at] / block[0]);
      return block[0] > 0;
    }
    int outputs = b.length / size;
    try (Arena arena = new Arena()) {
      Matrix factor = arena.copyOf(Precision.DOUBLE, block, size, size);
      if (!Cholesky.factor(factor)) {
        return false;
      }
      Matrix sides =
          arena.copyOf(Precision.DOUBLE, Vectors.transpose(b, size, outputs), outputs, size);
      Cholesky.solve(factor, sides);
      System.arraycopy(Vectors.transpose(sides.toArray(), outputs, size), 0, b, 0, b.length);
      return true;
    }
  }
}

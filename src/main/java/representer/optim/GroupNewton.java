package representer.optim;

import java.util.Arrays;
import java.util.Optional;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/**
 * For several outputs. With u_j the direction of theta_j and d_j = l1 / |theta_j|, the Hessian is M
 * = G + l2 + diag(d) on each output, less d_j u_j u_j' on each atom. By Woodbury's identity a step
 * is M^-1 (u s - gradient), where (1 / d - M^-1 * uu') s = -u . M^-1 gradient and * is entry by
 * entry. So its cost hardly depends on the number of outputs, unless each has its own G.
 */
final class GroupNewton implements SupportNewton {
  private static final int HALVINGS = 12;

  @Override
  public double cost(LassoIterate point) {
    double support = point.support().length;
    return support * support * (point.grams.length * (support / 2 + 100) + 8 * point.outputs);
  }

  @Override
  public void step(LassoIterate point) {
    int[] support = point.support();
    int outputs = point.outputs;
    double[] theta = point.coefficients();
    double[] norms = Arrays.stream(support).mapToDouble(point::norm).toArray();
    double[] units = Vectors.rows(theta, support, outputs);
    double[] descent = new double[units.length];
    for (int i = 0; i < units.length; i++) {
      units[i] /= norms[i / outputs];
      descent[i] = -point.derivative(support[i / outputs], i % outputs, norms[i / outputs]);
    }
    if (support.length > 0) {
      direction(point, support, norms, units, descent)
          .ifPresent(step -> search(point, support, norms, units, step));
    }
  }

  private static Optional<double[]> direction(
      LassoIterate point, int[] support, double[] norms, double[] units, double[] descent) {
    int size = support.length;
    int outputs = point.outputs;
    try (Arena arena = new Arena()) {
      Matrix factor = arena.matrix(Precision.DOUBLE, size, size);
      Matrix[] inverses = new Matrix[point.grams.length];
      double[] line = new double[size];
      for (int g = 0; g < inverses.length; g++) {
        inverses[g] = arena.matrix(Precision.DOUBLE, size, size);
        for (int j = 0; j < size; j++) {
          double[] row = point.grams[g][support[j]];
          Arrays.setAll(line, k -> row[support[k]]);
          line[j] += DAMPING * line[j] + point.l2 + point.l1 / norms[j];
          factor.write(j, line, 0);
          inverses[g].set(j, j, 1);
        }
        if (!Cholesky.factor(factor)) {
          return Optional.empty();
        }
        Cholesky.solve(factor, inverses[g]);
      }
      double[] step = times(inverses, descent, outputs, arena);
      int each = outputs / inverses.length;
      double[] inverse = new double[size];
      Matrix radial = arena.matrix(Precision.DOUBLE, 1, size);
      for (int j = 0; j < size; j++) {
        Arrays.fill(line, 0);
        for (int g = 0; g < inverses.length; g++) {
          inverses[g].read(j, inverse, 0);
          for (int k = 0, c = g * each; k <= j; k++) {
            line[k] -=
                inverse[k] * Vectors.dot(units, j * outputs + c, units, k * outputs + c, each);
          }
        }
        line[j] += (1 + DAMPING) * norms[j] / point.l1;
        factor.write(j, line, 0);
        radial.set(0, j, Vectors.dot(units, j * outputs, step, j * outputs, outputs));
      }
      if (!Cholesky.factor(factor)) {
        return Optional.empty();
      }
      Cholesky.solve(factor, radial);
      double[] along = radial.toArray();
      double[] pushed = new double[descent.length];
      Arrays.setAll(pushed, i -> descent[i] + along[i / outputs] * units[i]);
      return Optional.of(times(inverses, pushed, outputs, arena));
    }
  }

  /** Multiplies each output's values by its own matrix. */
  private static double[] times(Matrix[] squares, double[] values, int outputs, Arena arena) {
    int size = squares[0].rows();
    int each = outputs / squares.length;
    Matrix right = arena.copyOf(Precision.DOUBLE, values, size, outputs);
    Matrix product = arena.matrix(Precision.DOUBLE, size, outputs);
    for (int g = 0; g < squares.length; g++) {
      Products.multiply(
          1,
          squares[g],
          false,
          right.columnRange(g * each, each),
          false,
          0,
          product.columnRange(g * each, each));
    }
    return product.toArray();
  }

  /** Backtracks along the step, with any atom that it would turn around set to 0. */
  private static void search(
      LassoIterate point, int[] support, double[] norms, double[] units, double[] step) {
    int outputs = point.outputs;
    double[] crossings = new double[support.length];
    for (int j = 0; j < support.length; j++) {
      double radial = Vectors.dot(units, j * outputs, step, j * outputs, outputs);
      crossings[j] = radial < 0 ? norms[j] / -radial : Double.POSITIVE_INFINITY;
    }
    double first = Arrays.stream(crossings).min().orElseThrow();
    double length = 1;
    for (int attempt = 0; attempt < HALVINGS; attempt++) {
      double[] theta = point.coefficients();
      for (int i = 0; i < step.length; i++) {
        int at = support[i / outputs] * outputs + i % outputs;
        theta[at] = crossings[i / outputs] <= length ? 0 : theta[at] + length * step[i];
      }
      if (point.moveIfLower(theta)) {
        return;
      }
      length =
          length > first && (length / 2 < first || attempt >= HALVINGS / 2) ? first : length / 2;
    }
  }
}

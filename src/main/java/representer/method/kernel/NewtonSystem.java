package representer.method.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.method.kernel.PointLosses.Expansion;

/**
 * The equations of a Newton step d in the coefficients a, and t in the intercept: (K + lambda / h)
 * d + t = -(g + lambda a) / h, for the loss's gradient g and curvature h at each point. This is
 * ridge regression with weights h, so each output has a {@link Vecchia} preconditioner. With an
 * intercept, each output's d sums to 0. Under softmax each point's does too, and its equations hold
 * up to a shift of all its outputs.
 */
final class NewtonSystem implements AutoCloseable {
  /** Where the loss is flat, a row still has this curvature. */
  private static final double LEAST_CURVATURE = 1e-9;

  private final Arena arena = new Arena();
  private final RidgeSystem system;
  private final double lambda;
  private final int size;
  private final int outputs;
  private final double[] residual;
  private final double[] curvature;
  private final List<Vecchia> preconditioners;

  /** The Cholesky factor of how the intercept moves the sums of a preconditioned vector. */
  private final Matrix border;

  /**
   * What a trial step leaves to do.
   *
   * @param error of the equations
   * @param scaled the error times the preconditioner's inverse
   * @param gain the fall in the objective's quadratic model
   * @param gap a bound on what more that model could fall
   */
  record Trial(double[] intercept, double[] error, double[] scaled, double gain, double gap) {}

  NewtonSystem(
      PreconditionedGram gram,
      RidgeSystem system,
      double lambda,
      double[] coefficients,
      Expansion at) {
    this.system = system;
    this.lambda = lambda;
    size = system.sample().size();
    outputs = coefficients.length / size;
    residual = Vectors.plus(at.gradient(), lambda, coefficients);
    curvature = at.curvature().clone();
    double least = LEAST_CURVATURE * system.problem().curvatureUnit();
    for (int k = 0; k < curvature.length; k++) {
      curvature[k] += least * system.sample().weights()[k % size] / system.weight();
    }
    try {
      preconditioners =
          IntStream.range(0, outputs)
              .mapToObj(c -> gram.vecchia(arena, system, size, i -> lambda / diagonal(c, i)))
              .toList();
      border = border();
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  private boolean isCoupled() {
    return system.problem().loss().ignoresCommonShift();
  }

  /** Returns the Hessian's diagonal, which under softmax is p (1 - p). */
  private double diagonal(int output, int point) {
    double own = curvature[output * size + point];
    return isCoupled() ? own * (1 - own / total(curvature, point)) : own;
  }

  private Matrix border() {
    Matrix sums = arena.matrix(Precision.DOUBLE, outputs, outputs);
    if (!system.problem().hasIntercept()) {
      return sums;
    }
    for (int c = 0; c < outputs; c++) {
      double[] unit = new double[outputs * size];
      Arrays.fill(unit, c * size, (c + 1) * size, 1);
      sums.write(c, RowMajor.rowSums(precondition(centred(unit)), size), 0);
    }
    // A common shift moves nothing under softmax, so that direction is given any stiffness.
    double common = isCoupled() ? sums.get(0, 0) / outputs : 0;
    sums.writeAll(Arrays.stream(sums.toArray()).map(entry -> entry + common).toArray(), 0);
    if (!Cholesky.factor(sums)) {
      throw new ArithmeticException("the loss's curvature overflowed, and nothing was saved");
    }
    return sums;
  }

  /** Judges a step d, given K d. */
  Trial judge(double[] step, double[] values) {
    double[] error = values.clone();
    Arrays.setAll(error, k -> error[k] + (residual[k] + lambda * step[k]) / curvature[k]);
    double[] intercept = new double[outputs];
    if (system.problem().hasIntercept()) {
      try (Arena scratch = new Arena()) {
        double[] sums = RowMajor.rowSums(precondition(centred(error)), size);
        Matrix shift = scratch.copyOf(Precision.DOUBLE, Vectors.times(-1, sums), 1, outputs);
        Cholesky.solve(border, shift);
        shift.readAll(intercept, 0);
      }
    }
    double[] change = NewtonSolver.shifted(values, intercept);
    double[] left = centred(NewtonSolver.shifted(error, intercept));
    double gain =
        -Vectors.dot(residual, change)
            - (squares(centred(change)) + lambda * Vectors.dot(step, values)) / 2;
    return new Trial(intercept, left, precondition(left), gain, squares(left) / 2);
  }

  /** Returns the objective's derivative along a step that changes the outputs by so much. */
  double derivative(double[] change) {
    return Vectors.dot(residual, change);
  }

  /** Keeps the training points. Under softmax, takes out each one's mean, weighted by h. */
  private double[] centred(double[] vector) {
    double[] centred = new double[vector.length];
    for (int i : system.training()) {
      double sum = 0;
      for (int k = i; k < vector.length && isCoupled(); k += size) {
        sum += curvature[k] * vector[k];
      }
      double mean = sum / total(curvature, i);
      for (int k = i; k < vector.length; k += size) {
        centred[k] = vector[k] - mean;
      }
    }
    return centred;
  }

  /** Applies each output's preconditioner, and then the transpose of {@link #centred}. */
  private double[] precondition(double[] vector) {
    double[] solved = new double[vector.length];
    for (int c = 0; c < outputs; c++) {
      double[] own = preconditioners.get(c).solve(Vectors.row(vector, c, size), false);
      System.arraycopy(own, 0, solved, c * size, size);
    }
    for (int i = 0; i < size && isCoupled(); i++) {
      double excess = total(solved, i) / total(curvature, i);
      for (int k = i; k < solved.length; k += size) {
        solved[k] -= excess * curvature[k];
      }
    }
    return solved;
  }

  private double squares(double[] vector) {
    return IntStream.range(0, vector.length)
        .mapToDouble(k -> curvature[k] * vector[k] * vector[k])
        .sum();
  }

  private double total(double[] vector, int point) {
    double sum = 0;
    for (int k = point; k < vector.length; k += size) {
      sum += vector[k];
    }
    return sum;
  }

  @Override
  public void close() {
    arena.close();
  }
}

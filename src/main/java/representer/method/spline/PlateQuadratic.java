package representer.method.spline;

import java.util.stream.IntStream;
import representer.fit.Effort;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Vectors;

/** Ridge regression in a thin-plate basis, by a Cholesky factor for each lambda. */
record PlateQuadratic(PlateBasis basis, NormalEquations gram, int blocks, Effort effort)
    implements Space.Quadratic<double[]> {

  /** The share of the diagonal added for collinear columns. Refinement takes its effect out. */
  private static final double JITTER = 1e-12;

  private static final int REFINEMENTS = 3;

  @Override
  public double weight() {
    return gram.weight();
  }

  @Override
  public PlateQuadratic plus(Space.Quadratic<double[]> others) {
    return new PlateQuadratic(
        basis, gram.copy().add(((PlateQuadratic) others).gram), blocks, effort);
  }

  @Override
  public double loss(double[] f) {
    double sum = gram.constant() - Vectors.dot(f, Vectors.plus(gram.targets(), 1, residual(f)));
    return weight() > 0 ? Math.max(sum, 0) / 2 / weight() : 0;
  }

  /** The trace is above every eigenvalue. */
  @Override
  public double ceiling() {
    double trace =
        IntStream.range(0, side()).filter(this::isPenalised).mapToDouble(this::diagonal).sum();
    return trace > 0 ? 10 * trace / blocks / weight() : 1;
  }

  @Override
  public double[] minimise(double lambda, double[] start, Convergence until) {
    try (Arena arena = new Arena()) {
      return solve(arena, factor(arena, lambda).lower(), lambda, start);
    }
  }

  @Override
  public Space.Smooth<double[]> smooth(double lambda, double[] start, Convergence until) {
    try (Arena arena = new Arena()) {
      Factor factor = factor(arena, lambda);
      double shrunk = Vectors.dot(factor.shifts(), Cholesky.inverseDiagonal(factor.lower()));
      return new Space.Smooth<>(
          solve(arena, factor.lower(), lambda, start), (side() - shrunk) / blocks);
    }
  }

  /** The factor of H plus a diagonal of shifts. */
  private record Factor(Matrix lower, double[] shifts) {}

  private Factor factor(Arena arena, double lambda) {
    int side = side();
    Matrix lower = arena.matrix(Precision.DOUBLE, side, side);
    double[] shifts = new double[side];
    for (double jitter = JITTER; jitter < 1; jitter *= 100) {
      lower.writeAll(gram.hessian(), 0);
      for (int i = 0; i < side; i++) {
        shifts[i] =
            (isPenalised(i) ? lambda * weight() : 0) + (diagonal(i) > 0 ? jitter * diagonal(i) : 1);
        lower.set(i, i, diagonal(i) + shifts[i]);
      }
      effort.addFlops(Math.pow(side, 3) / 3);
      if (Cholesky.factor(lower)) {
        return new Factor(lower, shifts);
      }
    }
    throw new ArithmeticException("the fit diverged, and nothing was saved");
  }

  private double[] solve(Arena arena, Matrix lower, double lambda, double[] start) {
    double[] f = start.clone();
    Matrix step = arena.matrix(Precision.DOUBLE, f.length / side(), side());
    for (int round = 0; round < REFINEMENTS; round++) {
      double[] downhill = residual(f);
      for (int i = 0; i < f.length; i++) {
        downhill[i] -= isPenalised(i) ? lambda * weight() * f[i] : 0;
      }
      step.writeAll(downhill, 0);
      Cholesky.solve(lower, step);
      step.addTo(1, f, 0);
    }
    return f;
  }

  /** Returns b - H a. */
  private double[] residual(double[] f) {
    int side = side();
    double[] hessian = gram.hessian();
    double[] residual = gram.targets().clone();
    for (int first = 0; first < f.length; first += side) {
      for (int i = 0; i < side; i++) {
        residual[first + i] -= Vectors.dot(hessian, i * side, f, first, i + 1);
        for (int j = 0; j < i; j++) {
          residual[first + j] -= hessian[i * side + j] * f[first + i];
        }
      }
    }
    return residual;
  }

  private int side() {
    return blocks * basis.size();
  }

  private double diagonal(int i) {
    return gram.hessian()[i * side() + i];
  }

  private boolean isPenalised(int i) {
    return i % basis.size() < basis.penalised();
  }
}

package representer.solver.kernel;

import java.util.ArrayList;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Vectors;
import representer.solver.Problem;

/**
 * The Hessian of the problem on a sample, P = curvature (G + ridge I), factored. Its vectors have
 * one row an output: the coefficients of psi, then the intercept.
 */
final class Preconditioner {
  private final SampleGram gram;
  private final Matrix factor;
  private final double curvature;
  private final double lambda;
  private final double ridge;
  private final int size;

  /** Takes the least ridge, from lambda's own up, that exceeds the rounding of the Gram matrix. */
  Preconditioner(Problem problem, Arena arena, SampleGram gram, double lambda, double leastRidge) {
    this.gram = gram;
    this.lambda = lambda;
    curvature = gram.curvature();
    size = gram.centre().length;
    factor = arena.matrix(gram.precision(), size + 1, size + 1);
    double tried = Math.max(lambda / curvature, leastRidge);
    while (!tryRidge(problem, tried)) {
      tried *= 10;
      if (!Double.isFinite(tried)) {
        throw new ArithmeticException("the features overflowed, and nothing was saved");
      }
    }
    ridge = tried;
  }

  private boolean tryRidge(Problem problem, double tried) {
    factor.copyLowerFrom(gram.sums().block(0, 0, size + 1, size + 1));
    for (int j = 0; j < size; j++) {
      factor.set(j, j, factor.get(j, j) + tried * gram.weight());
    }
    if (!problem.hasIntercept()) {
      factor.set(size, size, 1);
    }
    problem.effort().addFlops(Math.pow(size, 3) / 3);
    return Cholesky.factor(factor);
  }

  /** Returns P^-1 g for each gradient g. */
  List<double[]> solve(List<double[]> gradients) {
    int length = gradients.get(0).length;
    double[] stacked = new double[gradients.size() * length];
    for (int i = 0; i < gradients.size(); i++) {
      System.arraycopy(gradients.get(i), 0, stacked, i * length, length);
    }
    for (int at = 0; at < stacked.length; at += size + 1) {
      for (int j = 0; j < size; j++) {
        stacked[at + j] -= gram.centre()[j] * stacked[at + size];
      }
    }
    double[] solved = solveCentred(Vectors.times(gram.weight() / curvature, stacked));
    List<double[]> steps = new ArrayList<>();
    for (int i = 0; i < gradients.size(); i++) {
      steps.add(Vectors.row(solved, i, length));
    }
    return steps;
  }

  /** Returns the least-squares fit to the sample, which must have targets. */
  double[] sampleFit() {
    double[] offset = gram.offset();
    double[] fit = solveCentred(gram.sums().block(size + 1, 0, offset.length, size + 1).toArray());
    for (int c = 0; c < offset.length; c++) {
      fit[c * (size + 1) + size] += offset[c];
    }
    return fit;
  }

  /**
   * Returns a number mu for which the Hessian of squared loss on all rows is at least mu P, because
   * the sample's rows are among them. Half of the ridge is set aside for rounding.
   */
  double leastEigenvalue() {
    return Math.min(gram.share(), lambda / ridge / 2);
  }

  private double[] solveCentred(double[] rows) {
    try (Arena scratch = new Arena()) {
      Matrix solved = scratch.copyOf(factor.precision(), rows, rows.length / (size + 1), size + 1);
      Cholesky.solve(factor, solved);
      double[] result = solved.toArray();
      for (int at = 0; at < result.length; at += size + 1) {
        result[at + size] -= Vectors.dot(gram.centre(), 0, result, at, size);
      }
      return result;
    }
  }
}

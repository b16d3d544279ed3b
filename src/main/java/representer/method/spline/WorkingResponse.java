package representer.method.spline;

import java.util.Arrays;
import representer.linalg.Vectors;
import representer.loss.Loss;

/**
 * A row's loss near f, as least squares: half the sum of (e . outputs - z)^2 over a few equations
 * has the loss's gradient at f, and nearly its Hessian. It keeps scratch space.
 */
final class WorkingResponse {
  private static final double LEAST = 1e-30;

  private final Loss loss;
  private final double damping;
  private final double[] gradient;
  private final double[] hessian;
  private final double[][] equations;

  /**
   * @param damping see {@link Loss#hessian}
   */
  WorkingResponse(Loss loss, double damping) {
    this.loss = loss;
    this.damping = damping;
    int outputs = loss.outputs();
    gradient = new double[outputs];
    hessian = new double[outputs];
    equations = new double[loss.ignoresCommonShift() ? outputs + 1 : outputs][outputs + 1];
  }

  /** Returns each equation's e and then z. The next call overwrites them. */
  double[][] at(double[] f, double[] y, int at) {
    int outputs = f.length;
    loss.evaluate(f, y, at, gradient);
    loss.hessian(f, y, at, gradient, damping, hessian);
    if (loss.ignoresCommonShift()) {
      return coupled(f);
    }
    for (int c = 0; c < outputs; c++) {
      double root = loss.isSquared() ? 1 : root(c);
      equations[c][c] = root;
      equations[c][outputs] = root * f[c] - gradient[c] / root;
    }
    return equations;
  }

  /**
   * diag(h) - h h' is the sum of h_c (1_c - h)(1_c - h)'. The last equation holds the mean of the
   * outputs, which the loss ignores, where it is.
   */
  private double[][] coupled(double[] f) {
    int outputs = f.length;
    double[] level = equations[outputs];

    for (int c = 0; c < outputs; c++) {
      double root = root(c);
      for (int other = 0; other < outputs; other++) {
        equations[c][other] = root * ((other == c ? 1 : 0) - hessian[other]);
      }
      equations[c][outputs] = Vectors.dot(f, equations[c]) - gradient[c] / root;
    }
    Arrays.fill(level, 1.0 / outputs);
    level[outputs] = Vectors.dot(f, level);
    return equations;
  }

  private double root(int c) {
    return Math.sqrt(Math.max(hessian[c], LEAST));
  }
}

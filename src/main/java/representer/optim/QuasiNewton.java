package representer.optim;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;
import representer.optim.InverseHessian.Pair;

/**
 * Preconditioned L-BFGS: what conjugate gradient is to a quadratic, for any smooth convex function.
 * Convexity lets it take nearly every step at the first try, and so in one pass.
 */
public final class QuasiNewton implements Descent {
  private static final int MEMORY = 20;

  /** The vectors of the problem's size that one minimiser holds. */
  public static final int VECTORS = 3 * MEMORY + 12;

  private static final double SUFFICIENT_DECREASE = 1e-4;

  /** Values closer than this share cannot be told apart, and derivatives decide instead. */
  private static final double VALUE_NOISE = 1e-6;

  private final InverseHessian inverse = new InverseHessian(MEMORY);
  private @Nullable Evaluation current;
  private double[] direction = new double[0];
  private double step = 1;

  @Override
  public double[] next(Evaluation trial) {
    Evaluation from = current;
    if (from != null) {
      double derivative = Vectors.dot(from.gradient(), direction);
      double endDerivative = Vectors.dot(trial.gradient(), direction);
      double rise = trial.value() - from.value();
      boolean fell = rise <= SUFFICIENT_DECREASE * step * derivative;
      boolean seemsLower = rise <= VALUE_NOISE * from.value() && endDerivative <= -0.8 * derivative;
      if (!fell && !seemsLower) {
        double parabola = -derivative * step / (2 * (rise - derivative * step));
        step *= parabola > 0.1 ? Math.min(parabola, 0.5) : 0.1;
        return Vectors.plus(from.point(), step, direction);
      }
      if (!remember(from, trial)) {
        // The function is linear along this step, so only a longer one can show its curvature.
        current = trial;
        step *= 4;
        return Vectors.plus(trial.point(), step, direction);
      }
    }
    current = trial;
    direction = inverse.direction(trial.gradient(), trial.scaled());
    step = 1;
    return Vectors.plus(trial.point(), step, direction);
  }

  /**
   * Changes the preconditioner, keeping the curvature learned so far. Returns the next point to
   * try.
   *
   * @param solve applies the new preconditioner's inverse to each vector
   */
  public double[] precondition(Evaluation at, UnaryOperator<List<double[]>> solve) {
    List<Pair> pairs = inverse.pairs;
    List<double[]> scaled =
        solve.apply(
            Stream.concat(pairs.stream().map(Pair::change), Stream.of(at.gradient())).toList());
    for (int i = 0; i < pairs.size(); i++) {
      Pair pair = pairs.get(i);
      pairs.set(i, new Pair(pair.move(), pair.change(), scaled.get(i)));
    }
    current = null;
    return next(new Evaluation(at.point(), at.value(), at.gradient(), scaled.get(pairs.size())));
  }

  /** Stores the step's curvature if it has any. Returns false if it has none and still descends. */
  private boolean remember(Evaluation from, Evaluation to) {
    double[] move = Vectors.plus(to.point(), -1, from.point());
    double[] change = Vectors.plus(to.gradient(), -1, from.gradient());
    double curvature = Vectors.dot(move, change);
    double fall = -Vectors.dot(move, from.gradient());
    if (!(curvature > 1e-8 * Math.abs(fall))) {
      return !(fall > 0);
    }
    inverse.remember(new Pair(move, change, Vectors.plus(to.scaled(), -1, from.scaled())));
    return true;
  }
}

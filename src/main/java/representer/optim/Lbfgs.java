package representer.optim;

import java.util.function.BooleanSupplier;
import representer.linalg.Vectors;

/** L-BFGS with a weak Wolfe line search, for functions that need be neither convex nor smooth. */
public final class Lbfgs {
  private static final int MEMORY = 10;
  private static final int MOST_TRIALS = 10;
  private static final double FIRST_STEP = 0.25;
  private static final double DECREASE = 1e-4;
  private static final double FLATTENING = 0.9;

  /** A function whose Hessian is not far from the identity. */
  @FunctionalInterface
  public interface Objective {
    /** Returns the value, and writes the gradient. */
    double evaluate(double[] point, double[] gradient);
  }

  private record Trial(double[] point, double value, double[] gradient) {
    static Trial of(Objective objective, double[] point) {
      double[] gradient = new double[point.length];
      return new Trial(point, objective.evaluate(point, gradient), gradient);
    }
  }

  private Lbfgs() {}

  /** Descends from 0, and returns a point that is no higher. */
  public static double[] minimise(
      Objective objective, int size, int iterations, BooleanSupplier stop) {
    InverseHessian inverse = new InverseHessian(MEMORY);
    Trial at = Trial.of(objective, new double[size]);
    for (int i = 0; i < iterations && !stop.getAsBoolean(); i++) {
      double[] direction = inverse.direction(at.gradient(), at.gradient());
      Trial next = search(objective, at, Vectors.times(i == 0 ? FIRST_STEP : 1, direction));
      if (!(next.value() < at.value())) {
        break;
      }
      double[] move = Vectors.plus(next.point(), -1, at.point());
      double[] change = Vectors.plus(next.gradient(), -1, at.gradient());
      if (Vectors.dot(move, change) > -DECREASE * Vectors.dot(move, at.gradient())) {
        inverse.remember(new InverseHessian.Pair(move, change, change));
      }
      at = next;
    }
    return at.point();
  }

  /** Returns the start if no step lowers the value. */
  private static Trial search(Objective objective, Trial from, double[] direction) {
    double derivative = Vectors.dot(from.gradient(), direction);
    Trial best = from;
    double step = 1;
    boolean overshot = false;
    for (int trials = 0; trials < MOST_TRIALS && derivative < 0; trials++) {
      Trial trial = Trial.of(objective, Vectors.plus(from.point(), step, direction));
      double rise = trial.value() - from.value();
      if (rise <= DECREASE * step * derivative && trial.value() < best.value()) {
        best = trial;
        if (overshot || Vectors.dot(trial.gradient(), direction) >= FLATTENING * derivative) {
          break;
        }
        step *= 3;
      } else if (best.value() < from.value()) {
        break;
      } else {
        double parabola = -derivative * step / (2 * (rise - derivative * step));
        step *= parabola > 0.1 ? Math.min(parabola, 0.5) : 0.1;
        overshot = true;
      }
    }
    return best;
  }
}

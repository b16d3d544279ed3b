package representer.method.sparse;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import representer.linalg.Vectors;
import representer.loss.Loss;

/**
 * A lower bound on the least objective, from the dual point t g, where g is the rows' gradients.
 *
 * <p>For a loss that is not negative and has a Hessian below beta, -loss*(t g) >= t (loss - g . f)
 * + t (1 - t) |g|^2 / 2 beta, with equality for squared loss. Beta may be infinite.
 */
public final class Certificate {
  private final LossEvaluation<?> at;
  private final double l1;
  private final double l2;
  private final double objective;
  private final double linear;
  private final double quadratic;
  private final double slack;
  private final double inside;

  private Certificate(
      LossEvaluation<?> at, Loss loss, double l1, double l2, double charge, double slack) {
    this.at = at;
    this.l1 = l1;
    this.l2 = l2;
    this.slack = slack;
    objective = at.objective(l1, l2);
    linear = at.loss() - Vectors.dot(at.gradient(), at.function().coefficients()) - charge;
    quadratic = at.squaredGradient() / (2 * loss.smoothness());
    inside = at.bestScore();
  }

  /** The lasso's. It holds only if the gradient in the unpenalised terms is 0. */
  public static Certificate of(LossEvaluation<?> at, Loss loss, double lambda) {
    return new Certificate(at, loss, lambda, 0, 0, 0);
  }

  /**
   * The elastic net's, whose only unpenalised term is an intercept. The g need not sum to exactly
   * 0: the best intercept is within labelReach + atomReach sum |theta_j| of 0, so their sum is
   * charged to the bound and to every atom's score.
   */
  public static Certificate withIntercept(
      LossEvaluation<?> at, Loss loss, double l1, double l2, double labelReach, double atomReach) {
    double sum = Arrays.stream(at.freeGradient()).map(Math::abs).sum();
    double charge = Vectors.dot(at.freeGradient(), at.function().free()) + sum * labelReach;
    return new Certificate(at, loss, l1, l2, charge, sum * atomReach);
  }

  public static double relativeGap(double objective, double bound) {
    return objective > 0 ? Math.max(0, 1 - bound / objective) : 0;
  }

  public double objective() {
    return objective;
  }

  /** Returns the bound, given a bound on the score of every atom that was not evaluated. */
  public double bound(double outside) {
    double feasible = dual(Math.max(inside, outside));
    return Math.max(0, l2 > 0 ? Math.max(feasible, dual(outside)) : feasible);
  }

  /**
   * Returns a bound at another lambda, from the best dual point p g + q g' that is feasible there
   * by the triangle inequality. Both must be lassos under squared loss, evaluated on the same
   * atoms.
   */
  public double boundWith(double outside, Certificate other, double otherOutside, double lambda) {
    double most = lambda / Math.max(l1, Math.max(inside, outside) + slack);
    double otherMost =
        lambda / Math.max(other.l1, Math.max(other.inside, otherOutside) + other.slack);
    // g . g' = g . g + g . (f' - f)
    double product = 2 * quadratic + at.changeTo(other.at);
    DoubleUnaryOperator dual =
        share -> {
          double p = share * most;
          double q = (1 - share) * otherMost;
          return p * (linear + (1 - p) * quadratic)
              + q * (other.linear + (1 - q) * other.quadratic)
              - p * q * product;
        };
    double start = dual.applyAsDouble(0);
    double end = dual.applyAsDouble(1);
    double bulge = dual.applyAsDouble(0.5) - (start + end) / 2;
    double vertex = bulge > 0 ? 0.5 + (end - start) / (8 * bulge) : end > start ? 1 : 0;
    return Math.max(0, dual.applyAsDouble(Math.max(0, Math.min(1, vertex))));
  }

  public double gap(double outside) {
    return gapTo(bound(outside));
  }

  public double gapTo(double bound) {
    return relativeGap(objective, bound);
  }

  /** Scales g so that this score comes to l1. The ridge term charges for any that lie above. */
  private double dual(double score) {
    // Without an l1 term the ridge charges for every score, so none may be unknown.
    double t = l1 > 0 ? Math.min(1, l1 / (score + slack)) : score == 0 ? 1 : 0;
    double value = t * linear + t * (1 - t) * quadratic;
    for (int j = 0; j < at.function().size() && (score < inside || l1 == 0); j++) {
      double excess = Math.max(0, t * (at.score(j) + slack) - l1);
      value -= excess * excess / (2 * l2);
    }
    return value;
  }
}

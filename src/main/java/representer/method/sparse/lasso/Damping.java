package representer.method.sparse.lasso;

import representer.loss.Loss;

/**
 * The curvature that a Newton step assumes where the loss is straight. It falls while whole steps
 * succeed, as in Levenberg and Marquardt's method.
 *
 * @param share as {@link Loss#hessian} takes it
 */
record Damping(double share) {
  static final Damping FIRST = new Damping(0.1);
  private static final double LEAST = 1e-3;

  Damping after(boolean wholeStep) {
    return new Damping(wholeStep ? Math.max(LEAST, share / 4) : Math.min(1, share * 10));
  }
}

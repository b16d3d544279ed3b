package representer.loss;

import java.util.Map;
import java.util.Optional;
import representer.rows.sample.Targets;

/**
 * The loss of one row of a particular table: convex and differentiable in f, and never negative. A
 * row's labels start at {@code y[at]}, and f has one entry an output.
 *
 * <p>No method has a default, so that a new loss cannot inherit another's mathematics. Proved gaps
 * rest on {@link #smoothness}, {@link #conjugateCurvature} and {@link #interceptReach}.
 */
public interface Loss extends Targets {
  LossFamily family();

  /** Returns the loss, and writes its gradient in f. */
  double evaluate(double[] f, double[] y, int at, double[] gradient);

  /**
   * Writes h, such that the Hessian in f is diag(h), or diag(h) - h h' if the loss {@link
   * #ignoresCommonShift}.
   *
   * @param damping where the loss is straight, it gets this share of the curvature of the parabola
   *     that lies above it
   */
  void hessian(double[] f, double[] y, int at, double[] gradient, double damping, double[] h);

  /** Returns loss*(g), the supremum over f of g . f - loss(f), which may be infinite. */
  double conjugate(double[] g, double[] y, int at);

  /**
   * Bounds the conjugate, for every t at once, from a row's loss and its gradient g. Returns c such
   * that the Fenchel-Young gap loss(f) + loss*(t g) - t g . f is at most (1 - t)^2 c + (1 - t)
   * max(0, loss - c) for t from 0 to 1. That always holds for c = 0.
   */
  double conjugateCurvature(double loss, double squaredGradient);

  /** Returns a bound on the Hessian at every f, or infinity if there is none. */
  double smoothness();

  /**
   * Bounds the intercept's distance from its optimum: the best shift of f is no larger, in any
   * output, than the greatest of this over the rows. It moves by no more than f does, and is
   * greatest at the least or the greatest labels.
   */
  double interceptReach(double[] f, double[] y, int at);

  /** Says whether the loss is |f - target|^2 / 2, so that a linear solve minimises it. */
  boolean isSquared();

  /** Says whether adding one number to every output leaves the loss as it is. */
  boolean ignoresCommonShift();

  /** Returns the constant f that suits rows with this mean target. */
  double[] constant(double[] meanTarget);

  /** Returns about the best constant f for the whole table. */
  double[] firstIntercept();

  /** Returns about the loss of the first intercept. */
  double constantLoss();

  /** Returns about how far each output strays from the first intercept, in the units of f. */
  double[] spreads();

  /**
   * If shifting the labels only shifts the fit, returns the loss for labels less the first
   * intercept. Otherwise returns this loss. See {@link LabelShift}.
   */
  Loss centred();

  /** Returns how it takes a known term in f, if it can. */
  Optional<OffsetRule> offsetRule();

  /**
   * Returns the power of the label in which errors are about symmetric, and intervals are made. If
   * it is not 1, the labels are never negative.
   */
  double symmetricPower();

  /** Returns about how curved the loss is near a good fit, before there is one. */
  double curvature();

  /** Returns about the mean diagonal of the Hessian. It steers solvers, never results. */
  double curvature(double[] f, double[] target);

  /** Says whether {@link #curvature(double[], double[])} reads the target. */
  boolean curvatureNeedsTarget();

  /** Returns N times the optimism of the mean loss, for each degree of freedom of one output. */
  double dispersion(double meanLoss, double meanSquaredGradient);

  /** Returns what the summary records of it, from which its family can restore it. */
  Map<String, Object> details();
}

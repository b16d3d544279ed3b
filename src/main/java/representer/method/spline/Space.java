package representer.method.spline;

import java.util.Map;
import representer.model.internal.FittedFunction;

/** A space of splines with its penalty, whose members the solver holds as an F. */
interface Space<F> {
  /** The loss of some rows as least squares, on the driver. Under squared loss it is exact. */
  interface Quadratic<F> {
    double weight();

    /** Returns the loss of these rows and of others, modelled in the same space. */
    Quadratic<F> plus(Quadratic<F> others);

    /** Returns the mean loss. */
    double loss(F f);

    /** Returns a lambda at which next to nothing is left of the penalised part. */
    double ceiling();

    F minimise(double lambda, F start, Convergence until);

    Smooth<F> smooth(double lambda, F start, Convergence until);
  }

  /** A minimiser, and the degrees of freedom of one of its outputs. */
  record Smooth<F>(F f, double freedom) {}

  /**
   * How lambda is searched.
   *
   * @param stride the factor that about doubles the detail of a fit
   * @param depth the strides from the ceiling to about the spacing of the rows
   * @param deepest the strides beyond which there is only rounding
   * @param sparse whether a fit's cost grows with its atoms
   */
  record Spacing(double stride, int depth, int deepest, boolean sparse) {}

  F constant(double[] values);

  /** Models the loss about f, in one pass. See {@link WorkingResponse} for the damping. */
  Quadratic<F> expand(F f, RowSubset part, double damping);

  /** Measures f on the rows, in one pass. */
  SplineEvaluation evaluate(F f, double lambda, int heldOut);

  /** Returns (1 - step) from + step to. */
  F blend(F from, F to, double step);

  Spacing spacing();

  long atoms(F f);

  /** Returns f plus a constant, as a model holds it. */
  FittedFunction function(F f, double[] plus);

  /** Returns what it spans, in words, for a gap that does not hold over all functions. */
  String span();

  /** Returns the summary's account of any approximation. */
  Map<String, Object> details();
}

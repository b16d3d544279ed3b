package representer.optim;

/**
 * A minimiser of a smooth convex function that leaves evaluation to its caller, so that one pass
 * over the data can serve many minimisers at once.
 */
public interface Descent {
  /** Takes the function at the start, or at the point last returned; returns the next to try. */
  double[] next(Evaluation latest);
}

package representer.method.spline;

/**
 * A function's objective and gaps, from a pass over the rows.
 *
 * @param spanGap the relative gap over the span that was searched
 * @param fullGap that over all functions; 1 if nothing is known
 * @param balanced whether the gradient is orthogonal to the unpenalised terms, up to rounding. It
 *     is a dual point, and the gaps are proved, only then.
 * @param dispersion see {@link representer.loss.Loss#dispersion}
 */
record SplineEvaluation(
    double objective,
    double norm,
    double spanGap,
    double fullGap,
    boolean balanced,
    double dispersion) {

  static SplineEvaluation of(
      GradientSums totals, double lambda, double norm, Penalty.Excess excess, boolean balanced) {
    double objective = totals.meanLoss() + lambda * norm;
    if (objective <= totals.rounding() * totals.rounding()) {
      return new SplineEvaluation(objective, norm, 0, 0, true, totals.dispersion());
    }
    return new SplineEvaluation(
        objective,
        norm,
        share(excess.inSpan(), objective),
        share(excess.overall(), objective),
        balanced,
        totals.dispersion());
  }

  /** Returns that of the same function once lambda has changed by so much. Its gaps are unknown. */
  SplineEvaluation shifted(double change) {
    return new SplineEvaluation(objective + change * norm, norm, 1, 1, balanced, dispersion);
  }

  /** J is never negative, so a gap is at most 1. */
  private static double share(double excess, double objective) {
    return excess < objective ? Math.max(0, excess / objective) : 1;
  }
}

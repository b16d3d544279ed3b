package representer.method.sparse.measure;

import java.util.function.BooleanSupplier;
import representer.linalg.Vectors;
import representer.method.sparse.Certificate;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.MetricScale;
import representer.method.sparse.Quadratic;
import representer.optim.Descent;
import representer.optim.Evaluation;
import representer.optim.GramLasso;
import representer.optim.QuasiNewton;

/**
 * Re-solves the coefficients of fixed atoms by proximal Newton steps. One is enough where the
 * quadratic is exact. Elsewhere it is scaled by the curvature along the last step.
 *
 * @param metricRows those whose Gram matrix is the metric: the same rows, or a sample of them
 * @param mostSteps each is a pass
 */
record Corrector(
    RowSet rowSet,
    RowSet metricRows,
    double lambda,
    double tolerance,
    int mostSteps,
    BooleanSupplier outOfTime) {

  /** The gradient in the polynomial counts as 0 at this share of the rows' own gradients, */
  static final double NEGLIGIBLE = 1e-10;

  /** or at this share of the intercept, whose rounding it cannot get below. */
  private static final double RESOLUTION = 1e-15;

  private static final int MOST_POLYNOMIAL_STEPS = 200;

  /** Says whether the rows are on executors, and a sample on the driver gives their metric. */
  boolean usesSample() {
    return !rowSet.isLocal() && metricRows.isLocal();
  }

  Quadratic metric(LossEvaluation<AtomicMeasure> at) {
    return metricRows.quadratic(at.function());
  }

  MeasureIterate refitPolynomial(MeasureIterate at) {
    return new MeasureIterate(
        fitPolynomial(rowSet, at.evaluation(), at.metric(), 0, outOfTime), at.metric());
  }

  /** Returns an evaluation on the same atoms, whose objective is no higher. */
  LossEvaluation<AtomicMeasure> solve(LossEvaluation<AtomicMeasure> start, Quadratic metric) {
    GramLasso solver = new GramLasso(metric.gram(), metric.outputs());
    LossEvaluation<AtomicMeasure> at = start;
    MetricScale scale = new MetricScale();
    for (int steps = 0; steps < mostSteps; steps++) {
      Quadratic.Step<AtomicMeasure> step =
          metric.step(solver, at, lambda, 0, scale.value(), tolerance / 8);
      LossEvaluation<AtomicMeasure> next = rowSet.evaluate(step.function());
      double curvature = next.curvatureFrom(at) / step.squaredLength();
      if (scale.accepts(next.objective(lambda), at.objective(lambda), curvature)) {
        at = next;
        // Under a sample's metric the next step would gain little, and on executors it is a job.
        if (isSolved(at, metric) || usesSample()) {
          break;
        }
      }
    }
    return at;
  }

  private boolean isSolved(LossEvaluation<AtomicMeasure> at, Quadratic metric) {
    return Certificate.of(at, rowSet.tiled().risk().loss(), lambda).gap(0) <= tolerance / 2
        && metric.squaredDecrement(at) <= tolerance * tolerance * at.squaredGradient();
  }

  /** Says whether the polynomial is at its optimum up to rounding, as a proof needs. */
  static boolean hasBestPolynomial(LossEvaluation<AtomicMeasure> evaluation, Quadratic metric) {
    double[] polynomial = evaluation.function().polynomial();
    double intercept = polynomial.length > 0 ? Vectors.rowNorm(polynomial, 0, metric.outputs()) : 0;

    return Math.sqrt(metric.squaredDecrement(evaluation))
        <= NEGLIGIBLE * Math.sqrt(evaluation.squaredGradient()) + RESOLUTION * intercept;
  }

  /**
   * Minimises over the polynomial alone.
   *
   * @param enough a loss at which to stop, since separable classes have no minimum
   */
  static LossEvaluation<AtomicMeasure> fitPolynomial(
      RowSet rowSet,
      LossEvaluation<AtomicMeasure> start,
      Quadratic metric,
      double enough,
      BooleanSupplier outOfTime) {
    Descent descent = new QuasiNewton();
    LossEvaluation<AtomicMeasure> best = start;
    LossEvaluation<AtomicMeasure> at = start;
    for (int steps = 0;
        steps < MOST_POLYNOMIAL_STEPS
            && !hasBestPolynomial(best, metric)
            && best.loss() > enough
            && (steps == 0 || !outOfTime.getAsBoolean());
        steps++) {
      AtomicMeasure measure = at.function();
      double[] newton = metric.freeStep(at);
      double[] next =
          descent.next(new Evaluation(measure.polynomial(), at.loss(), at.freeGradient(), newton));
      at = rowSet.evaluate(measure.with(measure.coefficients(), next));
      best = at.loss() <= (1 + MetricScale.ROUNDING) * best.loss() ? at : best;
    }
    return best;
  }
}

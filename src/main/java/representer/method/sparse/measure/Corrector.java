package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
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

  /** While a fit is far from its optimum, re-solves go to this share of its gap, or to this. */
  private static final double GAP_SHARE = 0.1;

  private static final double LOOSEST = 0.01;

  /** As a share of the Gram matrix's mean diagonal. */
  private static final double RIDGE = 1e-5;

  private static final int MOST_POLYNOMIAL_STEPS = 200;

  /** Says whether the rows are on executors, and a sample on the driver gives their metric. */
  boolean usesSample() {
    return !rowSet.isLocal() && metricRows.isLocal();
  }

  /** Returns the corrector for a round that starts at this gap. */
  Corrector atGap(double gap) {
    double loose = Math.max(tolerance, Math.min(LOOSEST, GAP_SHARE * gap));
    return new Corrector(rowSet, metricRows, lambda, loose, mostSteps, outOfTime);
  }

  /** Takes one step with no pass, and returns the evaluation that the quadratic expects. */
  LossEvaluation<AtomicMeasure> predict(LossEvaluation<AtomicMeasure> at, Quadratic metric) {
    GramLasso solver = new GramLasso(metric.gram(), metric.outputs());
    AtomicMeasure next = metric.step(solver, at, lambda, 0, 1, tolerance / 8).function();
    return predict(at, metric, next.coefficients());
  }

  /** The same for a move to the given coefficients. */
  static LossEvaluation<AtomicMeasure> predict(
      LossEvaluation<AtomicMeasure> at, Quadratic metric, double[] coefficients) {
    int outputs = metric.outputs();
    double[] move = Vectors.plus(coefficients, -1, at.function().coefficients());
    double[] before = metric.gradient(at);
    double[] after = before.clone();
    for (int i = 0; i < after.length; i++) {
      double[] products = metric.gram()[i / outputs];
      for (int k = 0; k < products.length; k++) {
        after[i] += products[k] * move[k * outputs + i % outputs];
      }
    }
    double change = Vectors.dot(move, Vectors.plus(before, 1, after)) - metric.squaredDecrement(at);
    return new LossEvaluation<>(
        metric.move(at, coefficients, 1),
        at.loss() + change / 2,
        at.squaredGradient(),
        after,
        new double[at.freeGradient().length]);
  }

  /** Returns the unpenalised fit of these atoms, by one Newton step under a slight ridge. */
  AtomicMeasure regress(LossEvaluation<AtomicMeasure> at) {
    Quadratic metric = metric(at);
    int atoms = at.function().size();
    double[][] gram = Arrays.stream(metric.gram()).map(double[]::clone).toArray(double[][]::new);
    double mean = IntStream.range(0, atoms).mapToDouble(j -> gram[j][j]).average().orElse(0);
    IntStream.range(0, atoms).forEach(j -> gram[j][j] += RIDGE * mean);
    int outputs = metric.outputs();
    try (Arena arena = new Arena()) {
      double[] gradient = Vectors.transpose(metric.gradient(at), atoms, outputs);
      Matrix step = arena.copyOf(Precision.DOUBLE, gradient, outputs, atoms);
      Cholesky.solve(AtomPruner.factor(gram, atoms, arena), step);
      double[] move = Vectors.transpose(step.toArray(), outputs, atoms);
      return metric.move(at, Vectors.plus(at.function().coefficients(), -1, move), 1);
    }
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

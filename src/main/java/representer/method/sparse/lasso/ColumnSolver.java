package representer.method.sparse.lasso;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.fit.Effort;
import representer.fit.tuning.PathPoint;
import representer.linalg.Parallel;
import representer.linalg.Vectors;
import representer.method.sparse.EmpiricalRisk;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.MetricScale;

/**
 * Solves lambdas one after another on {@link SparseColumns}, for one output. Each Newton step is
 * found by {@link CoordinateDescent}, so any number of columns may be in use.
 */
final class ColumnSolver {
  /** A step may move the columns whose score is at least this share of l1. */
  private static final double NEAR = 0.9;

  /** A last sweep that meets a violation of this many times the tolerance usually leaves less. */
  private static final double FIRST_ACCURACY = 8;

  private static final int COLUMNS_IN_A_TASK = 4096;
  private static final int MOST_BACKTRACKS = 16;

  /** Steps in a row that may lower neither the least gap nor the objective. */
  private static final int PATIENCE = 5;

  private final SparseColumns table;
  private final LassoProblem lasso;
  private final Effort effort;
  private final PackedColumns packed = new PackedColumns();

  /** Of the rows' shares of the Hessian. */
  private double[] roots = {};

  private int scans;
  private Iterate at;

  /** The mean loss's gradient there, in every column. */
  private double[] gradient;

  /** A solution, and from its outputs the rows' gradients and {@link EmpiricalRisk}'s totals. */
  private record Iterate(LassoSolution solution, double[] f, double[] byRow, double[] totals) {
    double objective(LassoProblem lasso, double lambda) {
      return totals[EmpiricalRisk.LOSS] + lambda * solution.norm(lasso.l1Ratio());
    }
  }

  ColumnSolver(SparseColumns table, LassoProblem lasso, LassoSolution start, Effort effort) {
    this.table = table;
    this.lasso = lasso;
    this.effort = effort;
    at = evaluate(start);
    gradient = scan();
  }

  /**
   * Solves from the latest solution. Once the time is spent, it only takes the better of that and
   * the subproblem's own start.
   */
  PathPoint<LassoSolution> solve(Subproblem subproblem, double tolerance) {
    if (subproblem.solution().size() > at.solution().pruned().size()
        && lasso.outOfTime().getAsBoolean()) {
      Iterate own = evaluate(subproblem.solution());
      if (own.objective(lasso, subproblem.lambda) < at.objective(lasso, subproblem.lambda)) {
        at = own;
        gradient = scan();
      }
    }
    Damping damping = Damping.FIRST;
    double gap = certify(subproblem);
    double leastGap = gap;
    double accuracy = FIRST_ACCURACY * tolerance;
    int steps = 0;
    for (int idle = 0; gap > tolerance && idle < PATIENCE && !mustStop(steps); steps++) {
      double before = subproblem.certificate().objective();
      double asked = lasso.risk().loss().isSquared() ? 0 : gap / 10;
      damping = damping.after(step(subproblem, Math.max(accuracy, asked), damping));
      accuracy /= asked < accuracy ? 8 : 1;
      gap = certify(subproblem);
      boolean fell = subproblem.certificate().objective() < (1 - MetricScale.ROUNDING) * before;
      idle = fell || gap < leastGap ? 0 : idle + 1;
      leastGap = Math.min(leastGap, gap);
    }
    return subproblem.toPoint(steps);
  }

  private boolean mustStop(int steps) {
    return steps >= lasso.mostIterations() || lasso.outOfTime().getAsBoolean();
  }

  int scans() {
    return scans;
  }

  /** Returns the highest score of any column, at the latest solution. */
  double highest() {
    return Arrays.stream(gradient).map(Math::abs).max().orElse(0);
  }

  /** Moves a subproblem here, on the columns that are in use or near it, and returns its gap. */
  private double certify(Subproblem subproblem) {
    LassoSolution from = at.solution();
    double near = NEAR * subproblem.l1();
    double[] theta = new double[gradient.length];
    for (int k = 0; k < from.size(); k++) {
      theta[(int) from.atoms()[k]] = from.coefficients()[k];
    }
    int[] chosen = new int[gradient.length];
    int count = 0;
    double outside = 0;
    for (int j = 0; j < gradient.length; j++) {
      if (theta[j] != 0 || !(Math.abs(gradient[j]) <= near)) {
        chosen[count++] = j;
      } else {
        outside = Math.max(outside, Math.abs(gradient[j]));
      }
    }
    chosen = Arrays.copyOf(chosen, count);
    long[] atoms = IntStream.of(chosen).asLongStream().toArray();
    subproblem.moveTo(
        new LossEvaluation<>(
            new LassoSolution(atoms, Vectors.rows(theta, chosen, 1), from.intercept()),
            at.totals()[EmpiricalRisk.LOSS],
            at.totals()[EmpiricalRisk.SQUARED_GRADIENT],
            Vectors.rows(gradient, chosen, 1),
            new double[] {lasso.hasIntercept() ? at.totals()[EmpiricalRisk.INTERCEPT] : 0}));
    return subproblem.prove(outside);
  }

  /** Takes a proximal Newton step, or the part that does not go uphill. Says if it took all. */
  private boolean step(Subproblem subproblem, double accuracy, Damping damping) {
    LassoSolution from = subproblem.evaluation().function();
    renewRoots(damping);
    packed.load(table, from.atoms(), roots);
    CoordinateDescent descent =
        new CoordinateDescent(packed, roots, subproblem, lasso.hasIntercept());
    descent.solve(accuracy, lasso.outOfTime());
    effort.addPasses((double) descent.entries() / table.entries());
    double[] change = Vectors.plus(descent.coefficients(), -1, from.coefficients());
    double ceiling = (1 + MetricScale.ROUNDING) * subproblem.certificate().objective();
    for (int backtracks = 0; backtracks < MOST_BACKTRACKS; backtracks++) {
      double length = Math.scalb(1.0, -2 * backtracks);
      Iterate trial =
          evaluate(
              from.with(
                  Vectors.plus(from.coefficients(), length, change),
                  new double[] {from.intercept()[0] + length * descent.interceptStep()}));
      if (trial.objective(lasso, subproblem.lambda) <= ceiling) {
        at = trial;
        gradient = scan();
        return backtracks == 0;
      }
    }
    return false;
  }

  private void renewRoots(Damping damping) {
    if (roots.length == 0 || !lasso.risk().loss().isSquared()) {
      roots = lasso.risk().hessians(table.labels(), at.f(), at.byRow(), damping.share())[0];
      Vectors.takeRoots(roots);
    }
  }

  /** Makes the outputs afresh, so that no gap rests on sums that descent has updated. */
  private Iterate evaluate(LassoSolution solution) {
    double[] f = new double[table.labels().rows()];
    Arrays.fill(f, solution.intercept()[0]);
    for (int k = 0; k < solution.size(); k++) {
      if (solution.coefficients()[k] != 0) {
        table.add((int) solution.atoms()[k], solution.coefficients()[k], f);
      }
    }
    double[] totals = lasso.risk().noTotals(1);
    return new Iterate(
        solution, f, lasso.risk().gradients(table.labels(), f.clone(), totals), totals);
  }

  private double[] scan() {
    scans++;
    effort.addPasses(1);
    double[] all = new double[table.width()];
    double[] byRow = at.byRow();
    Parallel.ranges(
        all.length,
        COLUMNS_IN_A_TASK,
        (from, count) -> {
          for (int j = from; j < from + count; j++) {
            all[j] = table.dot(j, byRow);
          }
        });
    return all;
  }
}

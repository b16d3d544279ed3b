package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.optim.Whitening;

/**
 * Minimises the loss's quadratic model on some sparse columns, plus the penalty. It keeps the
 * change in each row's output, so a step costs a column's entries and there is no Gram matrix. The
 * intercept is always at its best, which centres the columns without filling them.
 */
final class CoordinateDescent {
  /** Anderson's extrapolation follows this many sweeps, and mends their crawl. */
  private static final int MEMORY = 5;

  private static final int MOST_SWEEPS = 1000;

  /** The support is swept alone if it has less than this share of the columns. */
  private static final double SMALL_SUPPORT = 0.7;

  /** The least share of its square that a centred column keeps, given float's rounding. */
  private static final double LEAST_LEFT = 1e-6;

  private final PackedColumns columns;

  /** The loss's gradient where the model was taken. */
  private final double[] gradient;

  private final double l1;
  private final double l2;

  /** One over the sum of the rows' Hessians, or 0 without an intercept. */
  private final double inverse;

  /** Each column's product with the rows' Hessians, and its own curvature once it is centred. */
  private final double[] sums;

  private final double[] curvatures;
  private Point point;
  private int sweeps;
  private long entries;

  private static final class Point {
    final double[] theta;

    /** The change in each row's output, times the root of its Hessian. */
    final double[] byRow;

    /** The gradient in the intercept, before that moves. */
    double total;

    Point(double[] theta, double[] byRow, double total) {
      this.theta = theta;
      this.byRow = byRow;
      this.total = total;
    }

    Point copy() {
      return new Point(theta.clone(), byRow.clone(), total);
    }
  }

  /**
   * Takes the model about a subproblem's evaluation.
   *
   * @param columns those evaluated, with each row times its root
   * @param roots of the rows' shares of the Hessian
   */
  CoordinateDescent(PackedColumns columns, double[] roots, Subproblem about, boolean hasIntercept) {
    LossEvaluation<LassoSolution> at = about.evaluation();
    this.columns = columns;
    gradient = at.gradient();
    l1 = about.l1();
    l2 = about.l2();
    inverse = hasIntercept ? 1 / Vectors.dot(roots, roots) : 0;
    sums = new double[gradient.length];
    curvatures = new double[gradient.length];
    for (int k = 0; k < sums.length; k++) {
      sums[k] = columns.dot(k, roots);
      curvatures[k] = (1 + LEAST_LEFT) * columns.square(k) - sums[k] * sums[k] * inverse;
    }
    point =
        new Point(
            at.function().coefficients().clone(), new double[roots.length], at.freeGradient()[0]);
  }

  /**
   * Sweeps all columns to find the support, and then the support alone, until neither moves.
   *
   * @param accuracy the violation of the optimality conditions to stop at, as a share of l1
   */
  void solve(double accuracy, BooleanSupplier outOfTime) {
    int[] all = IntStream.range(0, sums.length).toArray();
    Predicate<int[]> stillMoves =
        places ->
            sweep(places) > accuracy * l1 && sweeps < MOST_SWEEPS && !outOfTime.getAsBoolean();
    while (stillMoves.test(all)) {
      int[] support = Arrays.stream(all).filter(k -> point.theta[k] != 0).toArray();
      if (support.length >= SMALL_SUPPORT * all.length) {
        converge(all, stillMoves);
        return;
      }
      converge(support, stillMoves);
    }
  }

  private void converge(int[] places, Predicate<int[]> stillMoves) {
    List<Point> recent = new ArrayList<>(List.of(point.copy()));
    while (stillMoves.test(places)) {
      recent.add(point.copy());
      if (recent.size() > MEMORY) {
        Point further = extrapolate(recent);
        point = rise(point, further) < 0 ? further : point;
        recent = new ArrayList<>(List.of(point.copy()));
      }
    }
  }

  double[] coefficients() {
    return point.theta;
  }

  double interceptStep() {
    return -point.total * inverse;
  }

  /** Returns the entries that its sweeps have read. */
  long entries() {
    return entries;
  }

  /** Minimises over each in turn, and returns the greatest violation that it met. */
  private double sweep(int[] places) {
    sweeps++;
    double most = 0;
    for (int k : places) {
      entries += columns.entries(k);
      most = Math.max(most, update(k));
    }
    return most;
  }

  private double update(int k) {
    double own = gradient[k] + columns.dot(k, point.byRow) - sums[k] * inverse * point.total;
    double target = curvatures[k] * point.theta[k] - own;
    double next =
        Math.abs(target) > l1 && curvatures[k] > 0
            ? (target - Math.copySign(l1, target)) / (curvatures[k] + l2)
            : 0;
    double step = next - point.theta[k];
    if (step != 0) {
      point.theta[k] = next;
      columns.add(k, step, point.byRow);
      point.total += step * sums[k];
    }
    return Math.abs(step) * (curvatures[k] + l2);
  }

  /** Returns the affine combination of the points whose steps cancel best. */
  private static Point extrapolate(List<Point> points) {
    double[][] steps = new double[MEMORY][];
    Arrays.setAll(steps, s -> Vectors.plus(points.get(s + 1).theta, -1, points.get(s).theta));
    double[][] gram = new double[MEMORY][MEMORY];
    for (int s = 0; s < MEMORY; s++) {
      for (int t = s; t < MEMORY; t++) {
        gram[s][t] = Vectors.dot(steps[s], steps[t]);
      }
    }
    double[] weights = new double[MEMORY];
    Arrays.fill(weights, 1);
    Whitening factor = new Whitening(gram);
    double sum = Arrays.stream(factor.restore(factor.whiten(weights))).sum();
    Point last = points.get(MEMORY);
    Point mixed = new Point(new double[last.theta.length], new double[last.byRow.length], 0);
    for (int s = 0; s < MEMORY; s++) {
      Vectors.add(weights[s] / sum, points.get(s + 1).theta, mixed.theta);
      Vectors.add(weights[s] / sum, points.get(s + 1).byRow, mixed.byRow);
      mixed.total += weights[s] / sum * points.get(s + 1).total;
    }
    return mixed;
  }

  /** Each term is a multiple of a step, so the rise does not cancel however small it is. */
  private double rise(Point from, Point to) {
    double rise = -(to.total - from.total) * (to.total + from.total) * inverse / 2;
    for (int i = 0; i < to.byRow.length; i++) {
      rise += (to.byRow[i] - from.byRow[i]) * (to.byRow[i] + from.byRow[i]) / 2;
    }
    for (int k = 0; k < sums.length; k++) {
      rise +=
          l1 * (Math.abs(to.theta[k]) - Math.abs(from.theta[k]))
              + (to.theta[k] - from.theta[k])
                  * (gradient[k] + l2 * (to.theta[k] + from.theta[k]) / 2);
    }
    return rise;
  }
}

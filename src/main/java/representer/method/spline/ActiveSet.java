package representer.method.spline;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.model.internal.PiecewisePolynomial;

/**
 * Least squares plus lambda times total variation, over knots at the edges. A round scans the dual
 * u, offers a knot at the peak of each stretch where |u| exceeds lambda, and descends on the old
 * and new knots together. At the optimum u is -lambda times the direction of each jump.
 */
record ActiveSet(Variation penalty, CellQuadratic cells, double lambda) {
  /** How far |u| may exceed lambda, as a share of it, in a draft. */
  private static final double DRAFT = 3e-3;

  /** After this many rounds without progress, only rounding error is left. */
  private static final int PATIENCE = 3;

  PiecewisePolynomial minimise(PiecewisePolynomial start, Convergence until) {
    double tolerance = until.draft() ? DRAFT : until.tolerance() / 4;
    PiecewisePolynomial best = start;
    double least = Double.POSITIVE_INFINITY;
    int idle = 0;
    KnotDescent.Step step = descend(start, edgesOf(start), new double[0]);
    for (int round = 1; ; round++) {
      PiecewisePolynomial f = step.f();
      double[] dual = penalty.dual(cells, f);
      int[] knots = edgesOf(f);
      if (step.stationary()) {
        removeDrift(f, knots, dual);
      }
      double violation = Math.max(imbalance(f, knots, dual), peak(dual) / lambda - 1);
      idle = step.fell() || violation < least / 2 ? 0 : idle + 1;
      if (step.fell() || violation < least) {
        best = f;
        least = violation;
      }
      if (violation <= tolerance
          || idle == PATIENCE
          || round >= until.iterations()
          || until.outOfTime().getAsBoolean()) {
        return best;
      }
      double level = lambda * (1 + tolerance / 2);
      step = descend(f, withViolators(knots, dual, level), dual);
    }
  }

  private KnotDescent.Step descend(PiecewisePolynomial f, int[] knots, double[] dual) {
    CellQuadratic pieces = cells.joined(knots, penalty.order());
    double[] atKnots =
        dual.length == 0
            ? new double[knots.length * cells.outputs()]
            : Vectors.rows(dual, knots, cells.outputs());
    return new KnotDescent(penalty, pieces, lambda, Taylor.on(pieces.edges(), f), atKnots)
        .descend();
  }

  private int[] edgesOf(PiecewisePolynomial f) {
    return Arrays.stream(f.knots()).mapToInt(t -> Arrays.binarySearch(cells.edges(), t)).toArray();
  }

  /**
   * Rounding in f, summed k times, is a smooth error in u that can rival a small lambda. It is
   * known where u is: at the knots and the ends. This steers the search, and has no part in the
   * gap.
   */
  private void removeDrift(PiecewisePolynomial f, int[] knots, double[] dual) {
    double[] edges = cells.edges();
    double left = dual[0];
    for (int j = 1; j <= knots.length; j++) {
      int from = knots[j - 1];
      int to = j < knots.length ? knots[j] : edges.length - 1;
      double right = j < knots.length ? dual[to] + lambda * Math.signum(f.jump(j)[0]) : 0;
      double slope = (right - left) / (edges[to] - edges[from]);
      for (int i = from + 1; i <= to; i++) {
        dual[i] -= left + slope * (edges[i] - edges[from]);
      }
      left = right;
    }
  }

  private double peak(double[] dual) {
    double peak = 0;
    for (int j = 1; j < cells.edges().length; j++) {
      peak = Math.max(peak, Taylor.length(dual, j, cells.outputs()));
    }
    return peak;
  }

  /**
   * Returns the mean distance of -u / lambda from the jumps' directions, weighted by their size.
   */
  private double imbalance(PiecewisePolynomial f, int[] knots, double[] dual) {
    int outputs = f.outputs();
    double misses = 0;
    double sizes = 0;
    for (int j = 1; j < knots.length; j++) {
      double[] jump = f.jump(j);
      double size = Taylor.length(jump, 0, outputs);
      Vectors.add(size / lambda, Vectors.row(dual, knots[j], outputs), jump);
      misses += Taylor.length(jump, 0, outputs);
      sizes += size;
    }
    return sizes > 0 ? misses / sizes : 0;
  }

  /** Adds the peak of each stretch above the level. A knot or a change of sign ends a stretch. */
  private int[] withViolators(int[] knots, double[] dual, double level) {
    int outputs = cells.outputs();
    int edges = cells.edges().length;
    IntStream.Builder all = IntStream.builder().add(0);
    int next = 1;
    int peak = 0;
    double height = 0;
    for (int j = 1; j <= edges; j++) {
      boolean isKnot = next < knots.length && knots[next] == j;
      double size = j == edges || isKnot ? 0 : Taylor.length(dual, j, outputs);
      if (peak > 0
          && (size <= level || Vectors.dot(dual, peak * outputs, dual, j * outputs, outputs) < 0)) {
        all.add(peak);
        peak = 0;
      }
      if (isKnot) {
        all.add(knots[next++]);
      } else if (size > level && (peak == 0 || size > height)) {
        peak = j;
        height = size;
      }
    }
    return all.build().toArray();
  }
}

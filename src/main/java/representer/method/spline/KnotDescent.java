package representer.method.spline;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.model.internal.PiecewisePolynomial;

/**
 * One descent over a fixed set of knots. With each jump's direction held, the penalty is linear and
 * a sweep minimises it; knots whose jumps would reverse are closed, and it sweeps again. With
 * several outputs the directions may also turn, against the curvature of the norm.
 */
final class KnotDescent {
  /**
   * A proximal term about the present jumps, too weak to matter unless the rows leave one
   * undetermined.
   */
  private static final double PROXIMAL = 1e-12;

  /** The norm's curvature at a jump of 0 is taken at this share of the largest possible jump. */
  private static final double SEED = 1e-20;

  private static final double ROUNDING = 2e-15;
  private static final double SHORTEST_STEP = 1e-3;

  /**
   * @param fell whether the objective fell by more than rounding
   * @param stationary whether f is the minimiser over its own knots
   */
  record Step(PiecewisePolynomial f, boolean fell, boolean stationary) {}

  private final Variation penalty;
  private final CellQuadratic pieces;
  private final double lambda;
  private final PiecewisePolynomial start;
  private final double objective;

  /** The penalty on a unit jump in the leading coefficient. */
  private final double level;

  private final double[] sizes;
  private final double[] directions;

  /** The most knots that were closed at once on the way to the last candidate. */
  private int mostClosed;

  /**
   * @param start has a knot at each edge of the pieces
   * @param dual u at each of them, which gives a knot without a jump its direction
   */
  KnotDescent(
      Variation penalty,
      CellQuadratic pieces,
      double lambda,
      PiecewisePolynomial start,
      double[] dual) {
    this.penalty = penalty;
    this.pieces = pieces;
    this.lambda = lambda;
    this.start = start;
    objective = objective(start);
    level = lambda * Taylor.factorial(penalty.order() - 1);
    int outputs = start.outputs();
    sizes = new double[start.knots().length];
    directions = new double[dual.length];
    for (int j = 1; j < sizes.length; j++) {
      double[] jump = start.jump(j);
      sizes[j] = Taylor.length(jump, 0, outputs);
      double pull = Taylor.length(dual, j, outputs);
      for (int c = 0; c < outputs && sizes[j] + pull > 0; c++) {
        directions[j * outputs + c] =
            sizes[j] > 0 ? jump[c] / sizes[j] : -dual[j * outputs + c] / pull;
      }
    }
  }

  /**
   * Closing every reversed knot at once takes few sweeps and nearly always descends. If it does
   * not, fewer are closed at a time, down to one, which is Lawson and Hanson's method.
   */
  Step descend() {
    double[] values = pieces.triangles().values();
    int unknowns = pieces.triangles().unknowns();
    double targets = 0;
    for (int row = 0; row < sizes.length * unknowns; row++) {
      int i = row % unknowns;
      targets += Math.pow(values[pieces.triangles().start(row / unknowns, i) + unknowns - i], 2);
    }
    double noise = ROUNDING * (objective + Math.sqrt(objective * targets));
    for (double share = 1; objective > 0; share /= 4) {
      PiecewisePolynomial candidate = unreversed(share);
      double value = objective(candidate);
      for (double step = 0.5;
          start.outputs() > 1 && !(value <= objective + noise) && step > SHORTEST_STEP;
          step /= 2) {
        candidate = Taylor.blend(start, candidate, 0.5);
        value = objective(candidate);
      }
      boolean fell = value < objective - noise;
      if (fell || (value <= objective + noise && mostClosed <= 1)) {
        return new Step(pruned(candidate), fell, start.outputs() == 1);
      }
      if (mostClosed <= 1) {
        break;
      }
    }
    return new Step(pruned(start), false, false);
  }

  /** Sweeps until no jump is reversed, closing this share of those that are, the earliest first. */
  private PiecewisePolynomial unreversed(double share) {
    int outputs = start.outputs();
    boolean[] closed = new boolean[sizes.length];
    double[] reached = sizes.clone();
    double[] aims = new double[sizes.length];
    closed[0] = true;
    mostClosed = 0;
    while (true) {
      PiecewisePolynomial f = sweep(closed);
      for (int j = 1; j < aims.length; j++) {
        aims[j] = Vectors.dot(f.jump(j), 0, directions, j * outputs, outputs);
      }
      double[] crossings = new double[aims.length];
      Arrays.setAll(crossings, j -> reached[j] > 0 ? reached[j] / (reached[j] - aims[j]) : 0);
      List<Integer> reversed =
          IntStream.range(0, aims.length)
              .filter(j -> !closed[j] && aims[j] <= 0)
              .boxed()
              .sorted(Comparator.comparingDouble(j -> crossings[j]))
              .toList();
      if (reversed.isEmpty()) {
        return f;
      }
      int count = Math.max(1, (int) (share * reversed.size()));
      mostClosed = Math.max(mostClosed, count);
      reversed.subList(0, count).forEach(j -> closed[j] = true);
      double step = crossings[reversed.get(count - 1)];
      Arrays.setAll(reached, j -> Math.max(0, reached[j] + step * (aims[j] - reached[j])));
    }
  }

  private PiecewisePolynomial sweep(boolean[] closed) {
    int outputs = start.outputs();
    double largest = objective / level;
    double proximal = Math.sqrt(PROXIMAL * level / largest);
    InformationSmoother.Controls controls =
        (knot, stage, row, linear) -> {
          if (closed[knot]) {
            return false;
          }
          int at = knot * outputs;
          for (int c = 0; c < outputs; c++) {
            linear[c] = level * directions[at + c];
            Arrays.fill(row, 0);
            row[c] = proximal;
            row[row.length - 1] = proximal * sizes[knot] * directions[at + c];
            stage.add(0, row);
          }
          // The Hessian of |v| is (I - d d') / |v|, and I - d d' is its own square root.
          for (int c = 0; c < outputs && outputs > 1; c++) {
            double stiffness = Math.sqrt(level / Math.max(sizes[knot], SEED * largest));
            Arrays.fill(row, 0);
            for (int other = 0; other < outputs; other++) {
              row[other] =
                  stiffness * ((other == c ? 1 : 0) - directions[at + c] * directions[at + other]);
            }
            stage.add(0, row);
          }
          return true;
        };
    return new InformationSmoother(pieces, penalty.order(), penalty.order(), controls).solution();
  }

  private double objective(PiecewisePolynomial f) {
    return pieces.loss(f) + lambda * penalty.norm(f);
  }

  private static PiecewisePolynomial pruned(PiecewisePolynomial f) {
    int[] kept =
        IntStream.range(0, f.knots().length).filter(j -> j == 0 || f.mass(j) > 0).toArray();
    return new PiecewisePolynomial(
        f.order(),
        f.outputs(),
        Vectors.rows(f.knots(), kept, 1),
        Vectors.rows(f.coefficients(), kept, f.stride()));
  }
}

package representer.optim;

import java.util.Collections;

/**
 * Minimises a convex quadratic plus l1 sum |theta_j| + l2 |theta|^2 / 2, given its Gram matrix.
 * theta_j is atom j's row of coefficients, one an output, so outputs share atoms.
 *
 * <p>Coordinate descent finds the support. Correlated atoms make it crawl, so a Newton step on the
 * support follows whenever the sweeps since the last one have cost a fair share of it.
 */
public final class GramLasso {
  private static final int MOST_SWEEPS = 20_000;

  /** Newton steps in a row that may fail to lower the least violation. */
  private static final int PATIENCE = 30;

  /** A Newton step is taken once sweeps have cost this share of it. */
  private static final double SWEEP_SHARE = 0.25;

  private final double[][][] grams;
  private final int outputs;
  private final SupportNewton newton;
  private final Penalty[] penalties;

  /** An atom's own multiple of l1, and whether its coefficient may not be negative. */
  public record Penalty(double factor, boolean isNonNegative) {
    static final Penalty USUAL = new Penalty(1, false);
  }

  /** Keeps the symmetric matrix, and its factor on the last support for the next solve. */
  public GramLasso(double[][] gram, int outputs) {
    this(new double[][][] {gram}, outputs);
  }

  /** Takes one matrix for all outputs, or one for each. */
  public GramLasso(double[][][] grams, int outputs) {
    this(
        grams,
        outputs,
        Collections.nCopies(grams[0].length, Penalty.USUAL).toArray(Penalty[]::new));
  }

  /** The same for one output, whose atoms each have their own penalty. */
  public GramLasso(double[][] gram, Penalty[] penalties) {
    this(new double[][][] {gram}, 1, penalties);
  }

  private GramLasso(double[][][] grams, int outputs, Penalty[] penalties) {
    this.penalties = penalties;
    this.grams = grams;
    this.outputs = outputs;
    this.newton = outputs == 1 ? new SignNewton(grams[0]) : new GroupNewton();
  }

  /**
   * Moves theta to the minimum, and the quadratic's gradient with it. Both have a row an atom.
   *
   * @param accuracy the violation of the optimality conditions to stop at, as a share of l1
   */
  public void solve(double[] theta, double[] gradient, double l1, double l2, double accuracy) {
    LassoIterate point = new LassoIterate(grams, outputs, theta, gradient, l1, l2, penalties);

    double least = Double.POSITIVE_INFINITY;
    double spent = 0;
    for (int sweep = 0, idle = 0; sweep < MOST_SWEEPS && idle < PATIENCE; sweep++) {
      double violation = point.violation();
      if (violation <= accuracy * l1) {
        break;
      }
      idle = violation < least ? 0 : idle;
      least = Math.min(least, violation);
      spent += point.sweep();
      if (spent >= SWEEP_SHARE * newton.cost(point)) {
        newton.step(point);

        spent = 0;
        idle++;
      }
    }
    point.copyTo(theta, gradient);
  }
}

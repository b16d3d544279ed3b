package representer.optim;

/**
 * The factor on a proximal step's metric. It follows the curvature met on the last step, as a share
 * of the metric's own (Barzilai and Borwein).
 */
public final class Stiffness {
  /** A rise in the objective of this share is put down to rounding, and the step is accepted. */
  public static final double ROUNDING = 1e-13;

  private static final double LEAST = 1e-3;

  private Stiffness() {}

  public static double afterAccepted(double stiffness, double met) {
    return met > 0 && Double.isFinite(met) ? Math.max(LEAST, met) : stiffness;
  }

  public static double afterRejected(double stiffness, double met) {
    return met > 2 * stiffness ? Math.min(met, 100 * stiffness) : 2 * stiffness;
  }
}

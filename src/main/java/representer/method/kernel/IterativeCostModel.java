package representer.method.kernel;

import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.linalg.Precision;
import representer.rows.Resources;

/**
 * The sizes in an {@link IterativeSolver} or a {@link NewtonSolver}, with the memory and time that
 * follow from them.
 *
 * @param inner the length of the inner products behind a value of the kernel
 * @param rough whether the kernel has a kink at distance 0
 * @param size the points
 * @param lambdasPerPass how many lambdas validation runs at once; 0 if there is no validation
 */
record IterativeCostModel(Problem problem, int inner, boolean rough, int size, int lambdasPerPass) {
  /** The earlier neighbours found for each point. */
  static final int NEIGHBOURS = 48;

  /** The most points that share a factorisation, and the most that they are conditioned on. */
  static final int MEMBERS = 24;

  static final int GROUP = 128;

  /** About the entries of the groups' matrices, for each point. */
  private static final int ENTRIES_PER_POINT = 11 * GROUP;

  private static final int NEWTON_STEPS = 9;

  private static final int LEAST_RANK = 64;
  private static final int MOST_RANK = 2048;

  /** The vectors that a lambda's conjugate gradient and its pass hold on the driver. */
  private static final int VECTORS = 24;

  /** One core's time for an entry of K in float: in all, for a coordinate, and for a vector. */
  private static final double SECONDS_PER_ENTRY = 0.6e-9;

  private static final double SECONDS_PER_COORDINATE = 0.04e-9;
  private static final double SECONDS_PER_VECTOR = 0.1e-9;
  private static final double CORE_FLOPS = 15e9;

  /** Assumed, so that up to this many cores every machine takes the same steps. */
  private static final int DRIVER_CORES = 8;

  /**
   * Returns the columns of the Nystrom factor: as many as fit, and cost some passes' work. They do
   * most of the preconditioning of a smooth kernel, and neighbours that of a rough one.
   */
  int rank() {
    double pass = coreSeconds(1) * DRIVER_CORES / Math.max(DRIVER_CORES, cores());
    int rank = rough ? MOST_RANK / 2 : MOST_RANK;
    while (rank > LEAST_RANK
        && (preconditioners() * preconditionerFlops(size, rank) / CORE_FLOPS
                > (rough ? 8 : 20) * pass
            || driverBytes(rank) > problem.resources().driverBytes())) {
      rank = rank * 7 / 8 / LEAST_RANK * LEAST_RANK;
    }
    return rank;
  }

  /** Under a loss other than squared, each output has its own. */
  private int preconditioners() {
    return problem.loss().isSquared() ? 1 : problem.loss().outputs();
  }

  /** Returns about the linear systems in a solve. A Newton step's takes a third of the passes. */
  private int steps() {
    return problem.loss().isSquared() ? 1 : NEWTON_STEPS;
  }

  /** Returns about the passes of a solve: fewer to a gap above 1e-4. */
  private double passes() {
    return Math.max(1, steps() / 3.0)
        * (rough ? 15 : 30)
        * Math.min(1, Math.log10(problem.tolerance()) / -4);
  }

  static double preconditionerFlops(int size, int rank) {
    return (double) size * (ENTRIES_PER_POINT * (rank + GROUP / 3.0) + rank * (rank + 2.0 * GROUP));
  }

  /** Returns the time to find the neighbours. */
  double setupSeconds() {
    return 1.5 * passSeconds(1);
  }

  double solveSeconds() {
    return preconditionerSeconds() + (passes() + PreconditionedGram.DOUBLE_PASS) * passSeconds(1);
  }

  double validationSeconds(int lambdas) {
    int batch = Math.max(1, Math.min(lambdas, lambdasPerPass));
    return Math.ceil((double) lambdas / batch)
        * problem.scheme().folds()
        * (preconditionerSeconds() + passes() / 2 * passSeconds(batch));
  }

  private double preconditionerSeconds() {
    return steps()
        * preconditioners()
        * (preconditionerFlops(size, rank()) / CORE_FLOPS
            + PreconditionedGram.DOUBLE_PASS * size * ENTRIES_PER_POINT * entrySeconds(1))
        / 2;
  }

  private double passSeconds(int lambdas) {
    return 0.02 + coreSeconds(lambdas) / cores();
  }

  private double coreSeconds(int lambdas) {
    boolean wide = problem.settings().find(FitOptions.PRECISION).isPresent();
    return (wide ? PreconditionedGram.DOUBLE_PASS : 1)
        * size
        * (size / 2.0)
        * entrySeconds(lambdas);
  }

  private double entrySeconds(int lambdas) {
    return SECONDS_PER_ENTRY
        + SECONDS_PER_COORDINATE * inner
        + SECONDS_PER_VECTOR * lambdas * problem.loss().outputs();
  }

  long driverBytes() {
    return driverBytes(rank());
  }

  /** The points and their packed copies; F; G with its groups; the neighbours; and the vectors. */
  private long driverBytes(int rank) {
    Resources resources = problem.resources();
    long each =
        Double.BYTES
                * (4L * problem.width()
                    + rank
                    + (long) GROUP * preconditioners()
                    + (long) VECTORS * vectors())
            + Integer.BYTES * 3L * NEIGHBOURS
            + 200;
    // A loss other than squared has each row's labels here, as they travel and as they are kept.
    long labels =
        problem.loss().isSquared()
            ? 0
            : problem.statistics().rows()
                * (100 + 3L * Double.BYTES * problem.statistics().labels().width());
    return size * each
        + labels
        + (long) Double.BYTES * rank * (Vecchia.CHUNK + (2L + preconditioners()) * rank)
        + resources.localTasks() * pieceBytes();
  }

  /** The points are shared by an executor's tasks, and counted for each. */
  long taskBytes() {
    return 2L * Double.BYTES * size * problem.width() + pieceBytes();
  }

  private long pieceBytes() {
    long band = size / Gram.bands(size, cores()) + 1L;
    return (long) Double.BYTES * vectors() * (2L * size + 6 * band)
        + 3L * Integer.BYTES * NEIGHBOURS * 2 * band
        + GradientPass.taskBytes(GramProduct.tileCentres(inner, Precision.FLOAT), inner, vectors());
  }

  private int vectors() {
    return problem.loss().outputs() * Math.max(1, lambdasPerPass);
  }

  private int cores() {
    return problem.rows().tasks().parallelism();
  }
}

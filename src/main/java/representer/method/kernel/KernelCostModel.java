package representer.method.kernel;

import java.util.Comparator;
import java.util.stream.IntStream;
import representer.fit.Problem;
import representer.linalg.Backend;
import representer.loss.Loss;
import representer.optim.QuasiNewton;
import representer.rows.Resources;
import representer.rows.sample.Sampler;
import representer.rows.sample.Targets;

/**
 * The size of a solver, with the memory and time that follow from it. Times are those of ordinary
 * cores, two of them on the driver; they steer the schedule, which corrects them as the fit goes.
 *
 * @param inner the length of the inner products behind a value of the kernel
 * @param rough whether the kernel has a kink at distance 0
 * @param size centres, random features or, if exact, distinct rows
 * @param lambdasPerPass how many lambdas validation runs at once; 0 if there is no validation
 */
record KernelCostModel(
    Problem problem,
    int inner,
    boolean rough,
    String approximation,
    int size,
    Solver solver,
    int lambdasPerPass) {
  enum Solver {
    /** One Cholesky factorisation on the driver. */
    DIRECT,
    /**
     * Conjugate gradient with every row as a centre, within Newton steps if the loss needs them.
     */
    ITERATIVE,
    /** Passes over the rows, in the span of a basis. */
    SPAN
  }

  private static final double DOUBLE_FLOPS = 45e9;
  private static final double FLOAT_FLOPS = 90e9;
  private static final double JAVA_SLOWDOWN = 15;
  private static final double SECONDS_PER_WAVE = 0.8e-9;
  private static final double SECONDS_PER_SECTION = 1.2e-9;

  /** Up to this width, fused tiles take such a share of that time, beside the driver's products. */
  private static final int NARROW = 32;

  private static final double FUSED_SHARE = 0.45;

  /** The preconditioner's sample is kept below this many cells, unless the basis is larger. */
  private static final int MOST_SAMPLE_CELLS = 1 << 23;

  /** Assumed, so that up to this many tasks at once every machine takes the same steps. */
  private static final int DRIVER_CORES = 8;

  boolean direct() {
    return solver == Solver.DIRECT;
  }

  boolean isIterative() {
    return solver == Solver.ITERATIVE;
  }

  IterativeCostModel iterative() {
    return new IterativeCostModel(problem, inner, rough, size, lambdasPerPass);
  }

  boolean isFourier() {
    return approximation.equals(KernelOptions.FEATURES);
  }

  /**
   * Returns the rows to build the preconditioner from: more cost more at first and save passes. The
   * driver sums them alone, so a cluster much larger than it takes fewer rows and more passes.
   */
  int sampleSize(int rank) {
    long points = problem.sampler().distinctPoints();
    int most =
        (int)
            Math.min(
                points,
                Math.min(
                    Sampler.CAPACITY, Math.max(2 * rank, MOST_SAMPLE_CELLS / cellsPerPoint())));
    if (!problem.loss().isSquared()) {
      // It is thinned to the points where the loss is curved.
      return Math.min(most, 8 * curvedPoints(rank));
    }
    double passSeconds =
        (inner <= NARROW ? FUSED_SHARE : 1)
            * passSeconds(
                points * DRIVER_CORES / Math.max(DRIVER_CORES, problem.resources().parallelism()),
                rank,
                1);
    return IntStream.of(2, 3, 4, 5, 6, 8, 12, 16, 32, 128)
        .mapToObj(times -> Math.min(most, times * Math.max(rank, 256)))
        .min(
            Comparator.comparingDouble(
                rows -> gramSeconds(rank, rows) + solves() * passes(rank, rows) * passSeconds))
        .orElseThrow();
  }

  /** Returns how many points a preconditioner keeps when the loss's curvature varies by row. */
  static int curvedPoints(int rank) {
    return Math.max(2048, 2 * rank);
  }

  /** Returns the passes that cost as much as measuring the curvature and factoring again. */
  int passesPerReweighting(int rank, int candidates) {
    long points = problem.sampler().distinctPoints();
    double seconds =
        gramSeconds(rank, gramPoints(rank))
            + Math.pow(rank, 3) / 3 / FLOAT_FLOPS
            + passSeconds(sampleSize(rank), rank, 1);
    return (int) Math.max(4, seconds / passSeconds(points, rank, candidates));
  }

  private int gramPoints(int rank) {
    return problem.loss().isSquared()
        ? sampleSize(rank)
        : Math.min(sampleSize(rank), curvedPoints(rank));
  }

  /** Each step of conjugate gradient shrinks the gap by about rank / sample. */
  private double passes(int rank, int sample) {
    double share = (double) sample / problem.sampler().distinctPoints();
    if (!problem.loss().isSquared()) {
      return 40 + 20 * Math.sqrt(outputs());
    }
    return share >= 1
        ? 2
        : 1
            + Math.log(1 / (Math.sqrt(share) * Math.max(1e-6, problem.tolerance())))
                / Math.log(Math.max(1.5, 1.5 * sample / rank));
  }

  private int solves() {
    return lambdasPerPass == 0 ? 1 : 3;
  }

  double setupSeconds() {
    if (isIterative()) {
      return iterative().setupSeconds() * slowdown();
    }
    double factor = isFourier() ? 0 : Math.pow(size, 3) / 3;
    return direct()
        ? seconds(4.0 * size * size * (inner + 50), DOUBLE_FLOPS)
        : seconds(factor, DOUBLE_FLOPS) + gramSeconds(size, gramPoints(size));
  }

  /** Returns the time to validate this many lambdas. */
  double validationSeconds(int lambdas) {
    if (isIterative()) {
      return iterative().validationSeconds(lambdas) * slowdown();
    }
    int folds = problem.scheme().folds();
    if (direct()) {
      return lambdas * (problem.scheme().given() ? folds : 2) * solveSeconds();
    }
    return iterationSeconds(lambdas, lambdas * folds);
  }

  double solveSeconds() {
    if (isIterative()) {
      return iterative().solveSeconds() * slowdown();
    }
    return direct() ? seconds(Math.pow(size, 3) / 3, DOUBLE_FLOPS) + 0.005 : iterationSeconds(1, 1);
  }

  private double iterationSeconds(int lambdas, int candidates) {
    return lambdas * seconds(Math.pow(size, 3) / 3, FLOAT_FLOPS)
        + passes(size, sampleSize(size))
            * passSeconds(
                2 * problem.statistics().rows() / problem.resources().parallelism(),
                size,
                candidates)
            * slowdown();
  }

  private double passSeconds(long rows, int rank, int candidates) {
    double columns = (double) candidates * outputs();
    double each =
        (isFourier() ? SECONDS_PER_WAVE : SECONDS_PER_SECTION)
            + (inner + 4 * columns) / FLOAT_FLOPS;
    return 0.02
        + (double) rows * rank * each
        + (double) rank * rank * (8e-10 + 4 * columns / DOUBLE_FLOPS);
  }

  private double gramSeconds(int rank, int rows) {
    return (isFourier() ? 1.0 : 2.0) * rows * rank * rank / FLOAT_FLOPS;
  }

  private static double seconds(double flops, double speed) {
    return flops / speed * slowdown();
  }

  private static double slowdown() {
    return Backend.name().equals(Backend.JAVA) ? JAVA_SLOWDOWN : 1;
  }

  long taskBytes() {
    if (isIterative()) {
      return iterative().taskBytes();
    }
    return direct() ? sampleBytes(size) : GradientPass.taskBytes(size, inner, columns());
  }

  long driverBytes() {
    if (isIterative()) {
      return iterative().driverBytes();
    }
    long square = (long) Double.BYTES * size * size;
    // Each core of the driver makes features from its own copies of the centres.
    long tilers =
        3L
            * Double.BYTES
            * size
            * inner
            * Math.min(problem.resources().driverCores(), size / 256 + 1);
    if (direct()) {
      return 2 * square + sampleBytes(size) + tilers;
    }
    int vectors = problem.loss().isSquared() ? 16 : QuasiNewton.VECTORS;
    // The Gram matrix, the basis's factor, and the preconditioners or else the Gram's workspace.
    long workspace =
        (isFourier() ? 0 : square / 2)
            + (long) Double.BYTES * size * Math.min(SampleGram.CHUNK, sampleSize(size));
    return (isFourier() ? 1 : 2) * square
        + Math.max(workspace, Math.max(1, lambdasPerPass) * square)
        + sampleBytes(sampleSize(size))
        + (long) Double.BYTES * vectors * size * columns()
        + Math.max(tilers, problem.resources().localTasks() * taskBytes());
  }

  boolean fits() {
    return problem.resources().meet(new Resources.Need(driverBytes(), taskBytes()));
  }

  private long sampleBytes(int rows) {
    return rows * (200 + 3L * Double.BYTES * cellsPerPoint());
  }

  private int cellsPerPoint() {
    return problem.width() + sampledTargets(problem.loss()).outputs();
  }

  /** Returns what the preconditioner's sample keeps of each row's labels. */
  static Targets sampledTargets(Loss loss) {
    return loss.isSquared() || loss.curvatureNeedsTarget() ? loss : Targets.none();
  }

  private int columns() {
    return outputs() * Math.max(1, lambdasPerPass * problem.scheme().folds());
  }

  private int outputs() {
    return problem.loss().outputs();
  }
}

package representer.method.wavelet;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import representer.fit.Problem;
import representer.linalg.Speed;
import representer.options.Limits;
import representer.rows.Resources;

/**
 * How many points a fit may hold; more distinct values than that are binned.
 *
 * @param driverBytes the driver's peak at that many, and {@code taskBytes} a task's
 * @param shortOf the flag for the memory that lowered the limit, if any did
 */
record Capacity(int points, long driverBytes, long taskBytes, @Nullable String shortOf) {

  private static final int FEWEST_POINTS = 256;

  /** A merge holds its two series, the arrays that sort or carry them, and their union. */
  private static final int MERGE_COPIES = 4;

  /** The solver's arrays, for each label. */
  private static final int SOLVER_ARRAYS = 16;

  /** What one label at one point takes to shrink once, at {@link Speed#USUAL}. */
  private static final double SECONDS_A_VALUE = 4.5e-7;

  private static final int BINNED_STEPS = 4;

  /** Halves the limit until memory can hold it. */
  static Capacity of(Problem problem) {
    Resources own = problem.resources();
    // Tasks in this process are counted in the driver's need.
    Resources resources = own.localTasks() > 0 ? own.withTaskBytes(Long.MAX_VALUE) : own;
    int most = Integer.highestOneBit(Limits.WAVELET_POINTS / problem.loss().outputs());
    int points = resources.shrink(most, FEWEST_POINTS, size -> need(problem, size));
    Resources.Need need = need(problem, points);
    return new Capacity(
        points,
        need.driverBytes(),
        need.taskBytes(),
        points < most ? resources.flagFor(need(problem, 2 * points)) : null);
  }

  /** Returns the most points that can be shrunk in about this time. */
  int pointsWithin(Problem problem, double seconds, Supplier<Speed> machine) {
    int most = (int) Math.min(points, problem.statistics().rows());
    long distinct = problem.sampler().distinctPoints();
    double each = SECONDS_A_VALUE * problem.loss().outputs();
    if (Speed.isAmple(seconds, each * Math.min(most, distinct))) {
      return most;
    }
    double affordable = seconds / each / machine.get().slowness();
    // Bins hold unequal numbers of rows, so their fit takes several steps.
    return affordable >= Math.min(most, distinct)
        ? most
        : Math.min(most, (int) Math.max(FEWEST_POINTS, affordable / BINNED_STEPS));
  }

  private static Resources.Need need(Problem problem, int points) {
    long rows = problem.statistics().rows();
    long outputs = problem.loss().outputs();
    long point = Double.BYTES * (outputs + 3);
    long merging = Math.min(rows, 2L * points * Math.max(1, problem.resources().localTasks()));
    long solving = Math.min(rows, points) * (point + Double.BYTES * SOLVER_ARRAYS * outputs);
    return new Resources.Need(
        Math.max(MERGE_COPIES * merging * point, solving),
        MERGE_COPIES * Math.min(rows, 2L * points) * point);
  }
}

package representer.solver;

import java.util.List;
import java.util.Map;
import representer.data.Census;

/**
 * What a fit would do. Its component names are JSON keys that users rely on.
 *
 * @param features those that vary
 * @param details what the method would use, in order: strings and numbers
 * @param validation the scheme, in words
 * @param driverBytes the fit's peak on the driver, in and outside the heap
 * @param taskBytes the peak of one task, apart from cached rows
 * @param cacheBytes the cached rows, over all executors; they spill to disk if they must
 */
public record Plan(
    String method,
    String loss,
    long rows,
    int features,
    int outputs,
    Map<String, Object> details,
    String validation,
    List<String> steps,
    long driverBytes,
    long driverBytesAvailable,
    long taskBytes,
    long taskBytesAvailable,
    long cacheBytes) {

  /** The share of the heap that a fit's matrices may take, whether they lie in it or beside it. */
  private static final double DRIVER_SHARE = 0.7;

  public static long driverBudget() {
    return (long) (DRIVER_SHARE * Runtime.getRuntime().maxMemory());
  }

  public static Plan of(
      String method,
      Problem problem,
      Map<String, Object> details,
      String validation,
      List<String> steps,
      long driverBytes,
      long taskBytes) {
    Census census = problem.census();
    long rows = census.rows();
    long indices = census.isSparse() ? census.entries() + rows : 0;
    long numbers = census.entries() + rows * (census.labels().width() + 1);
    return new Plan(
        method,
        problem.lossName(),
        rows,
        problem.width(),
        problem.loss().outputs(),
        details,
        validation,
        steps,
        driverBytes,
        driverBudget(),
        taskBytes,
        problem.rows().taskMemory(),
        Double.BYTES * numbers + Integer.BYTES * (indices + rows));
  }
}

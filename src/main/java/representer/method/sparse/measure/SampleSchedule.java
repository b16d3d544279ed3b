package representer.method.sparse.measure;

import java.util.List;
import representer.fit.tuning.PathPoint;

/**
 * Samples of growing size and then all the rows, each without the same fold. The first is on the
 * driver. Atoms are found and moved on the smallest row set that has rows enough for them.
 */
record SampleSchedule(List<RowSet> rowSets) {
  /** A sample serves while it has this many rows for each number that is fitted. */
  private static final int ROWS_A_PARAMETER = 30;

  /** With this many, more rows would lower the held-out loss by well under 1%. */
  private static final int AMPLE = 100;

  /** A sample also gives way once its atoms could fit this share of the penalty term to noise. */
  private static final double NOISE_SHARE = 0.05;

  RowSet all() {
    return rowSets.get(rowSets.size() - 1);
  }

  RowSet largestLocal() {
    return all().isLocal() ? all() : rowSets.get(rowSets.size() - 2);
  }

  /** Returns the first row set, from the given one on, that suits a measure. */
  int indexFor(AtomicMeasure measure, int from) {
    int index = from;
    while (index + 1 < rowSets.size()
        && rowSets.get(index).size() < ROWS_A_PARAMETER * parameters(measure)) {
      index++;
    }
    return index;
  }

  /**
   * Says whether a sample's noise matters beside the penalty, and a larger one is on the driver.
   */
  boolean isOutgrown(int index, PathPoint<AtomicMeasure> point) {
    return index + 1 < rowSets.size()
        && rowSets.get(index + 1).isLocal()
        && point.function().size() * rowSets.get(index).noise(point.loss())
            > NOISE_SHARE * (point.objective() - point.loss());
  }

  /** Says whether validation should try the next row set, when it has stopped improving on this. */
  boolean isWorthLeaving(int index, AtomicMeasure measure) {
    return index + 1 < rowSets.size()
        && (rowSets.get(index + 1).isLocal()
            || rowSets.get(index).size() < AMPLE * parameters(measure));
  }

  private long parameters(AtomicMeasure measure) {
    return all().space().parameters(measure);
  }
}

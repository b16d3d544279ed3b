package representer.rows;

import java.io.Serializable;

/** A table's rows, here or on executors. Solvers reach the data only through passes. */
public interface Rows {
  /** Runs a pass, merging partial sums in a fixed order: the same layout gives the same bits. */
  <A extends Serializable> A run(Pass<A> pass);

  Resources resources();

  /** Returns the cores that work cut by atoms may use, even if the rows are all here. */
  default Tasks tasks() {
    return Tasks.local();
  }

  /**
   * Returns the same rows without a job for each pass, if this process already holds them and they
   * store no more than so many numbers. Otherwise returns these.
   */
  default Rows borrowed(long mostCells) {
    return this;
  }

  /** Returns a stand-in for a large map, so that it need not travel with every pass. */
  default BlockMap share(BlockMap map) {
    return map;
  }

  /** Shuffles rows that have keys to workers. Unless a cluster holds them, they come here. */
  default Workers deal(HashShuffle shuffle) {
    return LocalWorkers.of(this, shuffle);
  }

  /** Returns a view in which every block goes through {@code map} as a pass reads it. */
  default Rows map(BlockMap map) {
    return new MappedRows(this, map);
  }

  /**
   * Returns the same rows for passes that read neither keys nor folds, which cost a hash a cell.
   * Maps then see neither, so rows under a map that reads them must be wrapped in {@link
   * KeyedRows}.
   */
  default Rows withoutKeys() {
    return this;
  }
}

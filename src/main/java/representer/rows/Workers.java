package representer.rows;

import java.util.function.IntPredicate;

/**
 * Rows that have been dealt. Each task of a pass sums the blocks of exactly one worker, in order.
 * Closing frees them.
 */
public interface Workers extends Rows, AutoCloseable {
  /** Returns the rows of some workers, by their numbers. The others get no task. */
  Rows only(IntPredicate chosen);

  @Override
  void close();
}

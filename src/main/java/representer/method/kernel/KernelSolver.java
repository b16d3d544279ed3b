package representer.method.kernel;

import java.util.List;
import representer.loss.Scores;
import representer.rows.sample.Folds;

/** The fits of one kernel to one problem, at any lambda. It holds memory outside the heap. */
interface KernelSolver extends AutoCloseable {
  /** Returns the held-out scores at each lambda; at only the first few if time runs out. */
  List<Scores> validate(double[] lambdas);

  /** Fits the rows outside a fold, or all rows for {@code Folds.NONE}. */
  Solution solve(double lambda, int heldOut);

  /** Fits the rows outside the only fold, and all rows, in that order. */
  default List<Solution> solveWithoutAndWith(double lambda) {
    return List.of(solve(lambda, 0), solve(lambda, Folds.NONE));
  }

  @Override
  void close();
}

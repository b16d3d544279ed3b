package representer.method.sparse.lasso;

import static representer.fit.tuning.CrossValidation.MOST_COLUMNS;

import java.util.stream.IntStream;
import representer.Message;
import representer.fit.Problem;
import representer.optim.QuasiNewton;
import representer.options.Limits;
import representer.rows.Resources;
import representer.space.dictionary.Union;

/**
 * How much of a fit the driver and a task can hold at once.
 *
 * @param hasFewRows whether the rows are on the driver
 */
record LassoSizes(Problem problem, Union dictionary, boolean hasFewRows, long taskMemory) {
  /** A table within these limits is brought to the driver, and its scans are cut by atoms. */
  private static final int FEW_ROWS = 1 << 15;

  private static final int FEW_CELLS = 1 << 22;

  /** The limit where the atoms are the features, whose scan costs less than a job. */
  private static final int FEW_LINEAR_CELLS = 1 << 24;

  /** The driver needs room for so many copies of those rows, as they arrive serialized. */
  private static final int COPIES = 8;

  /** Copies of the Gram matrix at the peak: itself, one it grows into, and two factors. */
  private static final int GRAMS = 4;

  /** A ridge solves half a decade at once, each half from the one before. */
  private static final int RIDGE_LAMBDAS = LassoOptions.A_DECADE / 2;

  /** Vectors as long as the dictionary that a ridge's validated path holds. */
  private static final int RIDGE_PATH_VECTORS = 200;

  private static final int LEAST_LAMBDAS = 8;
  private static final int LEAST_ATOMS = 64;

  static boolean areFew(Problem problem) {
    long rows = problem.statistics().rows();
    long cells = rows * (problem.width() + Math.max(problem.loss().outputs(), MOST_COLUMNS));
    long linearCells =
        Math.min(FEW_LINEAR_CELLS, problem.resources().driverBytes() / COPIES / Double.BYTES);
    return !problem.isSparse()
        && rows <= FEW_ROWS
        && (cells <= FEW_CELLS
            || (LassoOptions.isLinear(problem.settings()) && cells <= linearCells));
  }

  /** Says whether the atoms are the features. */
  boolean isLinear() {
    return LassoOptions.isLinear(problem.settings());
  }

  long rowCount() {
    return problem.statistics().rows();
  }

  /** Returns about how many numbers describe an atom. */
  int atomCells() {
    return IntStream.range(0, dictionary.parts().size())
        .map(part -> dictionary.atom(dictionary.start(part)).parameters().length)
        .max()
        .orElseThrow();
  }

  /** Returns the capacity of a working set. */
  int mostAtoms() {
    long onDriver =
        (long) Math.sqrt((double) problem.resources().driverBytes() / GRAMS / Double.BYTES);
    long inTask = taskMemory / taskBytesAnAtom();
    return (int) Math.max(LEAST_ATOMS, Math.min(Limits.WORKING_ATOMS, Math.min(onDriver, inTask)));
  }

  /** A Gram pass holds an atom's parameters in three designs, twice each, and a row of a tile. */
  long taskBytesAnAtom() {
    return Double.BYTES * (6L * atomCells() + 512);
  }

  /** A local dictionary's scan costs little but its output, which should fit in few batches. */
  int lambdasInAScan() {
    if (LassoOptions.isRidge(problem.settings())) {
      return problem.resources().shrink(RIDGE_LAMBDAS, 1, this::ridgeNeed);
    }
    long columns =
        dictionary.isLocal()
            ? Math.max(LEAST_LAMBDAS, AtomScanner.BATCH_CELLS / dictionary.size())
            : MOST_COLUMNS;
    return (int) Math.max(1, Math.min(MOST_COLUMNS, columns) / problem.loss().outputs());
  }

  private Resources.Need ridgeNeed(int lambdas) {
    long vector = Double.BYTES * dictionary.size() * problem.loss().outputs();
    return new Resources.Need(
        vector * (RIDGE_PATH_VECTORS + (long) lambdas * QuasiNewton.VECTORS),
        4 * vector * lambdas
            + (dictionary.isLocal() ? 0 : 4L * Double.BYTES * atomCells() * dictionary.size()));
  }

  void requireRoomForRidge() {
    problem
        .resources()
        .require(
            ridgeNeed(1),
            "a ridge, which uses every atom,",
            Message.of("raise --l1-ratio, use fewer atoms"));
  }

  long driverBytes() {
    if (LassoOptions.isRidge(problem.settings())) {
      return ridgeNeed(lambdasInAScan()).driverBytes();
    }
    long atoms = Math.min(mostAtoms(), dictionary.size());
    return Double.BYTES
        * (GRAMS * atoms * atoms
            + (hasFewRows
                ? rowCount() * (problem.width() + MOST_COLUMNS)
                : Math.min(AtomScanner.BATCH_CELLS, dictionary.size() * MOST_COLUMNS)));
  }

  void countScan(long atoms, int columns) {
    problem
        .effort()
        .addFlops(dictionary.isLocal() ? 0 : 2.0 * rowCount() * atoms * (atomCells() + columns));
  }
}

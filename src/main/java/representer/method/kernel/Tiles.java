package representer.method.kernel;

import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Parallel;
import representer.space.FeatureMap;
import representer.space.TileProducts;

/** Fills a matrix on the driver with features, on all cores. */
final class Tiles {
  private static final int ROWS_PER_TASK = 512;

  private Tiles() {}

  /** Gives row i of the matrix the features of row i of the row-major x. */
  static void fill(FeatureMap features, double[] x, Matrix into) {
    int step = TileProducts.rows(features.inner(), 1);
    Parallel.ranges(
        into.rows(),
        ROWS_PER_TASK,
        (from, count) -> {
          try (Arena arena = new Arena()) {
            FeatureMap.Tiler tiler = features.tiler(arena, into.precision(), step, into.rows());
            for (int at = from; at < from + count; at += step) {
              tiler.fill(x, at, into.rowRange(at, Math.min(step, from + count - at)));
            }
          }
        });
  }
}

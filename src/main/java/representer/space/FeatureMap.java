package representer.space;

import java.io.Serializable;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;

/** A finite set of functions of x, whose span a fit lives in. */
public interface FeatureMap extends Serializable {
  /** Makes features for many rows at once. It keeps scratch space, so it serves one thread. */
  @FunctionalInterface
  interface Tiler {
    /**
     * Fills each row of the tile from the next row of the row-major x, starting at {@code first}.
     */
    void fill(double[] x, int first, Matrix tile);
  }

  /** Returns the number of features. */
  int size();

  /** Returns the length of x. */
  int width();

  /** Returns the features of one point, in double and without BLAS. */
  double[] at(double[] x);

  /** Returns each feature's gradient at a point, one a row. */
  double[] gradients(double[] x);

  /**
   * Returns the gradients of some combinations of the features: for each row-major point, a row for
   * each row of coefficients.
   */
  double[] jacobians(double[] coefficients, double[] x);

  /** Returns the length of the inner products behind a tile. */
  default int inner() {
    return width();
  }

  /** Returns the arithmetic of the matrix product behind one row of a tile. */
  double flopsPerRow();

  /**
   * Returns the typical error of one feature in a float tile, for coordinates of this spread;
   * infinity if there are no float tiles.
   */
  double floatError(double spread);

  /** Returns a tiler for tiles of up to {@code rows} rows, whose memory belongs to the arena. */
  Tiler tiler(Arena arena, Precision precision, int rows);

  /** Returns a tiler for work on {@code total} rows in all, which may be too little to tune for. */
  default Tiler tiler(Arena arena, Precision precision, int rows, int total) {
    return tiler(arena, precision, rows);
  }
}

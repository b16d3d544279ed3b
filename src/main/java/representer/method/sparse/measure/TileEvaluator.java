package representer.method.sparse.measure;

import representer.linalg.Arena;
import representer.linalg.Precision;

/** A polynomial plus the sum of c_j link(u_j . inputs), and its derivatives, one tile at a time. */
interface TileEvaluator {
  /** The derivatives of the sum of gradient . f: in u, in c and in the polynomial. */
  record Gradient(double[] byWeights, double[] byAmplitudes, double[] byPolynomial) {}

  static TileEvaluator of(
      MeasureSpace space, int atoms, int length, Precision precision, Arena arena) {
    return precision == Precision.FLOAT
        ? new ReluEvaluator(space, atoms, length)
        : new LinkEvaluator(space, atoms, length, arena);
  }

  /** Takes u and c, and clears the gradient. */
  void set(double[] weights, double[] amplitudes);

  /** Writes the function into one array an output. */
  void forward(RowTile tile, double[] polynomial, double[][] f);

  /**
   * Adds in the gradients of the tile that last went forward; to the derivatives in u, if asked.
   */
  void backward(RowTile tile, boolean withWeights);

  /** Goes forward and backward for the derivatives in u and c alone. */
  void correlate(RowTile tile);

  Gradient gradient();
}

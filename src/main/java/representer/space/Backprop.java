package representer.space;

import java.util.ArrayList;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;

/** Takes tiles of rows forwards and backwards through layers, in double. For one thread. */
public final class Backprop implements AutoCloseable {
  private final Arena arena = new Arena();
  private final List<? extends AffineLayer> layers;
  private final List<Matrix> weights = new ArrayList<>();

  public Backprop(List<? extends AffineLayer> layers) {
    this.layers = layers;
    for (AffineLayer layer : layers) {
      weights.add(arena.copyOf(Precision.DOUBLE, layer.weights(), layer.units(), layer.inputs()));
    }
  }

  /** Returns the row-major points, then each layer's values at them. */
  public List<double[]> values(double[] x) {
    List<double[]> values = new ArrayList<>(List.of(x));
    for (int l = 0; l < layers.size(); l++) {
      values.add(layers.get(l).activate(times(values.get(l), weights.get(l), /* flip= */ true)));
    }
    return values;
  }

  /**
   * Returns one output's derivatives, shaped like the values: in the points, then in each layer's
   * sums before its activation. A ReLU has slope 0 at its kink.
   */
  public List<double[]> slopes(List<double[]> values, int output) {
    int depth = layers.size();
    double[][] slopes = new double[depth + 1][];
    slopes[depth] = new double[values.get(depth).length];
    for (int at = output; at < slopes[depth].length; at += layers.get(depth - 1).units()) {
      slopes[depth][at] = 1;
    }
    for (int l = depth; l > 0; l--) {
      double[] above = slopes[l];
      double[] value = values.get(l);
      if (layers.get(l - 1).isRelu()) {
        for (int i = 0; i < above.length; i++) {
          above[i] *= Math.signum(value[i]);
        }
      }
      slopes[l - 1] = times(above, weights.get(l - 1), /* flip= */ false);
    }
    return List.of(slopes);
  }

  private static double[] times(double[] rows, Matrix matrix, boolean flip) {
    int inner = flip ? matrix.columns() : matrix.rows();
    try (Arena scratch = new Arena()) {
      Matrix left = scratch.copyOf(Precision.DOUBLE, rows, rows.length / inner, inner);
      Matrix product =
          scratch.matrix(Precision.DOUBLE, left.rows(), flip ? matrix.rows() : matrix.columns());
      Products.multiply(1, left, false, matrix, flip, 0, product);
      return product.toArray();
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}

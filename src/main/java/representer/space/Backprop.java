package representer.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/** Takes tiles of rows forwards and backwards through layers, in double. For one thread. */
public final class Backprop implements AutoCloseable {
  private final Arena arena = new Arena();
  private final List<? extends AffineLayer> layers;

  /** Empty when BLAS is not to be used. */
  private final List<Matrix> weights = new ArrayList<>();

  public Backprop(List<? extends AffineLayer> layers) {
    this(layers, /* usesBlas= */ true);
  }

  Backprop(List<? extends AffineLayer> layers, boolean usesBlas) {
    this.layers = layers;
    if (usesBlas) {
      for (AffineLayer layer : layers) {
        weights.add(arena.copyOf(Precision.DOUBLE, layer.weights(), layer.units(), layer.inputs()));
      }
    }
  }

  /** Returns the row-major points, then each layer's values at them. */
  public List<double[]> values(double[] x) {
    List<double[]> values = new ArrayList<>(List.of(x));
    for (int l = 0; l < layers.size(); l++) {
      values.add(layers.get(l).activate(times(values.get(l), l, /* forwards= */ true)));
    }
    return values;
  }

  /** Returns {@link #pullBack} of one output. */
  public List<double[]> slopes(List<double[]> values, int output) {
    int depth = layers.size();
    double[] seed = new double[values.get(depth).length];
    for (int at = output; at < seed.length; at += layers.get(depth - 1).units()) {
      seed[at] = 1;
    }
    return pullBack(values, Map.of(depth, seed));
  }

  /**
   * Returns the derivatives of the sum of seed . value, shaped like the values: in the points, then
   * in each layer's sums before its activation. A ReLU has slope 0 at its kink.
   *
   * @param seeds keyed by their place among the values
   */
  public List<double[]> pullBack(List<double[]> values, Map<Integer, double[]> seeds) {
    int depth = layers.size();
    double[][] slopes = new double[depth + 1][];
    for (int l = depth; l >= 0; l--) {
      double[] value = values.get(l);
      double[] slope =
          l == depth ? new double[value.length] : times(slopes[l + 1], l, /* forwards= */ false);
      Vectors.add(1, seeds.getOrDefault(l, new double[0]), slope);
      if (l > 0 && layers.get(l - 1).isRelu()) {
        for (int i = 0; i < slope.length; i++) {
          slope[i] *= Math.signum(value[i]);
        }
      }
      slopes[l] = slope;
    }
    return List.of(slopes);
  }

  private double[] times(double[] rows, int index, boolean forwards) {
    AffineLayer layer = layers.get(index);
    int inner = forwards ? layer.inputs() : layer.units();
    int outer = forwards ? layer.units() : layer.inputs();
    if (weights.isEmpty()) {
      double[] matrix =
          forwards ? layer.weights() : Vectors.transpose(layer.weights(), inner, outer);
      double[] product = new double[rows.length / inner * outer];
      Arrays.setAll(
          product, at -> Vectors.dot(rows, at / outer * inner, matrix, at % outer * inner, inner));
      return product;
    }
    try (Arena scratch = new Arena()) {
      Matrix left = scratch.copyOf(Precision.DOUBLE, rows, rows.length / inner, inner);
      Matrix product = scratch.matrix(Precision.DOUBLE, left.rows(), outer);
      Products.multiply(1, left, false, weights.get(index), forwards, 0, product);
      return product.toArray();
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}

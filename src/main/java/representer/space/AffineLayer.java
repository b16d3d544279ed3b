package representer.space;

import java.io.Serializable;

/** An affine map, with or without a ReLU after it. */
public interface AffineLayer extends Serializable {
  /** Returns a row for each unit. */
  double[] weights();

  double[] biases();

  boolean isRelu();

  default int units() {
    return biases().length;
  }

  default int inputs() {
    return weights().length / units();
  }

  /** Adds the biases to row-major products and applies the activation, in place. */
  default double[] activate(double[] products) {
    double[] biases = biases();
    double floor = isRelu() ? 0 : Double.NEGATIVE_INFINITY;
    for (int at = 0; at < products.length; at += biases.length) {
      for (int j = 0; j < biases.length; j++) {
        products[at + j] = Math.max(floor, products[at + j] + biases[j]);
      }
    }
    return products;
  }
}

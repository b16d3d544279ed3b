package representer.method.network;

import java.util.Arrays;
import java.util.BitSet;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Rectifier;

/**
 * A network's outputs and gradient on batches of one size, by matrix products. A batch has a column
 * a row, and each layer's input ends in a row of ones, so that the products take care of biases.
 * Nothing allocates once it is made.
 */
final class BatchBackprop {
  private final int depth;
  private final boolean[] isRelu;
  private final int[] offsets;
  private final Rectifier rectifier;
  private final Matrix features;
  private final float[] staging;
  private final float[] unitValues;

  /** By part: its parameters, those without the biases, their gradient, and its input. */
  private final Matrix[] parameters;

  private final Matrix[] weights;
  private final Matrix[] gradients;
  private final Matrix[] inputs;

  /**
   * By part: its units' values, and the loss's gradient in them. The skip shares the last layer's.
   */
  private final Matrix[] values;

  private final Matrix[] deltas;

  BatchBackprop(Architecture shape, int size, Precision precision, Arena arena) {
    int parts = shape.parts().size();
    depth = shape.depth();
    offsets = shape.offsets();
    rectifier = new Rectifier(precision, size);
    staging =
        new float
            [precision == Precision.FLOAT ? size * Math.max(shape.features(), shape.outputs()) : 0];
    unitValues = new float[size];
    isRelu = new boolean[parts];
    parameters = new Matrix[parts];
    weights = new Matrix[parts];
    gradients = new Matrix[parts];
    inputs = new Matrix[parts];
    values = new Matrix[parts];
    deltas = new Matrix[parts];
    double[] ones = new double[size];
    Arrays.fill(ones, shape.hasBiases() ? 1 : 0);
    Matrix below = arena.matrix(precision, shape.features() + 1, size);
    features = below.rowRange(0, shape.features());
    for (int p = 0; p < parts; p++) {
      Architecture.Part part = shape.part(p);
      isRelu[p] = part.isRelu();
      parameters[p] = arena.matrix(precision, part.units(), part.columns());
      weights[p] = parameters[p].columnRange(0, part.inputs());
      gradients[p] = arena.matrix(precision, part.units(), part.columns());
      if (p < depth) {
        below.write(part.inputs(), ones, 0);
        inputs[p] = below;
        below = arena.matrix(precision, part.units() + 1, size);
        values[p] = below.rowRange(0, part.units());
        deltas[p] = arena.matrix(precision, part.units(), size);
      } else {
        inputs[p] = inputs[0];
        values[p] = values[p - 1];
        deltas[p] = deltas[p - 1];
      }
    }
  }

  /** Returns about how many bytes one takes in float. */
  static long bytes(Architecture shape, int size) {
    long units = shape.parts().stream().mapToLong(Architecture.Part::units).sum();
    return Float.BYTES
        * (2 * shape.parameters() + size * (2 * units + 4L * (shape.features() + shape.outputs())));
  }

  void load(float[] theta) {
    for (int p = 0; p < parameters.length; p++) {
      parameters[p].writeAll(theta, offsets[p]);
    }
  }

  void load(double[] theta) {
    for (int p = 0; p < parameters.length; p++) {
      parameters[p].writeAll(theta, offsets[p]);
    }
  }

  /** Fills in the batch's outputs. */
  void forward(Batch batch) {
    write(batch.x, features);
    propagate(batch);
  }

  /** The same, from these inputs in place of the batch's features. Needs float. */
  void forward(float[] embedded, Batch batch) {
    features.writeAll(embedded, 0);
    propagate(batch);
  }

  private void propagate(Batch batch) {
    for (int p = 0; p < parameters.length; p++) {
      Products.multiply(1, parameters[p], false, inputs[p], false, p < depth ? 0 : 1, values[p]);
      if (isRelu[p]) {
        rectifier.apply(values[p]);
      }
    }
    read(values[depth - 1], batch.outputs);
  }

  /** Clears the units, numbered through the layers, that the last batch activated. Needs float. */
  void clearActive(BitSet units) {
    int layer = 0;
    int first = 0;
    for (int unit = units.nextSetBit(0); unit >= 0; unit = units.nextSetBit(unit + 1)) {
      while (unit >= first + values[layer].rows()) {
        first += values[layer++].rows();
      }
      values[layer].read(unit - first, unitValues);
      if (!isZero(unitValues)) {
        units.clear(unit);
      }
    }
  }

  private static boolean isZero(float[] values) {
    for (float value : values) {
      if (value != 0) {
        return false;
      }
    }
    return true;
  }

  /** Finds the gradient, once the batch's outputs have been replaced by the loss's gradients. */
  void backward(Batch batch) {
    write(batch.outputs, deltas[depth - 1]);
    for (int p = parameters.length - 1; p >= 0; p--) {
      if (isRelu[p]) {
        rectifier.gate(values[p], deltas[p]);
      }
      Products.multiply(1, deltas[p], false, inputs[p], true, 0, gradients[p]);
      if (p > 0 && p < depth) {
        Products.multiply(1, weights[p], true, deltas[p], false, 0, deltas[p - 1]);
      }
    }
  }

  /** After {@link #backward}, finds the loss's gradient in the inputs, which it overwrites. */
  void readInputGradient(float[] into) {
    Products.multiply(1, weights[0], true, deltas[0], false, 0, features);
    features.readAll(into, 0);
  }

  void readGradient(float[] into) {
    for (int p = 0; p < gradients.length; p++) {
      gradients[p].readAll(into, offsets[p]);
    }
  }

  void addGradient(double[] to) {
    for (int p = 0; p < gradients.length; p++) {
      gradients[p].addTo(1, to, offsets[p]);
    }
  }

  private void write(double[] from, Matrix to) {
    if (staging.length == 0) {
      to.writeAll(from, 0);
      return;
    }
    for (int i = 0; i < from.length; i++) {
      staging[i] = (float) from[i];
    }
    to.writeAll(staging, 0);
  }

  private void read(Matrix from, double[] into) {
    if (staging.length == 0) {
      from.readAll(into, 0);
      return;
    }
    from.readAll(staging, 0);
    for (int i = 0; i < into.length; i++) {
      into[i] = staging[i];
    }
  }
}

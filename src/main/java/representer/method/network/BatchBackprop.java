package representer.method.network;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Rectifier;
import representer.linalg.RepeatedProduct;

/**
 * A network's outputs and gradient on batches of one size, by matrix products. A batch has a column
 * a row, and each layer's input ends in a row of ones, so that the products take care of biases. A
 * batch allocates only when a layer's top is of a new size.
 */
final class BatchBackprop {
  private final int depth;
  private final boolean[] isRelu;
  private final int[] offsets;
  private final Rectifier rectifier;
  private final Matrix features;
  private final float[] staging;

  /** By part: its parameters, their gradient, and its input. */
  private final Matrix[] parameters;

  private final Matrix[] gradients;
  private final Matrix[] inputs;

  /**
   * By part: its units' values, and the loss's gradient in them. The skip shares the last layer's.
   */
  private final Matrix[] values;

  private final Matrix[] deltas;

  private final RepeatedProduct[] forward;
  private final RepeatedProduct toInputs;

  /** By part, for ReLUs in float. */
  private final @Nullable ActiveUnits[] active;

  /** By part, and by the groups of units in the top. */
  private final @Nullable Top[][] tops;

  /** The rows of a part's first units, and the product that passes their deltas to its input. */
  private record Top(
      Matrix values, Matrix deltas, Matrix gradient, @Nullable RepeatedProduct backward) {}

  BatchBackprop(Architecture shape, int size, Precision precision, Arena arena) {
    int parts = shape.parts().size();
    depth = shape.depth();
    offsets = shape.offsets();
    rectifier = new Rectifier(precision, size);
    staging =
        new float
            [precision == Precision.FLOAT ? size * Math.max(shape.features(), shape.outputs()) : 0];
    isRelu = new boolean[parts];
    parameters = new Matrix[parts];
    gradients = new Matrix[parts];
    inputs = new Matrix[parts];
    values = new Matrix[parts];
    deltas = new Matrix[parts];
    forward = new RepeatedProduct[parts];
    active = new ActiveUnits[parts];
    tops = new Top[parts][];
    double[] ones = new double[size];
    Arrays.fill(ones, shape.hasBiases() ? 1 : 0);
    Matrix below = arena.matrix(precision, shape.features() + 1, size);
    features = below.rowRange(0, shape.features());
    for (int p = 0; p < parts; p++) {
      Architecture.Part part = shape.part(p);
      isRelu[p] = part.isRelu();
      parameters[p] = arena.matrix(precision, part.units(), part.columns());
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
      forward[p] =
          new RepeatedProduct(parameters[p], false, inputs[p], p < depth ? 0 : 1, values[p]);
      tops[p] = new Top[part.units() / ActiveUnits.GROUP + 1];
      if (part.isRelu() && precision == Precision.FLOAT) {
        active[p] = new ActiveUnits(part.units(), Math.max(size, part.columns()));
      }
    }
    Matrix first = parameters[0].columnRange(0, shape.features());
    toInputs = new RepeatedProduct(first, true, deltas[0], 0, features);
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
      forward[p].run();
      if (isRelu[p]) {
        rectifier.apply(values[p]);
      }
    }
    read(values[depth - 1], batch.outputs);
  }

  /** Finds the gradient, once the batch's outputs have been replaced by the loss's gradients. */
  void backward(Batch batch) {
    write(batch.outputs, deltas[depth - 1]);
    for (int p = parameters.length - 1; p >= 0; p--) {
      ActiveUnits units = active[p];
      if (units == null) {
        backward(p, values[p].rows());
      } else {
        int top = units.find(values[p]);
        units.swap(values[p]);
        units.swap(deltas[p]);
        units.swap(parameters[p]);
        backward(p, top);
        units.swap(parameters[p]);
        units.spread(gradients[p]);
      }
    }
  }

  private void backward(int part, int units) {
    Top top = top(part, units);
    if (isRelu[part]) {
      rectifier.gate(top.values(), top.deltas());
    }
    Products.multiply(1, top.deltas(), false, inputs[part], true, 0, top.gradient());
    if (top.backward() != null) {
      top.backward().run();
    }
  }

  private Top top(int part, int units) {
    int groups = (units - 1) / ActiveUnits.GROUP;
    Top top = tops[part][groups];
    if (top == null) {
      Matrix own = deltas[part].rowRange(0, units);
      Matrix weights = parameters[part].block(0, 0, units, inputs[part].rows() - 1);
      top =
          new Top(
              values[part].rowRange(0, units),
              own,
              gradients[part].rowRange(0, units),
              part > 0 && part < depth
                  ? new RepeatedProduct(weights, true, own, 0, deltas[part - 1])
                  : null);
      tops[part][groups] = top;
    }
    return top;
  }

  /** Clears the units, numbered through the layers, that the last gradient's batch activated. */
  void clearActive(BitSet units) {
    for (int p = 0, first = 0; p < depth; first += values[p++].rows()) {
      ActiveUnits layer = active[p];
      if (layer != null) {
        layer.clearIn(units, first);
      }
    }
  }

  /** After {@link #backward}, finds the loss's gradient in the inputs, which it overwrites. */
  void readInputGradient(float[] into) {
    ActiveUnits units = active[0];
    if (units != null) {
      units.spread(deltas[0]);
    }
    toInputs.run();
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

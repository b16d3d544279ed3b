package representer.method.network;

import representer.loss.Loss;
import representer.rows.Block;

/** Rows on their way through a network, a column each. Nothing here allocates once it is made. */
final class Batch {
  /** Smaller gradients are taken as 0, because subnormal products are many times slower. */
  private static final double LEAST_GRADIENT = 1e-18;

  /** The features in training units, a row a feature. */
  final double[] x;

  /** A row an output: first the network's outputs, and then the gradients of the loss in them. */
  final double[] outputs;

  private final Loss loss;
  private final TrainingUnits units;
  private final Block[] blocks;
  private final int[] rows;
  private final double[] shares;
  private final double[] f;
  private final double[] gradient;
  private int count;

  Batch(Objective objective, int features, int size) {
    loss = objective.loss();
    units = objective.units();
    x = new double[features * size];
    outputs = new double[loss.outputs() * size];
    blocks = new Block[size];
    rows = new int[size];
    shares = new double[size];
    f = new double[loss.outputs()];
    gradient = new double[loss.outputs()];
  }

  int count() {
    return count;
  }

  boolean isFull() {
    return count == rows.length;
  }

  void clear() {
    count = 0;
  }

  /** Adds a row, whose loss counts with the given share. */
  void add(Block block, int row, double share) {
    int size = rows.length;
    int features = x.length / size;
    double[] from = block.x();
    double scale = 1 / units.input();
    for (int j = 0; j < features; j++) {
      x[j * size + count] = scale * from[row * features + j];
    }
    blocks[count] = block;
    rows[count] = row;
    shares[count++] = share;
  }

  /** Returns the rows' shares of the loss, and replaces the outputs by its gradients. */
  double differentiate() {
    int size = rows.length;
    double sum = 0;
    for (int i = 0; i < size; i++) {
      double scale = i < count ? shares[i] / (units.curvature() * units.output()) : 0;
      sum += i < count ? shares[i] * lossOf(i) : 0;
      for (int c = 0; c < f.length; c++) {
        double scaled = scale * gradient[c];
        outputs[c * size + i] = Math.abs(scaled) < LEAST_GRADIENT ? 0 : scaled;
      }
    }
    return sum / units.lossUnit();
  }

  /**
   * Writes the outputs, in the problem's units, to their rows' places in an array for one block.
   */
  void writePredictions(double[] into) {
    for (int i = 0; i < count; i++) {
      System.arraycopy(prediction(i), 0, into, rows[i] * f.length, f.length);
    }
  }

  private double lossOf(int i) {
    return loss.evaluate(prediction(i), blocks[i].y(), rows[i] * blocks[i].labels(), gradient);
  }

  private double[] prediction(int i) {
    for (int c = 0; c < f.length; c++) {
      f[c] = units.centres()[c] + units.output() * outputs[c * rows.length + i];
    }
    return f;
  }
}

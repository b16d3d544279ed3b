package representer.method.sparse.measure;

import static representer.linalg.simd.ReluLoops.LANES;
import static representer.linalg.simd.ReluLoops.PANEL;

import java.util.Arrays;
import representer.linalg.ReluPanels;
import representer.linalg.Vectors;
import representer.linalg.simd.ReluLoops;
import representer.linalg.simd.ReluLoops.Strided;

/**
 * Evaluates plain ReLU atoms in float, a panel at a time. With one output, let m_j be the sum of
 * gradient times inputs over the rows where atom j is active. Its derivatives are c_j m_j and u_j .
 * m_j, so a single product gives both.
 */
final class ReluEvaluator implements TileEvaluator {

  /** Sums stay in float for this many tiles. */
  private static final int TILES_IN_FLOAT = 64;

  private final int atoms;
  private final int inputs;
  private final int outputs;
  private final int length;

  /** ReluPanels with a row for each input, output, input and output. */
  private final float[][] weights;

  private final float[][] amplitudes;
  private final float[][] recentMoments;
  private final float[][] recentProducts;

  /** For each panel of atoms, its amplitudes as panels of outputs. */
  private final float[][][] amplitudesByOutput;

  /** The atoms' values on the tile that last went forward. A search needs only one panel. */
  private float[][] values = {};

  private final float[] scratch;
  private final float[][] sums;
  private final float[] gradients;
  private final double[] moments;
  private final double[] products;

  /** For each output, the sum of gradient times inputs over all rows. */
  private final double[][] affineMoments;

  private double[] exactWeights = {};
  private double[] exactAmplitudes = {};
  private int pending;

  ReluEvaluator(MeasureSpace space, int atoms, int length) {
    this.atoms = atoms;
    this.length = length;
    inputs = space.inputs();
    outputs = space.outputs();
    weights = ReluPanels.zeros(atoms, inputs);
    amplitudes = ReluPanels.zeros(atoms, outputs);
    recentMoments = ReluPanels.zeros(atoms, inputs);
    recentProducts = ReluPanels.zeros(atoms, outputs);
    amplitudesByOutput = new float[outputs > 1 ? weights.length : 0][][];
    Arrays.setAll(amplitudesByOutput, panel -> ReluPanels.zeros(outputs, PANEL));
    scratch = ReluPanels.zeros(1, length)[0];
    sums = ReluPanels.zeros(outputs, length);
    gradients = new float[ReluPanels.padded(length) * ReluPanels.padded(outputs)];
    moments = new double[atoms * inputs];
    products = new double[atoms * outputs];
    affineMoments = new double[outputs][inputs];
  }

  @Override
  public void set(double[] newWeights, double[] newAmplitudes) {
    flush();
    exactWeights = newWeights;
    exactAmplitudes = newAmplitudes;
    ReluPanels.pack(0.5, newWeights, inputs, weights);
    ReluPanels.pack(1, newAmplitudes, outputs, amplitudes);
    for (int i = 0; i < newAmplitudes.length && outputs > 1; i++) {
      int j = i / outputs;
      int c = i % outputs;
      amplitudesByOutput[j / PANEL][c / PANEL][j % PANEL * PANEL + c % PANEL] =
          (float) newAmplitudes[i];
    }
    Arrays.fill(moments, 0);
    Arrays.fill(products, 0);
    for (double[] each : affineMoments) {
      Arrays.fill(each, 0);
    }
  }

  @Override
  public void forward(RowTile tile, double[] polynomial, double[][] f) {
    int rows = ReluPanels.padded(tile.count);
    values = values.length < weights.length ? ReluPanels.zeros(atoms, length) : values;
    Arrays.stream(sums).forEach(panel -> Arrays.fill(panel, 0));
    for (int p = 0; p < weights.length; p++) {
      ReluLoops.rectify(points(tile), weights[p], values[p]);
      if (outputs == 1) {
        ReluLoops.addTerms(values[p], rows, amplitudes[p], sums[0]);
      }
      for (int q = 0; q < sums.length && outputs > 1; q++) {
        ReluLoops.addProduct(
            new Strided(values[p], 0, PANEL, 1, rows, PANEL), amplitudesByOutput[p][q], sums[q]);
      }
    }
    for (int c = 0; c < outputs; c++) {
      finish(tile, polynomial, c, f[c]);
    }
  }

  /** The intercept may be far larger than the rest, so the affine part is added in double. */
  private void finish(RowTile tile, double[] polynomial, int output, double[] f) {
    float[] own = sums[output / PANEL];
    int stride = ReluPanels.padded(inputs);
    for (int i = 0; i < tile.count; i++) {
      float sum = outputs > 1 ? own[i * PANEL + output % PANEL] : 0;
      for (int lane = 0; lane < LANES && outputs == 1; lane++) {
        sum += own[i * LANES + lane];
      }
      double affine = 0;
      for (int k = 1; k < inputs; k++) {
        affine += polynomial[k * outputs + output] * tile.floats[i * stride + k - 1];
      }
      f[i] = polynomial[output] + affine + sum;
    }
  }

  @Override
  public void backward(RowTile tile, boolean withWeights) {
    readGradients(tile);
    for (int p = 0; p < weights.length; p++) {
      backward(tile, p, values[p]);
    }
    for (int c = 0; c < outputs; c++) {
      addMoments(tile, tile.gradients[c], affineMoments[c]);
    }
    countTile();
  }

  /** The gradients past the tile's count are 0, up to a multiple of four. */
  private static void addMoments(RowTile tile, double[] gradients, double[] sums) {
    int stride = ReluPanels.padded(sums.length);
    float[] x = tile.floats;
    for (int i = 0; i < tile.count; i += 4) {
      double first = gradients[i];
      double second = gradients[i + 1];
      double third = gradients[i + 2];
      double fourth = gradients[i + 3];
      for (int k = 0, at = i * stride; k < sums.length; k++, at++) {
        sums[k] +=
            (first * x[at] + second * x[at + stride])
                + (third * x[at + 2 * stride] + fourth * x[at + 3 * stride]);
      }
    }
  }

  @Override
  public void correlate(RowTile tile) {
    readGradients(tile);
    values = values.length == 0 ? ReluPanels.zeros(1, length) : values;
    for (int p = 0; p < weights.length; p++) {
      ReluLoops.rectify(points(tile), weights[p], values[0]);
      backward(tile, p, values[0]);
    }
    countTile();
  }

  private void backward(RowTile tile, int panel, float[] own) {
    int rows = ReluPanels.padded(tile.count);
    int stride = ReluPanels.padded(outputs);
    if (outputs == 1) {
      ReluLoops.gateRows(own, rows, gradients, stride);
    } else {
      ReluLoops.addProduct(
          new Strided(gradients, 0, 1, stride, stride, tile.count), own, recentProducts[panel]);
      ReluLoops.multiply(
          new Strided(gradients, 0, stride, 1, rows, outputs), amplitudes[panel], scratch);
      ReluLoops.gate(own, rows, scratch);
    }
    int width = ReluPanels.padded(inputs);
    ReluLoops.addProduct(
        new Strided(tile.floats, 0, 1, width, width, tile.count), own, recentMoments[panel]);
  }

  private Strided points(RowTile tile) {
    return new Strided(
        tile.floats, 0, ReluPanels.padded(inputs), 1, ReluPanels.padded(tile.count), inputs);
  }

  private void readGradients(RowTile tile) {
    int stride = ReluPanels.padded(outputs);
    for (int c = 0; c < outputs; c++) {
      double[] own = tile.gradients[c];
      for (int i = 0; i < tile.count; i++) {
        gradients[i * stride + c] = (float) own[i];
      }
    }
  }

  private void countTile() {
    if (++pending == TILES_IN_FLOAT) {
      flush();
    }
  }

  private void flush() {
    if (pending > 0) {
      ReluPanels.drain(1, recentMoments, inputs, moments);
      ReluPanels.drain(1, recentProducts, outputs, products);
    }
    pending = 0;
  }

  @Override
  public Gradient gradient() {
    flush();
    double[] byWeights = moments.clone();
    double[] byAmplitudes = products.clone();
    for (int j = 0; j < atoms && outputs == 1; j++) {
      byAmplitudes[j] = Vectors.dot(exactWeights, j * inputs, moments, j * inputs, inputs);
      for (int i = j * inputs; i < (j + 1) * inputs; i++) {
        byWeights[i] *= exactAmplitudes[j];
      }
    }
    double[] byPolynomial = new double[inputs * outputs];
    for (int i = 0; i < byPolynomial.length; i++) {
      // The constant is the last input, and the first monomial.
      byPolynomial[i] = affineMoments[i % outputs][(i / outputs + inputs - 1) % inputs];
    }
    return new Gradient(byWeights, byAmplitudes, byPolynomial);
  }
}

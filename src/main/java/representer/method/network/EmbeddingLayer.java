package representer.method.network;

import java.util.Arrays;
import java.util.SplittableRandom;
import representer.feature.Embedding;
import representer.linalg.VectorMath;
import representer.method.network.EmbeddingShape.Column;

/**
 * A member's embedding and its gradient, on batches that have a column a row. For one thread.
 *
 * <p>A channel is its scale times the sum of the scaled feature (in the first channel only), a mix
 * of centred ramps, and a mix of waves cos(2 pi (f x + phase)). It is tabulated at the knots and
 * interpolated, so the waves cost nothing for each row.
 */
final class EmbeddingLayer {
  private static final float TURN = (float) (2 * Math.PI);

  /** The deviation of the first frequencies, in turns for each robust deviation. */
  private static final double FREQUENCY = 0.3;

  private final EmbeddingShape shape;
  private final int offset;

  /** By feature: a row a channel, of its values at the knots before they are scaled. */
  private final float[][][] tables;

  /** For each feature and each of its waves in turn, the values at its knots. */
  private final float[] cosines;

  private final float[] sines;
  private final float[][] tableGradient;
  private final int[] pieces;
  private final float[] shares;

  /**
   * @param offset where the embedding's parameters start among a member's
   */
  EmbeddingLayer(EmbeddingShape shape, int offset, int batchSize) {
    this.shape = shape;
    this.offset = offset;
    tables =
        shape.columns().stream()
            .map(column -> new float[column.channels()][column.knots().length])
            .toArray(float[][][]::new);
    cosines =
        new float
            [shape.columns().stream()
                .mapToInt(column -> column.waves() * column.knots().length)
                .sum()];
    sines = cosines.clone();
    tableGradient =
        new float[shape.columns().stream().mapToInt(Column::channels).max().orElseThrow()]
            [shape.columns().stream()
                .mapToInt(column -> column.knots().length)
                .max()
                .orElseThrow()];
    pieces = new int[batchSize];
    shares = new float[batchSize];
  }

  /** Draws its parameters. The first channel starts as the scaled feature. */
  static void initialize(EmbeddingShape shape, float[] theta, int offset, SplittableRandom random) {
    for (Column column : shape.columns()) {
      Arrays.fill(theta, offset + column.start(), offset + column.ramps(), 1);
      for (int p = column.ramps(); p < column.frequencies() && !column.isLevels(); p++) {
        double deviation =
            p < column.mixes()
                ? 0.1 / Math.sqrt(column.rampMeans().length)
                : 1 / Math.sqrt(column.waves());
        boolean isFirst = (p - column.ramps()) % column.channels() == 0;
        theta[offset + p] = isFirst ? 0 : (float) (deviation * random.nextGaussian());
      }
      for (int w = 0; w < column.waves(); w++) {
        theta[offset + column.frequencies() + w] = (float) (FREQUENCY * random.nextGaussian());
        theta[offset + column.phases() + w] = random.nextFloat();
      }
    }
  }

  /** Tabulates every channel. */
  void load(float[] theta) {
    int wave = 0;
    for (Column column : shape.columns()) {
      float[] scaled = column.scaled();
      for (int w = 0; w < column.waves(); w++, wave += scaled.length) {
        float frequency = theta[offset + column.frequencies() + w];
        float phase = theta[offset + column.phases() + w];
        for (int k = 0; k < scaled.length; k++) {
          cosines[wave + k] = frequency * scaled[k] + phase;
        }
      }
    }
    VectorMath.sinCos(cosines, sines, 1);
    wave = 0;
    for (int j = 0; j < tables.length; j++) {
      Column column = shape.columns().get(j);
      for (int c = 0; c < column.channels(); c++) {
        tabulate(column, c, theta, wave, tables[j][c]);
      }
      wave += column.waves() * column.knots().length;
    }
  }

  private void tabulate(Column column, int channel, float[] theta, int wave, float[] table) {
    int channels = column.channels();
    if (column.isLevels()) {
      for (int k = 0, p = offset + column.ramps() + channel; k < table.length; k++, p += channels) {
        table[k] = theta[p];
      }
      return;
    }
    float[] means = column.rampMeans();
    float mean = 0;
    table[0] = 0;
    for (int k = 0, p = offset + column.ramps() + channel; k < means.length; k++, p += channels) {
      table[k + 1] = table[k] + theta[p];
      mean += means[k] * theta[p];
    }
    float[] scaled = column.scaled();
    float linear = channel == 0 ? 1 : 0;
    for (int k = 0; k < table.length; k++) {
      table[k] += linear * scaled[k] - mean;
    }
    for (int w = 0, at = wave; w < column.waves(); w++, at += table.length) {
      float mix = theta[offset + column.mixes() + w * channels + channel];
      for (int k = 0; k < table.length; k++) {
        table[k] += mix * cosines[at + k];
      }
    }
  }

  /** Writes a row for each channel, from a row of positions for each feature. */
  void forward(float[] theta, double[] positions, float[] into) {
    for (int j = 0, at = 0; j < tables.length; j++) {
      locate(positions, j);
      int scales = offset + shape.columns().get(j).start();
      for (int c = 0; c < tables[j].length; c++, at += pieces.length) {
        interpolate(tables[j][c], theta[scales + c], into, at);
      }
    }
  }

  private void locate(double[] positions, int feature) {
    int last = tables[feature][0].length - 2;
    for (int i = 0, from = feature * pieces.length; i < pieces.length; i++) {
      float position = (float) positions[from + i];
      pieces[i] = Math.min((int) position, last);
      shares[i] = position - pieces[i];
    }
  }

  private void interpolate(float[] table, float scale, float[] into, int at) {
    for (int i = 0; i < pieces.length; i++) {
      float left = table[pieces[i]];
      into[at + i] = scale * (left + shares[i] * (table[pieces[i] + 1] - left));
    }
  }

  /** Writes the gradient in its parameters, given that in its outputs. */
  void backward(float[] theta, double[] positions, float[] inOutputs, float[] gradient) {
    Arrays.fill(gradient, offset, offset + shape.parameters(), 0);
    for (int j = 0, at = 0, wave = 0; j < tables.length; j++) {
      Column column = shape.columns().get(j);
      locate(positions, j);
      for (int c = 0; c < column.channels(); c++, at += pieces.length) {
        scatter(inOutputs, at, tableGradient[c], column.knots().length);
        throughRamps(column, c, tables[j][c], theta, gradient);
      }
      for (int w = 0; w < column.waves(); w++, wave += column.knots().length) {
        throughWave(column, w, wave, theta, gradient);
      }
    }
  }

  private void scatter(float[] inOutputs, int at, float[] inTable, int knots) {
    if (knots == 2) {
      // Sums kept in the table would each wait for the last store.
      float all = 0;
      float upper = 0;
      for (int i = 0; i < pieces.length; i++) {
        all += inOutputs[at + i];
        upper += shares[i] * inOutputs[at + i];
      }
      inTable[0] = all - upper;
      inTable[1] = upper;
      return;
    }
    Arrays.fill(inTable, 0, knots, 0);
    for (int i = 0; i < pieces.length; i++) {
      float upper = shares[i] * inOutputs[at + i];
      inTable[pieces[i]] += inOutputs[at + i] - upper;
      inTable[pieces[i] + 1] += upper;
    }
  }

  /** Also finds the scale's gradient, and leaves that of the table before it is scaled. */
  private void throughRamps(
      Column column, int channel, float[] table, float[] theta, float[] gradient) {
    float[] inTable = tableGradient[channel];
    int scale = offset + column.start() + channel;
    float total = 0;
    float inScale = 0;
    for (int k = 0; k < table.length; k++) {
      inScale += inTable[k] * table[k];
      inTable[k] *= theta[scale];
      total += inTable[k];
    }
    gradient[scale] = inScale;
    if (column.isLevels()) {
      for (int k = 0; k < table.length; k++) {
        gradient[offset + column.ramps() + k * column.channels() + channel] = inTable[k];
      }
      return;
    }
    float beyond = total;
    for (int k = 0, p = offset + column.ramps() + channel;
        k < table.length - 1;
        k++, p += column.channels()) {
      beyond -= inTable[k];
      gradient[p] = beyond - column.rampMeans()[k] * total;
    }
  }

  private void throughWave(Column column, int w, int at, float[] theta, float[] gradient) {
    float[] scaled = column.scaled();
    for (int c = 0; c < column.channels(); c++) {
      float[] inTable = tableGradient[c];
      float inMix = 0;
      float inPhase = 0;
      float inFrequency = 0;
      for (int k = 0; k < scaled.length; k++) {
        float term = inTable[k] * sines[at + k];
        inMix += inTable[k] * cosines[at + k];
        inPhase += term;
        inFrequency += term * scaled[k];
      }
      int mix = offset + column.mixes() + w * column.channels() + c;
      gradient[mix] = inMix;
      gradient[offset + column.phases() + w] -= TURN * theta[mix] * inPhase;
      gradient[offset + column.frequencies() + w] -= TURN * theta[mix] * inFrequency;
    }
  }

  Embedding toTransform(float[] theta) {
    load(theta);
    Embedding embedding = new Embedding(new double[tables.length][], new double[tables.length][]);
    for (int j = 0; j < tables.length; j++) {
      Column column = shape.columns().get(j);
      float[][] table = tables[j];
      int channels = column.channels();
      embedding.knots()[j] = column.knots();
      embedding.tables()[j] = new double[channels * column.knots().length];
      Arrays.setAll(
          embedding.tables()[j],
          k -> theta[offset + column.start() + k % channels] * table[k % channels][k / channels]);
    }
    return embedding;
  }
}

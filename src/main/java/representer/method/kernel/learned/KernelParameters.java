package representer.method.kernel.learned;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import representer.feature.LearnedFeatures;
import representer.feature.RobustScale;
import representer.feature.Warp;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.space.KernelSpec;
import representer.space.Sections;

/**
 * What is learned of a kernel, as one vector that starts at 0. In order: the log of a factor of all
 * of D1, and of D2; the log of each entry of D1 and of D2; the log odds of the share; the log of
 * the ridge; the log slope of each piece of each warp; and M - I.
 */
final class KernelParameters {
  /** A metric that mixes more features than this costs more than it gains. */
  private static final int MOST_MIXED = 256;

  private static final double FIRST_RIDGE = 0.03;
  private static final double LEAST_RIDGE = 1e-6;

  /** The prior's variances: of a log scale, of a log slope, and of a whole row of M. */
  private static final double SCALE_VARIANCE = 0.7;

  private static final double SLOPE_VARIANCE = 0.07;
  private static final double MIXING_VARIANCE = 0.03;

  private final double[][] knots;
  private final int width;
  private final double[] firstScales;
  private final int shareAt;
  private final int ridgeAt;
  private final int[] slopesAt;
  private final int mixingAt;
  private final double[] values;

  /** A batch's held-out error, and its gradient in the parameters. */
  record Evaluation(double error, double[] gradient) {}

  /**
   * @param variance the sum over the features
   */
  KernelParameters(double[][] knots, double variance) {
    this.knots = knots;
    width = knots.length;
    firstScales = new double[] {1 / Math.sqrt(8 * variance), 1.5 / variance};
    shareAt = 2 + 2 * width;
    ridgeAt = shareAt + 1;
    slopesAt = new int[width + 1];
    slopesAt[0] = ridgeAt + 1;
    for (int j = 0; j < width; j++) {
      slopesAt[j + 1] = slopesAt[j] + knots[j].length - 1;
    }
    mixingAt = slopesAt[width];
    values = new double[mixingAt + (width <= MOST_MIXED ? width * width : 0)];
  }

  /** Returns the vector itself, for the optimiser to move. */
  double[] values() {
    return values;
  }

  /** The warps, and the metric, each move as a whole: most of their entries should stay small. */
  List<Adam.Group> groups() {
    return List.of(
        new Adam.Group(0, ridgeAt, 1, false),
        new Adam.Group(ridgeAt, ridgeAt + 1, 1.5, false),
        new Adam.Group(slopesAt[0], mixingAt, 0.5, true),
        new Adam.Group(mixingAt, values.length, 0.2 / Math.sqrt(width), true));
  }

  /**
   * Returns the gradient of minus the log of a normal prior, which keeps a small table's kernel
   * from fitting its noise. The shared factors and the ridge are free.
   */
  double[] priorGradient() {
    double[] gradient = new double[values.length];
    for (int k = 2; k < values.length; k++) {
      double variance =
          k < ridgeAt ? SCALE_VARIANCE : k < mixingAt ? SLOPE_VARIANCE : MIXING_VARIANCE / width;
      gradient[k] = k == ridgeAt ? 0 : values[k] / variance;
    }
    return gradient;
  }

  double share() {
    return 1 / (1 + Math.exp(-values[shareAt]));
  }

  /** Returns lambda times the number of points. */
  double ridge() {
    return LEAST_RIDGE + FIRST_RIDGE * Math.exp(values[ridgeAt]);
  }

  private double scale(int half, int feature) {
    return firstScales[half] * Math.exp(values[half] + values[2 + half * width + feature]);
  }

  private double[] mixing() {
    double[] mixing = Arrays.copyOfRange(values, mixingAt, values.length);
    for (int at = 0; at < mixing.length; at += width + 1) {
      mixing[at] += 1;
    }
    return mixing;
  }

  /** Each warp leaves 0, the feature's median, where it is. */
  private Warp warp() {
    double[][] heights = new double[width][];
    for (int j = 0; j < width; j++) {
      heights[j] = new double[knots[j].length];
      for (int b = 0; b + 1 < knots[j].length; b++) {
        heights[j][b + 1] =
            heights[j][b] + Math.exp(values[slopesAt[j] + b]) * (knots[j][b + 1] - knots[j][b]);
      }
    }
    double[] origin = new Warp(knots, heights).apply(new double[width], 1);
    for (int j = 0; j < width; j++) {
      for (int b = 0; b < heights[j].length; b++) {
        heights[j][b] -= origin[j];
      }
    }
    return new Warp(knots, heights);
  }

  /** Returns the kernel's sections at scaled row-major points. */
  Sections sections(double[] x) {
    int rows = x.length / width;
    double[] z = Vectors.transpose(joined(coordinates(x)), 2 * width, rows);
    return KernelSpec.learned(share()).sections(z, 2 * width);
  }

  /** Returns the coordinates u and then v of scaled row-major points, a column at a time. */
  private double[][] coordinates(double[] x) {
    int rows = x.length / width;
    double[] w = Vectors.transpose(warp().apply(x, rows), rows, width);
    double[][] columns = new double[2 * width][];
    Arrays.setAll(
        columns, k -> Vectors.times(scale(k / width, k % width), Vectors.row(w, k % width, rows)));
    if (mixingAt < values.length) {
      double[] u = RowMajor.columnProducts(mixing(), joined(Arrays.copyOf(columns, width)), width);
      IntStream.range(0, width).forEach(k -> columns[k] = Vectors.row(u, k, rows));
    }
    return columns;
  }

  private static double[] joined(double[][] columns) {
    int rows = columns[0].length;
    double[] all = new double[columns.length * rows];
    for (int k = 0; k < columns.length; k++) {
      System.arraycopy(columns[k], 0, all, k * rows, rows);
    }
    return all;
  }

  Optional<Evaluation> evaluate(PointBatch batch) {
    if (batch.parts().size() < 2) {
      return Optional.empty();
    }
    double[][] z = coordinates(batch.x());
    BatchKernel kernel =
        new BatchKernel(Arrays.copyOf(z, width), Arrays.copyOfRange(z, width, 2 * width), share());
    try (Arena arena = new Arena()) {
      return HeldOutError.of(arena, kernel.values(arena), ridge(), batch)
          .map(error -> new Evaluation(error.value(), gradient(batch, kernel, error.gradient())));
    }
  }

  private double[] gradient(PointBatch batch, BatchKernel kernel, Matrix inKernel) {
    double inRidge = 0;
    for (int i = 0; i < batch.size(); i++) {
      inRidge += inKernel.get(i, i) / batch.weights()[i];
    }
    double[] gradient = pullBack(batch, kernel.pullBack(inKernel));
    gradient[ridgeAt] = inRidge * (ridge() - LEAST_RIDGE);
    return gradient;
  }

  private double[] pullBack(PointBatch batch, BatchKernel.Gradient in) {
    int rows = batch.size();
    Warp warp = warp();
    double[] w = Vectors.transpose(warp.apply(batch.x(), rows), rows, width);
    double[] gradient = new double[values.length];
    gradient[shareAt] = in.share() * share() * (1 - share());
    double[] inU = joined(in.u());
    if (mixingAt < values.length) {
      double[] products = RowMajor.rowProducts(w, inU, rows);
      for (int j = 0; j < width; j++) {
        double[] row = Vectors.times(scale(0, j), Vectors.row(products, j, width));
        System.arraycopy(row, 0, gradient, mixingAt + j * width, width);
      }
      inU = RowMajor.product(mixing(), inU, width);
    }
    for (int j = 0; j < width; j++) {
      double[] inW = new double[rows];
      for (int half = 0; half < 2; half++) {
        double[] own =
            Vectors.times(scale(half, j), half == 0 ? Vectors.row(inU, j, rows) : in.v()[j]);
        gradient[2 + half * width + j] = Vectors.dot(own, 0, w, j * rows, rows);
        gradient[half] += gradient[2 + half * width + j];
        Vectors.add(1, own, inW);
      }
      // A piece's slope moves the points on it by part of its rise, and those above by all of it.
      double[] onPiece = new double[knots[j].length - 1];
      for (int i = 0; i < rows; i++) {
        int piece = warp.piece(j, batch.x()[i * width + j]);
        onPiece[piece] += inW[i];
        gradient[slopesAt[j] + piece] += inW[i] * (w[j * rows + i] - warp.values()[j][piece]);
      }
      double above = 0;
      for (int b = onPiece.length - 1; b >= 0; above += onPiece[b--]) {
        gradient[slopesAt[j] + b] += above * (warp.values()[j][b + 1] - warp.values()[j][b]);
      }
    }
    return gradient;
  }

  /** Returns the transform that they stand for, weighing its features on some scaled points. */
  LearnedFeatures features(RobustScale scale, double[] x) {
    int rows = x.length / width;
    Warp warp = warp();
    double[] mixing = mixing();
    double[] w = Vectors.transpose(warp.apply(x, rows), rows, width);
    double[] squares = new double[width];
    double[] sizes = new double[width];
    for (int j = 0; j < width; j++) {
      double length = mixing.length == 0 ? 1 : Vectors.rowNorm(mixing, j, width);
      for (int at = j * rows + 1; at < (j + 1) * rows; at++) {
        squares[j] += Math.pow(length * scale(0, j) * (w[at] - w[at - 1]), 2) / rows;
        sizes[j] += scale(1, j) * Math.abs(w[at] - w[at - 1]) / rows;
      }
    }
    double round = Math.sqrt(Arrays.stream(squares).sum());
    double[] weights = Vectors.times(1 - share(), sizes);
    Vectors.add(round > 0 ? share() / round : 0, squares, weights);
    double total = Arrays.stream(weights).sum();
    return new LearnedFeatures(
        scale,
        warp,
        IntStream.range(0, 2 * width).mapToDouble(k -> scale(k / width, k % width)).toArray(),
        mixing,
        Vectors.times(total > 0 ? 1 / total : 0, weights));
  }
}

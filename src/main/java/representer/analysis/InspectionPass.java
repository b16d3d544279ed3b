package representer.analysis;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import representer.BadInputException;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.FittedFunction;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.sample.RowKeys;
import representer.rows.sample.Seeds;
import representer.rows.stats.Scaling;
import representer.space.Backprop;

/** The one pass of an inspection, over scaled rows. */
record InspectionPass(FittedFunction function, int width) implements Pass<InspectionSums> {
  /** Above this many features, C is known only through S C, for a wide Gaussian matrix S. */
  private static final int MOST_EXACT = 512;

  private static final int SKETCH_ROWS = 128;
  private static final int MOST_SKETCH_CELLS = 1 << 22;
  private static final int TILE_ROWS = 256;
  private static final int MOST_TILE_CELLS = 1 << 20;

  static InspectionSums run(FittedFunction function, int width, Rows rows) {
    InspectionSums sums = rows.run(new InspectionPass(function, width));
    if (sums.rows == 0) {
      throw new BadInputException("there are no rows with a weight above 0 to inspect");
    }
    if (!Double.isFinite(Arrays.stream(sums.squares).sum())) {
      throw new BadInputException(
          "a row lies so far from the training data that its gradient overflows");
    }
    return sums;
  }

  static int sketchRows(int width) {
    return width <= MOST_EXACT ? width : Math.min(SKETCH_ROWS, MOST_SKETCH_CELLS / width);
  }

  /** Returns S, which each task draws for itself. */
  static double[] sketcher(int width) {
    SplittableRandom random = Seeds.random(0, "gradient sketch");
    return DoubleStream.generate(random::nextGaussian)
        .limit((long) sketchRows(width) * width)
        .toArray();
  }

  @Override
  public InspectionSums sum(Iterator<Block> blocks) {
    List<Layer> layers = function.asNetwork().map(Network::layers).orElse(List.of());
    InspectionSums sums =
        new InspectionSums(width, layers.stream().mapToInt(Layer::units).toArray());
    double[] sketcher = sketchRows(width) < width ? sketcher(width) : new double[0];
    int step =
        Math.max(1, Math.min(TILE_ROWS, MOST_TILE_CELLS / Math.max(1, width) / function.outputs()));
    try (Backprop stack = new Backprop(layers)) {
      while (blocks.hasNext()) {
        Block block = blocks.next();
        sums.rows += block.rows();
        sums.weight += Arrays.stream(block.weights()).sum();
        for (int from = 0; from < block.rows() && width > 0; from += step) {
          Block tile = block.slice(from, Math.min(block.rows(), from + step));
          addGradients(tile, sketcher, sums);
          addPoints(tile, sums);
          if (!layers.isEmpty()) {
            addNeurons(tile, stack.values(tile.x()), sums);
          }
        }
      }
    }
    return sums;
  }

  private void addGradients(Block tile, double[] sketcher, InspectionSums sums) {
    double[] gradients = function.jacobians(tile.x(), tile.rows());
    int count = tile.rows() * function.outputs();
    for (int row = 0; row < count; row++) {
      double root = Math.sqrt(tile.weights()[row / function.outputs()]);
      for (int j = 0, at = row * width; j < width; j++, at++) {
        gradients[at] *= root;
        sums.squares[j] += gradients[at] * gradients[at];
      }
    }
    double[] left =
        sketcher.length == 0 ? gradients : RowMajor.rowProducts(gradients, sketcher, width);
    Vectors.add(1, RowMajor.columnProducts(left, gradients, count), sums.product);
  }

  private void addPoints(Block tile, InspectionSums sums) {
    for (int i = 0; i < tile.rows(); i++) {
      sums.moments.add(tile.x(), i * width, tile.weights()[i]);
      double[] x = Vectors.row(tile.x(), i, width);
      sums.sample.add(key(x), new InspectionSums.Point(x, tile.weights()[i]));
    }
  }

  /** Hashes about ten digits, since the last bits of a fit's means depend on its layout. */
  private static long key(double[] x) {
    double scale = Math.min(1, Math.sqrt(Vectors.dot(x, x))) + 1e-200;
    return RowKeys.combine(0, Arrays.stream(x).map(cell -> Scaling.round(cell, scale)).toArray());
  }

  private void addNeurons(Block tile, List<double[]> values, InspectionSums sums) {
    for (int i = 0; i < tile.rows(); i++) {
      for (int l = 0; l < sums.firing.length; l++) {
        long[] firing = sums.firing[l];
        double[] value = values.get(l + 1);
        for (int k = 0; k < firing.length; k++) {
          firing[k] += value[i * firing.length + k] > 0 ? 1 : 0;
        }
      }
    }
  }

  @Override
  public InspectionSums merge(InspectionSums left, InspectionSums right) {
    return left.add(right);
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES
        * width
        * (sketchRows(width)
            + 8
            + InspectionSums.sampleSize(width, function.asNetwork().isPresent()));
  }
}

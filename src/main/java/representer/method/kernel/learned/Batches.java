package representer.method.kernel.learned;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.rows.sample.Sample;

/**
 * Draws batches from a sample. Random points show a kernel the broad shape of the function, and
 * clusters of neighbours show it the detail that only the whole table resolves.
 */
final class Batches {
  private static final int CLUSTERS = 8;
  private static final double CLUSTERED_SHARE = 0.75;

  private final double[] x;
  private final double[] targets;
  private final double[] weights;
  private final int[] parts;
  private final int width;
  private final int size;

  /**
   * Rounds everything to float, so that the sample's last bits, which vary with the table's layout,
   * cannot steer the steps.
   *
   * @param scaled the sample's points, robustly scaled
   * @param sample whose folds are the parts to hold out together, unless there is only one
   */
  Batches(double[] scaled, Sample sample, int size) {
    width = sample.width();
    this.size = Math.min(size, sample.size());
    x = rounded(scaled);
    weights = rounded(Vectors.times(sample.size() / sample.totalWeight(), sample.weights()));
    double[] mean = sample.meanTarget();
    double[] centred = new double[sample.targets().length];
    Arrays.setAll(centred, at -> sample.targets()[at] - mean[at % mean.length]);
    double length = Math.sqrt(Vectors.dot(centred, centred));
    targets = rounded(Vectors.times(length > 0 ? 1 / length : 0, centred));
    parts = sample.folds();
  }

  private static double[] rounded(double[] values) {
    return Arrays.stream(values).map(value -> (float) value).toArray();
  }

  double[] x() {
    return x;
  }

  int points() {
    return weights.length;
  }

  PointBatch random(SplittableRandom random) {
    return filled(new BitSet(), random);
  }

  /**
   * Takes the nearest neighbours of a few random points.
   *
   * @param z the coordinates of all points, as {@link KernelParameters#coordinates} gives them
   */
  PointBatch clustered(SplittableRandom random, double[][] z, double share) {
    BitSet chosen = new BitSet();
    int each = (int) (size * CLUSTERED_SHARE / CLUSTERS);
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
      double[] distances = distances(z, random.nextInt(weights.length), share);
      double radius = Vectors.select(distances.clone(), each);
      for (int i = 0; i < distances.length; i++) {
        if (distances[i] < radius) {
          chosen.set(i);
        }
      }
    }
    return filled(chosen, random);
  }

  private double[] distances(double[][] z, int from, double share) {
    double[] squares = new double[weights.length];
    double[] sizes = new double[weights.length];
    for (int k = 0; k < width; k++) {
      Vectors.addSquaredDifferences(z[k], z[k][from], squares);
      Vectors.addAbsoluteDifferences(z[width + k], z[width + k][from], sizes);
    }
    Arrays.setAll(sizes, i -> share * Math.sqrt(squares[i]) + (1 - share) * sizes[i]);
    return sizes;
  }

  private PointBatch filled(BitSet chosen, SplittableRandom random) {
    for (int count = chosen.cardinality(); count < size; ) {
      int next = random.nextInt(weights.length);
      count += chosen.get(next) ? 0 : 1;
      chosen.set(next);
    }
    int[] points = chosen.stream().toArray();
    boolean together = Arrays.stream(points).anyMatch(i -> parts[i] != parts[points[0]]);
    List<int[]> held =
        IntStream.range(0, size)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> together ? parts[points[i]] : i, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(part -> part.stream().mapToInt(i -> i).toArray())
            .toList();
    return new PointBatch(
        Vectors.rows(x, points, width),
        Vectors.rows(targets, points, targets.length / weights.length),
        Vectors.rows(weights, points, 1),
        held);
  }
}

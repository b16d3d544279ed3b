package representer.method.kernel.learned;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.rows.sample.Sample;
import representer.space.FeatureMap;
import representer.space.Sections;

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
   * Draws batches that each take the nearest neighbours of a few random points.
   *
   * @param kernel its sections at all points
   */
  List<PointBatch> clustered(SplittableRandom random, Sections kernel, int count) {
    int each = (int) (size * CLUSTERED_SHARE / CLUSTERS);
    int[] middles = random.ints((long) count * CLUSTERS, 0, points()).toArray();
    List<PointBatch> batches = new ArrayList<>();
    try (Arena arena = new Arena()) {
      Matrix values = arena.matrix(Precision.DOUBLE, CLUSTERS, points());
      FeatureMap.Tiler tiler = kernel.tiler(arena, Precision.DOUBLE, CLUSTERS);
      double[] z = kernel.select(middles).centres();
      double[] line = new double[points()];
      while (batches.size() < count) {
        tiler.fill(z, batches.size() * CLUSTERS, values);
        BitSet chosen = new BitSet();
        for (int cluster = 0; cluster < CLUSTERS; cluster++) {
          values.read(cluster, line, 0);
          chooseLargest(line, each, chosen);
        }
        batches.add(filled(chosen, random));
      }
    }
    return batches;
  }

  /** Ties are left out. The points are in random order, so the first few give a threshold. */
  private static void chooseLargest(double[] values, int count, BitSet chosen) {
    double[] first = Arrays.copyOf(values, (int) Math.sqrt((count + 1.0) * values.length));
    double bound = Vectors.select(first, first.length - 1 - count);
    int[] above = IntStream.range(0, values.length).filter(i -> values[i] >= bound).toArray();
    double least = Vectors.select(Vectors.rows(values, above, 1), above.length - 1 - count);
    Arrays.stream(above).filter(i -> values[i] > least).forEach(chosen::set);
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

package representer.data;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/**
 * Rows on the driver, in key order. Rows of one fold with the same features are pooled into one
 * point, which loses nothing under squared loss.
 *
 * @param targets each point's weighted mean target
 * @param scatter the weighted squared distance of its rows' targets from that mean
 * @param weights its rows' weights, each divided by that row's chance of being drawn
 * @param leastChance the smallest such chance
 */
public record Sample(
    double[] x,
    double[] targets,
    double[] scatter,
    double[] weights,
    int[] folds,
    long[] keys,
    double leastChance) {

  /** Collects the rows whose keys are within their class's cut; a single cut serves all rows. */
  static Sample collect(Rows rows, long[] cuts, double[] chances, Targets targets) {
    List<Point> points = rows.run(new Collect(cuts, chances, targets)).sorted();
    return new Sample(
        points.stream().flatMapToDouble(point -> Arrays.stream(point.x)).toArray(),
        points.stream().flatMapToDouble(point -> Arrays.stream(point.target)).toArray(),
        points.stream().mapToDouble(point -> point.scatter).toArray(),
        points.stream().mapToDouble(point -> point.weight).toArray(),
        points.stream().mapToInt(point -> point.id.fold()).toArray(),
        points.stream().mapToLong(point -> point.id.key()).toArray(),
        Arrays.stream(chances).min().orElseThrow());
  }

  public int size() {
    return weights.length;
  }

  public int width() {
    return x.length / size();
  }

  public int outputs() {
    return targets.length / size();
  }

  public double totalWeight() {
    return Arrays.stream(weights).sum();
  }

  /** Returns its first points, of which a fold column can make several from one distinct row. */
  public Sample first(int most) {
    int count = Math.min(most, size());
    return new Sample(
        Arrays.copyOf(x, count * width()),
        Arrays.copyOf(targets, count * outputs()),
        Arrays.copyOf(scatter, count),
        Arrays.copyOf(weights, count),
        Arrays.copyOf(folds, count),
        Arrays.copyOf(keys, count),
        leastChance);
  }

  /** Returns the features of each distinct point once. */
  public double[] distinctX() {
    int[] firsts =
        IntStream.range(0, size()).filter(i -> i == 0 || keys[i] != keys[i - 1]).toArray();
    return Vectors.rows(x, firsts, width());
  }

  private record Id(long key, int fold) implements Serializable {}

  private static final class Point implements Serializable {
    private static final long serialVersionUID = 1;

    final Id id;
    final double[] x;
    final double[] target;
    double scatter;
    double weight;

    Point(Id id, double[] x, double[] target, double weight) {
      this.id = id;
      this.x = x;
      this.target = target;
      this.weight = weight;
    }

    Point absorb(Point other) {
      double share = other.weight / (weight + other.weight);
      double[] step = Vectors.plus(other.target, -1, target);
      Vectors.add(share, step, target);
      scatter += other.scatter + weight * share * Vectors.dot(step, step);
      weight += other.weight;
      return this;
    }
  }

  private record Pool(Map<Id, Point> points) implements Serializable {
    void add(Point point) {
      points.merge(point.id, point, Point::absorb);
    }

    List<Point> sorted() {
      List<Point> all = new ArrayList<>(points.values());
      all.sort(Comparator.<Point>comparingLong(p -> p.id.key()).thenComparingInt(p -> p.id.fold()));
      return all;
    }
  }

  private record Collect(long[] cuts, double[] chances, Targets targets) implements Pass<Pool> {
    @Override
    public Pool sum(Iterator<Block> blocks) {
      Pool pool = new Pool(new HashMap<>());
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          int stratum = cuts.length > 1 ? (int) block.y()[i] : 0;
          if (block.keys()[i] <= cuts[stratum]) {
            double[] target = new double[targets.outputs()];
            targets.target(block.y(), i * block.labels(), target);
            pool.add(
                new Point(
                    new Id(block.keys()[i], block.folds()[i]),
                    Vectors.row(block.x(), i, block.width()),
                    target,
                    block.weights()[i] / chances[stratum]));
          }
        }
      }
      return pool;
    }

    @Override
    public Pool merge(Pool left, Pool right) {
      right.points().values().forEach(left::add);
      return left;
    }

    @Override
    public long bytes() {
      // With few distinct points, every task may hold the whole sample.
      return 1 << 21;
    }
  }
}

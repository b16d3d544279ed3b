package representer.rows.sample;

import java.io.Serializable;
import java.util.Arrays;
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
    double leastChance)
    implements Serializable {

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

  public double[] meanTarget() {
    double[] mean = new double[outputs()];
    double total = totalWeight();
    for (int i = 0; i < targets.length; i++) {
      mean[i % mean.length] += weights[i / mean.length] / total * targets[i];
    }
    return mean;
  }

  /** Returns its first points, of which a fold column can make several from one distinct row. */
  public Sample first(int most) {
    return select(IntStream.range(0, Math.min(most, size())).toArray());
  }

  /** Returns its points with those of the first fold moved to the end, out of key order. */
  public Sample heldOutLast() {
    return select(
        IntStream.concat(
                IntStream.range(0, size()).filter(i -> Folds.trains(folds[i], 0)),
                IntStream.range(0, size()).filter(i -> !Folds.trains(folds[i], 0)))
            .toArray());
  }

  private Sample select(int[] points) {
    return new Sample(
        Vectors.rows(x, points, width()),
        Vectors.rows(targets, points, outputs()),
        Vectors.rows(scatter, points, 1),
        Vectors.rows(weights, points, 1),
        IntStream.of(points).map(i -> folds[i]).toArray(),
        IntStream.of(points).mapToLong(i -> keys[i]).toArray(),
        leastChance);
  }

  /** Returns the features of each distinct point once. */
  public double[] distinctX() {
    int[] firsts =
        IntStream.range(0, size()).filter(i -> i == 0 || keys[i] != keys[i - 1]).toArray();
    return Vectors.rows(x, firsts, width());
  }
}

package representer.feature;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.space.Units;
import representer.store.Npy;
import representer.store.Stored;

/**
 * Bends each feature along a broken line, whose first and last pieces run on for ever.
 *
 * @param knots for each feature two or more, ascending
 * @param values at the knots
 */
public record Warp(double[][] knots, double[][] values) implements Transform {
  public static final String KIND = "warp";

  /**
   * Returns knots that cut a feature into at most this many pieces: its quantiles, or all its
   * values if they are few. Where ties leave under half as many, quantiles of the distinct values
   * top them up.
   */
  public static double[] knotsOf(double[] column, int pieces) {
    double[] sorted = column.clone();
    Arrays.sort(sorted);
    double[] distinct = withoutTies(sorted);
    if (distinct.length <= pieces + 1) {
      return distinct.length > 1 ? distinct : new double[] {sorted[0], sorted[0] + 1};
    }
    double[] knots = withoutTies(quantiles(sorted, pieces).toArray());
    return knots.length > pieces / 2 + 1
        ? knots
        : withoutTies(
            DoubleStream.concat(
                    Arrays.stream(knots), quantiles(distinct, pieces + 2 - knots.length))
                .sorted()
                .toArray());
  }

  private static double[] withoutTies(double[] sorted) {
    return IntStream.range(0, sorted.length)
        .filter(i -> i == 0 || sorted[i] > sorted[i - 1])
        .mapToDouble(i -> sorted[i])
        .toArray();
  }

  private static DoubleStream quantiles(double[] sorted, int pieces) {
    return IntStream.rangeClosed(0, pieces)
        .mapToDouble(k -> sorted[(int) (((sorted.length - 1L) * k + pieces / 2) / pieces)]);
  }

  public static Warp restore(Stored stored) {
    double[] points = stored.array("points").values();
    double[] counts = stored.array("counts").values();
    Warp warp = new Warp(new double[counts.length][], new double[counts.length][]);
    for (int j = 0, at = 0; j < counts.length; at += 2 * (int) counts[j++]) {
      int count = (int) counts[j];
      warp.knots[j] = Arrays.copyOfRange(points, at, at + count);
      warp.values[j] = Arrays.copyOfRange(points, at + count, at + 2 * count);
    }
    return warp;
  }

  /** Its points are each feature's knots and then its values. */
  @Override
  public Stored store() {
    double[] points =
        IntStream.range(0, 2 * knots.length)
            .mapToObj(k -> k % 2 == 0 ? knots[k / 2] : values[k / 2])
            .flatMapToDouble(Arrays::stream)
            .toArray();
    double[] counts = Arrays.stream(knots).mapToDouble(own -> own.length).toArray();
    return new Stored(
        KIND, Map.of(), Map.of("points", new Npy(points, 1), "counts", new Npy(counts, 1)));
  }

  /** Returns the piece that a value lies on, which starts at the knot of that index. */
  public static int piece(double[] knots, double value) {
    int found = Arrays.binarySearch(knots, 1, knots.length - 1, value);
    return found >= 0 ? found : -found - 2;
  }

  public int piece(int feature, double value) {
    return piece(knots[feature], value);
  }

  public double slopeAt(int feature, double value) {
    return slope(feature, piece(feature, value));
  }

  private double slope(int j, int piece) {
    return (values[j][piece + 1] - values[j][piece]) / (knots[j][piece + 1] - knots[j][piece]);
  }

  @Override
  public double[] apply(double[] x, int rows) {
    double[] warped = new double[x.length];
    for (int at = 0; at < x.length; at += knots.length) {
      for (int j = 0; j < knots.length; j++) {
        int piece = piece(j, x[at + j]);
        warped[at + j] = values[j][piece] + slope(j, piece) * (x[at + j] - knots[j][piece]);
      }
    }
    return warped;
  }

  @Override
  public double[] pullBack(double[] x, double[] gradient) {
    double[] pulled = new double[x.length];
    Arrays.setAll(pulled, j -> gradient[j] * slopeAt(j, x[j]));
    return pulled;
  }

  @Override
  public Units outputs(Units inputs) {
    return Units.of(inputs.names().stream().map(name -> "warped(" + name + ")").toList());
  }
}

package representer.space.dictionary;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.options.Settings;
import representer.rows.sample.Seeds;

/**
 * Where the scaled training rows lie, which is all that a dictionary may know of them.
 *
 * @param lows each feature's least value, and {@code highs} its greatest
 * @param points a bounded sample of distinct rows, row-major; none if the rows are sparse
 * @param hasAffine whether the fit has an intercept and the linear atoms
 * @param size the atoms asked of each dictionary
 */
public record Domain(
    double[] means,
    double[] deviations,
    double[] lows,
    double[] highs,
    double[] points,
    boolean hasAffine,
    int size,
    long seed,
    Settings settings) {
  private static final int FEWEST_SCALES = 4;

  int width() {
    return means.length;
  }

  int pointCount() {
    return points.length / width();
  }

  /** Returns one feature's sampled values, ascending. */
  double[] sorted(int feature) {
    return IntStream.range(0, pointCount())
        .mapToDouble(i -> points[i * width() + feature])
        .sorted()
        .toArray();
  }

  /** Returns the root mean square distance of the rows from their mean. */
  double spread() {
    return Math.sqrt(Vectors.dot(deviations, deviations));
  }

  /** Returns the length of the mean. */
  double offset() {
    return Math.sqrt(Vectors.dot(means, means));
  }

  /** Returns a bound on the length of any row. */
  double reach() {
    return Math.sqrt(IntStream.range(0, width()).mapToDouble(j -> Math.pow(reach(j), 2)).sum());
  }

  double reach(int feature) {
    return Math.max(Math.abs(lows[feature]), Math.abs(highs[feature]));
  }

  /** Returns length scales, halving from twice the spread to about the sample's spacing. */
  double[] scales() {
    double halvings = Math.log(pointCount()) / Math.log(2) / width();
    int count = Math.max(FEWEST_SCALES, 2 + (int) (halvings + 1e-9));
    double spread = spread();
    return IntStream.range(0, count).mapToDouble(k -> Math.scalb(spread, 1 - k)).toArray();
  }

  /** Returns the generator of one atom of a random dictionary. */
  static SplittableRandom random(long seed, long index) {
    return new SplittableRandom(Seeds.combine(seed, index));
  }
}

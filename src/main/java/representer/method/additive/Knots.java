package representer.method.additive;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.options.Limits;

/**
 * Where one number's effects may bend.
 *
 * @param sample of its values, ascending
 * @param least with {@code greatest}, its range over all rows
 */
record Knots(double[] sample, double least, double greatest, double deviation) {
  /** Knots nearer than this many deviations are one, as the slope between them would be noise. */
  private static final double CLOSEST = 1e-7;

  /** A pair's knots leave out this share of the rows at each end. */
  private static final double TAIL = 0.01;

  /** Returns each distinct value, or so many that are evenly spaced in their order. */
  double[] atValues(int most) {
    double[] distinct = between(Arrays.stream(sample));
    return distinct.length <= most
        ? distinct
        : IntStream.range(0, most)
            .mapToDouble(k -> distinct[(int) (k * (distinct.length - 1L) / (most - 1))])
            .toArray();
  }

  /** Returns the means of runs of values, from which no row's own can be read. */
  double[] atMeans(int most) {
    if (most == 2 || atValues(3).length == 2) {
      return atValues(2);
    }
    int run = Math.max(Limits.RARE_ROWS + 1, (sample.length + most - 3) / (most - 2));
    return between(
        IntStream.range(0, sample.length / run)
            .mapToDouble(k -> Arrays.stream(sample, k * run, (k + 1) * run).sum() / run));
  }

  /** Says whether these knots are all the sample's values. */
  boolean areAllOf(double[] knots) {
    return Arrays.equals(knots, between(Arrays.stream(sample)))
        && Arrays.stream(sample).distinct().count() <= knots.length;
  }

  /** Returns up to so many of a curve's knots, at quantiles of the rows. */
  double[] coarse(double[] knots, int most) {
    if (knots.length <= most) {
      return knots;
    }
    double[] chosen =
        IntStream.range(0, most)
            .mapToDouble(k -> TAIL + (1 - 2 * TAIL) * k / (most - 1))
            .mapToInt(share -> Arrays.binarySearch(knots, sample[(int) (share * sample.length)]))
            .mapToDouble(found -> knots[Math.max(0, found >= 0 ? found : -found - 2)])
            .distinct()
            .toArray();
    return chosen.length > 1 ? chosen : new double[] {least, greatest};
  }

  /** Returns the ends, and the ascending values that lie apart between them. */
  private double[] between(DoubleStream values) {
    DoubleStream.Builder knots = DoubleStream.builder().add(least);
    double last = least;
    for (double value : values.toArray()) {
      if (Math.min(value - last, greatest - value) > CLOSEST * deviation) {
        knots.add(value);
        last = value;
      }
    }
    return knots.add(greatest).build().toArray();
  }
}

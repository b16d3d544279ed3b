package representer.space.dictionary;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.space.Units;

/** The function w . x + b, held as the array (w, b). */
public final class Affine {
  /** A formula of many features shows those that weigh most. */
  static final int MOST_SHOWN = 24;

  /** A feature this many deviations from 0 is shown less its mean, so that digits do not cancel. */
  private static final double FAR = 100;

  private Affine() {}

  public static double at(double[] affine, double[] x, int start) {
    int width = affine.length - 1;
    return Vectors.dot(affine, 0, x, start, width) + affine[width];
  }

  public static double[] slope(double factor, double[] affine) {
    return Vectors.times(factor, Arrays.copyOf(affine, affine.length - 1));
  }

  /** Returns factor (w, b, 0), as {@link LinkedFamily#weights} has it. */
  static double[] weights(double factor, double[] affine) {
    double[] weights = new double[affine.length + 1];
    Vectors.add(factor, affine, weights);
    return weights;
  }

  public static String text(double[] affine, Units units) {
    int width = affine.length - 1;
    double constant = affine[width];
    StringBuilder text = new StringBuilder();
    int[] shown =
        IntStream.range(0, width)
            .boxed()
            .sorted(Comparator.comparingDouble(j -> -Math.abs(affine[j])))
            .limit(MOST_SHOWN)
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
    for (int j : shown) {
      double slope = affine[j] / units.spreads()[j];
      boolean far = Math.abs(units.centres()[j]) > FAR * units.spreads()[j];
      constant -= far ? 0 : slope * units.centres()[j];
      append(text, slope)
          .append(" * ")
          .append(far ? "(" + units.from(j, 0) + ")" : units.names().get(j));
    }
    return append(text, constant).append(width > MOST_SHOWN ? " + ..." : "").toString();
  }

  private static StringBuilder append(StringBuilder text, double number) {
    return text.isEmpty()
        ? text.append(Units.text(number))
        : text.append(number < 0 ? " - " : " + ").append(Units.text(Math.abs(number)));
  }
}

package representer.space;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.rows.stats.Scaling;

/** Turns scaled features back into the user's names and units, for descriptions. */
public record Units(List<String> names, double[] centres, double[] spreads) {
  private static final int DIGITS = 5;
  private static final double ROUNDING = 1e-12;

  public static Units of(List<String> features, Scaling scaling) {
    return new Units(
        Arrays.stream(scaling.columns()).mapToObj(features::get).toList(),
        scaling.centres(),
        scaling.spreads());
  }

  /** Returns features that are in their own units. */
  public static Units of(List<String> names) {
    return new Units(
        names, new double[names.size()], names.stream().mapToDouble(name -> 1).toArray());
  }

  /** Returns these features once they have been through another scaling. */
  public Units after(Scaling scaling) {
    int[] kept = scaling.columns();
    return new Units(
        Arrays.stream(kept).mapToObj(names::get).toList(),
        IntStream.range(0, kept.length)
            .mapToDouble(j -> value(kept[j], scaling.centres()[j]))
            .toArray(),
        IntStream.range(0, kept.length)
            .mapToDouble(j -> spreads[kept[j]] * scaling.spreads()[j])
            .toArray());
  }

  /** Returns some of these features. */
  public Units select(int[] features) {
    return new Units(
        Arrays.stream(features).mapToObj(names::get).toList(),
        Arrays.stream(features).mapToDouble(j -> centres[j]).toArray(),
        Arrays.stream(features).mapToDouble(j -> spreads[j]).toArray());
  }

  /** Returns these features, and then more that are in their own units. */
  public Units followedBy(List<String> more) {
    int width = names.size() + more.size();
    return new Units(
        Stream.concat(names.stream(), more.stream()).toList(),
        Arrays.copyOf(centres, width),
        IntStream.range(0, width).mapToDouble(j -> j < names.size() ? spreads[j] : 1).toArray());
  }

  /** Writes a number to a few significant digits. */
  public static String text(double value) {
    return text(value, DIGITS);
  }

  private static String text(double value, int digits) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(digits));
    return Math.abs(value) < 1e15 && Math.abs(value) >= 1e-5
        ? rounded.stripTrailingZeros().toPlainString()
        : String.valueOf(rounded.doubleValue()).replaceFirst("\\.0(?=E|$)", "").replace('E', 'e');
  }

  /** Writes a value that may lie far from 0, with digits enough to resolve the given spread. */
  public static String text(double value, double spread) {
    double ratio = Math.abs(value) / spread;
    return text(value, DIGITS + (ratio > 1 ? (int) Math.min(12, Math.log10(ratio)) : 0));
  }

  /** Returns the user's value of a scaled feature. */
  public double value(int feature, double scaled) {
    return centres[feature] + spreads[feature] * scaled;
  }

  /** Writes the user's value of a scaled feature. */
  public String place(int feature, double scaled) {
    double value = value(feature, scaled);
    // Undoing the scaling of a 0 leaves the centre's rounding.
    boolean isZero = Math.abs(value) < ROUNDING * Math.abs(centres[feature]);
    return text(isZero ? 0 : value, spreads[feature]);
  }

  /** Writes a feature less a scaled value of it, such as {@code age - 40}. */
  public String from(int feature, double scaled) {
    String place = place(feature, scaled);
    String name = names.get(feature);
    if (place.equals("0")) {
      return name;
    }
    return place.startsWith("-") ? name + " + " + place.substring(1) : name + " - " + place;
  }
}

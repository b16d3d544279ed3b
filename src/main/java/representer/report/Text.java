package representer.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.stream.Collectors;

/** Text and numbers as pages and charts show them. */
public final class Text {
  private Text() {}

  /** Four significant digits, without trailing zeros. */
  static String number(double value) {
    return number(value, 4);
  }

  public static String number(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "-" : value > 0 ? "inf" : "-inf";
    }
    BigDecimal rounded = rounded(value, digits);
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent >= -4 && exponent < Math.max(12, digits)
        ? plain(value, digits, /* grouped= */ true)
        : rounded.movePointLeft(exponent).toPlainString() + "e" + exponent;
  }

  /** Writes a number in full, with commas between thousands if it is grouped. */
  static String plain(double value, int digits, boolean grouped) {
    BigDecimal rounded = rounded(value, digits);
    return String.format(
        Locale.ROOT, (grouped ? "%,." : "%.") + Math.max(0, rounded.scale()) + "f", rounded);
  }

  private static BigDecimal rounded(double value, int digits) {
    return new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  static String powerOfTen(int exponent) {
    return String.valueOf(exponent)
        .chars()
        .mapToObj(c -> String.valueOf(c == '-' ? '⁻' : "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(c - '0')))
        .collect(Collectors.joining("", "10", ""));
  }

  /** Makes text safe in an element or a quoted attribute, of HTML or XML. */
  static String escape(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              if ("<>&\"'".indexOf(c) >= 0) {
                safe.append("&#").append(c).append(';');
              } else {
                boolean illegal =
                    c < ' ' || (c >= 0xD800 && c <= 0xDFFF) || c == 0xFFFE || c == 0xFFFF;
                safe.appendCodePoint(illegal ? ' ' : c);
              }
            });
    return safe.toString();
  }

  /** Cuts the middle out of a long text, since names often differ at their ends. */
  static String shorten(String text, int most) {
    int[] points = text.codePoints().toArray();
    int tail = most / 3;
    return points.length <= most
        ? text
        : new String(points, 0, most - tail - 1)
            + "…"
            + new String(points, points.length - tail, tail);
  }
}

package representer.report;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * One axis of a chart.
 *
 * @param names of categories, where the value i stands for the i-th
 * @param zone in which dates are shown
 * @param reach values that it covers besides the chart's own
 */
record Axis(String label, Kind kind, List<String> names, ZoneId zone, double[] reach) {
  private static final double LEAST_LOG_RATIO = 32;

  enum Kind {
    LINEAR,
    /** Leaves out values that are not positive. */
    LOG,
    /** Shares, written as percentages. */
    PERCENT,
    /** Years, as dates are read. */
    DATES,
    /** Only for the upright axis. The first is on top. */
    CATEGORIES
  }

  Axis {
    if (label.isBlank() && kind != Kind.CATEGORIES) {
      throw new IllegalArgumentException("An axis needs a label");
    }
    names = List.copyOf(names);
  }

  private Axis(String label, Kind kind) {
    this(label, kind, List.of(), ZoneOffset.UTC, new double[0]);
  }

  static Axis linear(String label) {
    return new Axis(label, Kind.LINEAR);
  }

  static Axis log(String label) {
    return new Axis(label, Kind.LOG);
  }

  static Axis percent(String label) {
    return new Axis(label, Kind.PERCENT);
  }

  static Axis dates(String label, ZoneId zone) {
    return new Axis(label, Kind.DATES, List.of(), zone, new double[0]);
  }

  static Axis categories(List<String> names) {
    return new Axis("", Kind.CATEGORIES, names, ZoneOffset.UTC, new double[0]);
  }

  /** Logarithmic if the positive values span more than about a decade and a half. */
  static Axis suiting(String label, double[]... values) {
    DoubleSummaryStatistics seen =
        Arrays.stream(values)
            .flatMapToDouble(Arrays::stream)
            .filter(value -> value > 0)
            .summaryStatistics();
    return seen.getMax() > LEAST_LOG_RATIO * seen.getMin() ? log(label) : linear(label);
  }

  Axis reaching(double... values) {
    return new Axis(label, kind, names, zone, values);
  }

  /** The coordinate in which the axis is even; not finite for a value that it cannot show. */
  double even(double value) {
    return kind == Kind.LOG ? Math.log10(value) : value;
  }

  double fromEven(double even) {
    return kind == Kind.LOG ? Math.pow(10, Math.max(-300, Math.min(300, even))) : even;
  }
}

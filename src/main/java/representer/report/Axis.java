package representer.report;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * One axis of a chart. A logarithmic axis leaves out values that are not positive.
 *
 * @param names if not empty, the axis has categories, and the value i stands for the i-th name
 */
record Axis(String label, boolean logarithmic, List<String> names) {
  private static final double LEAST_LOG_RATIO = 32;

  Axis {
    if (label.isBlank()) {
      throw new IllegalArgumentException("An axis needs a label");
    }
    names = List.copyOf(names);
  }

  static Axis linear(String label) {
    return new Axis(label, false, List.of());
  }

  static Axis log(String label) {
    return new Axis(label, true, List.of());
  }

  /** Logarithmic if the positive values span enough decades to put the ticks at powers of ten. */
  static Axis suiting(String label, double[]... values) {
    DoubleSummaryStatistics seen =
        Arrays.stream(values)
            .flatMapToDouble(Arrays::stream)
            .filter(value -> value > 0)
            .summaryStatistics();
    return seen.getMax() > LEAST_LOG_RATIO * seen.getMin() ? log(label) : linear(label);
  }

  static Axis categories(String label, List<String> names) {
    return new Axis(label, false, names);
  }

  /** The coordinate in which the axis is even; not finite for a value that it cannot show. */
  double even(double value) {
    return logarithmic ? Math.log10(value) : value;
  }
}

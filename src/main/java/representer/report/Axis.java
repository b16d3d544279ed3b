package representer.report;

import java.util.List;

/**
 * One axis of a chart. A logarithmic axis leaves out values that are not positive.
 *
 * @param names if not empty, the axis has categories, and the value i stands for the i-th name
 */
public record Axis(String label, boolean logarithmic, List<String> names) {
  public Axis {
    if (label.isBlank()) {
      throw new IllegalArgumentException("An axis needs a label");
    }
    names = List.copyOf(names);
  }

  public static Axis linear(String label) {
    return new Axis(label, false, List.of());
  }

  public static Axis log(String label) {
    return new Axis(label, true, List.of());
  }

  public static Axis categories(String label, List<String> names) {
    return new Axis(label, false, names);
  }

  /** The coordinate in which the axis is even; not finite for a value that it cannot show. */
  double even(double value) {
    return logarithmic ? Math.log10(value) : value;
  }
}

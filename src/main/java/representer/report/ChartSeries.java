package representer.report;

import java.util.Arrays;

/**
 * One series of a chart. A NaN breaks a line. A trace with an empty name stays out of the legend.
 *
 * @param low the lower ends of error bars in y, or empty; {@code high} likewise
 * @param pen traces with the same pen share a colour, a marker and a dash; -1 takes the trace's
 *     position in its chart
 */
record ChartSeries(
    String name, Kind kind, double[] x, double[] y, double[] low, double[] high, int pen) {
  enum Kind {
    /** A line in the pen's dash. */
    LINE,
    /** A solid line with the pen's marker at each point. */
    MARKED,
    /** The pen's marker at each point. */
    POINTS,
    /** Small faint markers, for many rows. */
    CLOUD,
    /** A thin dashed line, for theory or a reference. */
    GUIDE
  }

  ChartSeries {
    if (x.length != y.length
        || low.length != high.length
        || (low.length > 0 && low.length != y.length)) {
      throw new IllegalArgumentException("The arrays of trace '" + name + "' differ in length");
    }
  }

  static ChartSeries line(String name, double[] x, double[] y) {
    return of(name, Kind.LINE, x, y);
  }

  static ChartSeries marked(String name, double[] x, double[] y) {
    return of(name, Kind.MARKED, x, y);
  }

  static ChartSeries points(String name, double[] x, double[] y) {
    return of(name, Kind.POINTS, x, y);
  }

  static ChartSeries cloud(String name, double[] x, double[] y) {
    return of(name, Kind.CLOUD, x, y);
  }

  static ChartSeries guide(String name, double[] x, double[] y) {
    return of(name, Kind.GUIDE, x, y);
  }

  /** Level bars, each between two values of x. */
  static ChartSeries spans(double[] from, double[] to, double[] y) {
    double[] xs = new double[3 * y.length];
    double[] ys = new double[3 * y.length];
    Arrays.setAll(xs, i -> i % 3 == 0 ? from[i / 3] : to[i / 3]);
    Arrays.setAll(ys, i -> i % 3 == 2 ? Double.NaN : y[i / 3]);
    return line("", xs, ys);
  }

  ChartSeries withBars(double[] lows, double[] highs) {
    return new ChartSeries(name, kind, x, y, lows, highs, pen);
  }

  ChartSeries withPen(int index) {
    return new ChartSeries(name, kind, x, y, low, high, index);
  }

  private static ChartSeries of(String name, Kind kind, double[] x, double[] y) {
    return new ChartSeries(name, kind, x, y, new double[0], new double[0], -1);
  }
}

package representer.report;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One series of a chart. A NaN breaks a line. A series with an empty name stays out of the legend.
 *
 * @param low the lower ends of error bars in y, or empty; {@code high} likewise
 */
record ChartSeries(
    String name, Kind kind, double[] x, double[] y, double[] low, double[] high, Pen pen) {
  enum Kind {
    /** A line in the pen's dash. */
    LINE,
    /** A solid line with the pen's marker at each point. */
    MARKED,
    /** The pen's marker at each point. */
    POINTS,
    /** The outline of the pen's marker at each point. */
    HOLLOW,
    /** Small faint dots, for many rows. */
    CLOUD,
    /** A thin dashed line, for theory or a reference. */
    GUIDE,
    /** A bar from 0 to the share x for each category y, with that share at its end. */
    BARS,
    /** The inside of closed lines. */
    AREA,
    /** A histogram in a strip under the plot: the height y from each x to the next. */
    DENSITY
  }

  ChartSeries {
    if (x.length != y.length
        || low.length != high.length
        || (low.length > 0 && low.length != y.length)) {
      throw new IllegalArgumentException("The arrays of series '" + name + "' differ in length");
    }
  }

  static ChartSeries of(String name, Kind kind, double[] x, double[] y) {
    return new ChartSeries(
        name, kind, x, y, new double[0], new double[0], kind == Kind.GUIDE ? Pen.BLACK : Pen.of(0));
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

  /** A level guide, as wide as these values of x. */
  static ChartSeries level(String name, double[] x, double y) {
    return guide(name, View.across(x, 2), new double[] {y, y});
  }

  /** An upright guide through so many categories. */
  static ChartSeries upright(double x, int categories) {
    return guide("", new double[] {x, x}, new double[] {-0.6, categories - 0.4});
  }

  /** A level line for each category, between two values of x. */
  static ChartSeries spans(double[] from, double[] to) {
    double[] xs = new double[3 * from.length];
    double[] ys = new double[3 * from.length];
    Arrays.setAll(xs, i -> i % 3 == 0 ? from[i / 3] : to[i / 3]);
    Arrays.setAll(ys, i -> i % 3 == 2 ? Double.NaN : Math.floorDiv(i, 3));
    return line("", xs, ys);
  }

  /** One value of x for each category. */
  static ChartSeries byCategory(String name, Kind kind, double[] x) {
    return of(name, kind, x, IntStream.range(0, x.length).asDoubleStream().toArray());
  }

  ChartSeries withBars(double[] lows, double[] highs) {
    return new ChartSeries(name, kind, x, y, lows, highs, pen);
  }

  ChartSeries withPen(Pen other) {
    return new ChartSeries(name, kind, x, y, low, high, other);
  }

  ChartSeries withPen(int index) {
    return withPen(Pen.of(index));
  }
}

package representer.report;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.analysis.Points;
import representer.analysis.RawColumn;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.rows.sample.Seeds;
import representer.rows.stats.Scaling;
import representer.table.Input;

/**
 * A model, and the points at which to look at it.
 *
 * @param points row-major and scaled
 * @param hasRows whether they are rows of a table; otherwise they are normal draws about the centre
 */
record View(
    Fitted fitted, List<RawColumn> columns, double[] points, double[] weights, boolean hasRows) {
  /** In years, as dates are read. */
  static final double DAY = 1 / 365.2425;

  private static final int STAND_INS = 200;
  private static final int MOST_DRAWN_LEVELS = 100;
  private static final int BARS = 40;

  static View of(Fitted fitted, @Nullable Points rows) {
    List<RawColumn> columns = RawColumn.of(fitted);
    if (rows != null) {
      return new View(fitted, columns, rows.x(), rows.weights(), true);
    }
    SplittableRandom random = Seeds.random(0, "view");
    Scaling scaling = fitted.scaling();
    int width = scaling.columns().length;
    int size = Math.max(2, Math.min(STAND_INS, (1 << 20) / (width + 1)));
    double[] points = new double[size * width];
    for (RawColumn column : columns) {
      List<RawColumn.Level> levels =
          column.hasLevels() ? column.levels(fitted, MOST_DRAWN_LEVELS) : List.of();
      for (int i = 0; i < size; i++) {
        double[] code =
            levels.isEmpty() ? number(column, scaling, random) : level(levels, random.nextDouble());
        column.set(code, points, i * width);
      }
    }
    return new View(
        fitted, columns, points, DoubleStream.generate(() -> 1).limit(size).toArray(), false);
  }

  /** Draws a number within two units of the centre and within its range, which is not missing. */
  private static double[] number(RawColumn column, Scaling scaling, SplittableRandom random) {
    double[] code = new double[column.features().length];
    Arrays.setAll(
        code,
        k -> {
          int j = column.features()[k];
          double value =
              scaling.centres()[j]
                  + scaling.spreads()[j] * Math.max(-2, Math.min(2, random.nextGaussian()));
          double within =
              Math.max(column.input().least(), Math.min(column.input().greatest(), value));
          return ((j == column.indicator() ? 0 : within) - scaling.centres()[j])
              / scaling.spreads()[j];
        });
    return code;
  }

  private static double[] level(List<RawColumn.Level> levels, double uniform) {
    double left = uniform * levels.stream().mapToDouble(RawColumn.Level::share).sum();
    for (RawColumn.Level level : levels) {
      left -= level.share();
      if (left < 0) {
        return level.code();
      }
    }
    return levels.get(0).code();
  }

  int size() {
    return weights.length;
  }

  int width() {
    return fitted.scaling().columns().length;
  }

  Outputs outputs() {
    return new Outputs(fitted);
  }

  /** Returns a number or date at each point, in its units; NaN where it is marked as missing. */
  double[] cells(RawColumn column, double[] x) {
    double[] cells = inUnits(column, column(x, column.features()[0], width()));
    int indicator = column.indicator();
    for (int i = 0; indicator >= 0 && i < cells.length; i++) {
      cells[i] = unscaled(indicator, x[i * width() + indicator]) > 0.5 ? Double.NaN : cells[i];
    }
    return cells;
  }

  double[] inUnits(RawColumn column, double[] scaled) {
    return Arrays.stream(scaled).map(value -> unscaled(column.features()[0], value)).toArray();
  }

  private double unscaled(int feature, double scaled) {
    return Points.unscaled(fitted.scaling(), feature, scaled);
  }

  /** Returns the scaled features of a number or date that is not missing. */
  double[] code(RawColumn column, double value) {
    Scaling scaling = fitted.scaling();
    return Arrays.stream(column.features())
        .mapToDouble(
            j ->
                ((j == column.indicator() ? 0 : value) - scaling.centres()[j])
                    / scaling.spreads()[j])
        .toArray();
  }

  /** Returns a point with each number's median, and each category's commonest level. */
  double[] middle() {
    double[] middle = new double[width()];
    for (RawColumn column : columns) {
      column.set(
          column.hasLevels()
              ? column.levels(fitted, 1).get(0).code()
              : code(column, quantiles(column, 0.5)[0]),
          middle,
          0);
    }
    return middle;
  }

  /** Returns weighted quantiles of a number or date, at ascending shares. */
  double[] quantiles(RawColumn column, double... shares) {
    double[] cells = cells(column, points);
    return Arrays.stream(cells).allMatch(Double::isNaN)
        ? Arrays.stream(shares).map(share -> column.input().fills().get(0)).toArray()
        : quantiles(cells, weights, shares);
  }

  /** Leaves out the cells that are NaN. */
  static double[] quantiles(double[] cells, double[] weights, double... shares) {
    int[] order =
        IntStream.range(0, cells.length)
            .filter(i -> !Double.isNaN(cells[i]))
            .boxed()
            .sorted((a, b) -> Double.compare(cells[a], cells[b]))
            .mapToInt(i -> i)
            .toArray();
    double[] below = Vectors.rows(weights, order, 1);
    Arrays.parallelPrefix(below, Double::sum);
    return Arrays.stream(shares)
        .mapToInt(share -> Arrays.binarySearch(below, share * below[below.length - 1]))
        .mapToDouble(found -> cells[order[found < 0 ? -found - 1 : found]])
        .toArray();
  }

  /** Returns a histogram of values at the points, between two ends; an empty one without rows. */
  List<ChartSeries> density(double[] values, Axis axis, double low, double high) {
    if (!hasRows || !(high > low)) {
      return List.of();
    }
    boolean whole =
        axis.kind() != Axis.Kind.LOG
            && Arrays.stream(values).noneMatch(value -> Math.abs(value - Math.rint(value)) > 0);
    // Whole numbers take bars of a whole width, or some bars would hold more of them than others.
    double step =
        whole ? Math.ceil((high - low) / BARS) : (axis.even(high) - axis.even(low)) / BARS;
    double start = whole ? low - 0.5 : axis.even(low);
    int bars = whole ? (int) ((high - low) / step) + 1 : BARS;
    double[] heights = new double[bars + 1];
    for (int i = 0; i < values.length; i++) {
      if (values[i] >= low && values[i] <= high) {
        heights[Math.min(bars - 1, (int) ((axis.even(values[i]) - start) / step))] += weights[i];
      }
    }
    double[] edges = new double[bars + 1];
    Arrays.setAll(edges, k -> axis.fromEven(start + k * step));
    return List.of(ChartSeries.of("", ChartSeries.Kind.DENSITY, edges, heights));
  }

  /**
   * Returns the week or day, in years, by whose multiples a date should move along these ascending
   * stops, so that no weekday or hour passes for a trend. It is 0 for a number or a short range.
   */
  static double period(RawColumn column, double[] stops) {
    double days = isDate(column) ? (stops[stops.length - 1] - stops[0]) / DAY : 0;
    return days > 84 ? 7 * DAY : days > 12 ? DAY : 0;
  }

  /** Returns the distinct values nearest to the stops that are whole periods from the first. */
  static double[] snapped(double[] stops, double period) {
    return Arrays.stream(stops).map(stop -> near(stop, stops[0], period)).distinct().toArray();
  }

  static double near(double stop, double from, double period) {
    return period == 0 ? stop : from + period * Math.floor((stop - from) / period + 0.499);
  }

  static Axis axis(RawColumn column) {
    String label = column.name().isBlank() ? "value" : column.name();
    return isDate(column) ? Axis.dates(label, zone(column)) : Axis.linear(label);
  }

  static boolean isDate(RawColumn column) {
    return column.input().kind().equals(Input.DATE);
  }

  static ZoneId zone(RawColumn column) {
    return ZoneId.of(Objects.requireNonNullElse(column.input().rules().zone(), "UTC"));
  }

  static double[] column(double[] values, int column, int width) {
    return RowMajor.columns(values, new int[] {column}, width);
  }

  /** Returns even steps from the least finite value to the greatest, or about the only one. */
  static double[] across(double[] values, int steps) {
    double least = Arrays.stream(values).filter(Double::isFinite).min().orElse(0);
    double most = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
    double margin = most > least ? 0 : 1;
    return IntStream.range(0, steps)
        .mapToDouble(i -> least - margin + (most - least + 2 * margin) * i / (steps - 1))
        .toArray();
  }
}

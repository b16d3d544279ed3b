package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/** Friedman's partial dependence on one column, of the first label or the first classes. */
final class Effects {
  private static final int STEPS = 48;
  private static final int ROWS = 50;
  private static final int MOST_LEVELS = 12;

  private Effects() {}

  static Chart of(View view, Column column) {
    return column.hasLevels() ? ofLevels(view, column) : ofNumbers(view, column);
  }

  private static Chart ofNumbers(View view, Column column) {
    int feature = column.features()[0];
    double[] grid = View.across(view.scaled(feature), STEPS);
    List<double[]> codes = Arrays.stream(grid).mapToObj(at -> new double[] {at}).toList();
    return new Chart(
        "The effect of " + column.name(),
        reading(view, "value"),
        Axis.linear(column.name()),
        valueAxis(view),
        traces(
            view,
            column,
            codes,
            (name, f) -> ChartSeries.line(name, view.inUnits(feature, grid), f)));
  }

  private static Chart ofLevels(View view, Column column) {
    int all = column.levelCount();
    List<Column.Level> rising =
        new ArrayList<>(column.levels().subList(0, Math.min(MOST_LEVELS, all)));
    Collections.reverse(rising);
    double[] places = IntStream.range(0, rising.size()).asDoubleStream().toArray();
    return new Chart(
        "The effect of " + column.name(),
        reading(view, "level")
            + (all > MOST_LEVELS
                ? " These are the %s commonest of %s.".formatted(MOST_LEVELS, all)
                : ""),
        valueAxis(view),
        Axis.categories(column.name(), rising.stream().map(Column.Level::name).toList()),
        traces(
            view,
            column,
            rising.stream().map(Column.Level::code).toList(),
            (name, f) -> ChartSeries.points(name, f, places)));
  }

  private static List<ChartSeries> traces(
      View view,
      Column column,
      List<double[]> codes,
      BiFunction<String, double[], ChartSeries> trace) {
    int count = Math.min(ROWS, view.size());
    double[] weights = IntStream.range(0, count).mapToDouble(view::weight).toArray();
    double total = Arrays.stream(weights).sum();
    double[][] means = new double[shown(view)][codes.size()];
    double[] x = Arrays.copyOf(view.points(), count * view.width());
    for (int step = 0; step < codes.size(); step++) {
      for (int i = 0; i < count; i++) {
        column.set(codes.get(step), x, i * view.width());
      }
      double[] f = view.values(x, count);
      for (int c = 0; c < means.length; c++) {
        means[c][step] = Vectors.dot(weights, View.column(f, c, view.outputs())) / total;
      }
    }
    return IntStream.range(0, means.length)
        .mapToObj(
            c -> trace.apply(means.length > 1 ? view.fitted().outputNames().get(c) : "", means[c]))
        .toList();
  }

  private static int shown(View view) {
    return view.hasClasses() ? Math.min(Curves.MOST_CLASSES, view.outputs()) : 1;
  }

  private static Axis valueAxis(View view) {
    return Axis.linear(shown(view) > 1 ? "probability" : view.valueName(0));
  }

  private static String reading(View view, String noun) {
    return "The mean prediction at %s points when this column alone is set to each %s. Where columns move together, some of those points are unlike any row."
        .formatted(Math.min(ROWS, view.size()), noun);
  }
}

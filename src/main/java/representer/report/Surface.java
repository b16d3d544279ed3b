package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Vectors;
import representer.space.Units;

/** The fitted function over two features, with any others held at their medians. */
final class Surface {
  private static final int STEPS = 48;
  private static final int MOST_RIDGES = 15;
  private static final int MOST_ROWS = 500;

  private final View view;
  private final int first;
  private final int second;
  private final double[] middle;
  private final double[] us;
  private final double[] vs;

  Surface(View view, int first, int second) {
    this.view = view;
    this.first = first;
    this.second = second;
    middle = view.middle();
    us = View.across(view.scaled(first), STEPS);
    vs = View.across(view.scaled(second), STEPS);
  }

  Chart levels() {
    DoubleStream.Builder all = DoubleStream.builder();
    int width = middle.length;
    double[] x = new double[STEPS * width];
    for (double v : vs) {
      Arrays.setAll(
          x,
          at ->
              at % width == first ? us[at / width] : at % width == second ? v : middle[at % width]);
      Arrays.stream(view.values(x, STEPS)).forEach(all);
    }
    double[] f = all.build().toArray();
    boolean severalClasses = view.hasClasses() && view.outputs() > 1;
    List<ChartSeries> traces = new ArrayList<>();
    if (severalClasses) {
      for (int c = 0; c < Math.min(Curves.MOST_CLASSES, view.outputs()); c++) {
        traces.add(
            contour(view.fitted().outputNames().get(c), View.column(f, c, view.outputs()), 0.5));
      }
    } else {
      double[] values = View.column(f, 0, view.outputs());
      levelsOf(values).forEach(level -> traces.add(contour(Units.text(level), values, level)));
    }
    traces.add(background());
    return chart(
        "The fitted surface",
        (severalClasses
            ? "Each line bounds the region where its class has a probability above a half."
            : "Along each line, the model's %s has the value in the legend."
                .formatted(view.valueName(0))),
        traces);
  }

  /** Returns round levels that cut the surface into about equal areas. */
  private DoubleStream levelsOf(double[] values) {
    if (view.hasClasses()) {
      return DoubleStream.of(0.5, 0.1, 0.9);
    }
    double spread = View.quantile(values, 0.9) - View.quantile(values, 0.1);
    double step = Math.pow(10, Math.floor(Math.log10(spread / 10)));
    return DoubleStream.of(0.1, 0.3, 0.5, 0.7, 0.9)
        .map(share -> step * Math.rint(View.quantile(values, share) / step))
        .filter(Double::isFinite)
        .distinct();
  }

  /** Returns nothing if no atom shows in this plane. */
  Optional<Chart> atoms(Marks marks) {
    List<double[]> lines =
        marks.ridges().stream()
            .map(this::cut)
            .filter(ends -> ends.length > 0)
            .limit(MOST_RIDGES)
            .toList();
    List<double[]> centres =
        marks.points().stream().filter(point -> inside(point[first], point[second])).toList();
    if (lines.isEmpty() && centres.isEmpty()) {
      return Optional.empty();
    }
    double[] u =
        lines.stream()
            .flatMapToDouble(ends -> DoubleStream.of(ends[0], ends[2], Double.NaN))
            .toArray();
    double[] v =
        lines.stream()
            .flatMapToDouble(ends -> DoubleStream.of(ends[1], ends[3], Double.NaN))
            .toArray();
    return Optional.of(
        chart(
            "The atoms",
            (lines.isEmpty()
                    ? ""
                    : "Each line is where one of the %s heaviest atoms that cross this plane bends. "
                        .formatted(lines.size()))
                + (centres.isEmpty()
                    ? ""
                    : "Markers are the centres of the %s heaviest atoms, projected on this plane. "
                        .formatted(centres.size()))
                + "They gather where the function curves.",
            List.of(
                ChartSeries.line("bends", view.inUnits(first, u), view.inUnits(second, v)),
                ChartSeries.points(
                    "centres",
                    view.inUnits(
                        first, centres.stream().mapToDouble(point -> point[first]).toArray()),
                    view.inUnits(
                        second, centres.stream().mapToDouble(point -> point[second]).toArray())),
                background())));
  }

  /** Returns u and v where a ridge enters the box and where it leaves; nothing if it misses. */
  private double[] cut(double[] ridge) {
    double a = ridge[first];
    double b = ridge[second];
    double rest =
        ridge[middle.length]
            + Vectors.dot(ridge, 0, middle, 0, middle.length)
            - a * middle[first]
            - b * middle[second];
    List<double[]> ends =
        IntStream.of(0, STEPS - 1)
            .boxed()
            .flatMap(
                side ->
                    Stream.of(
                        new double[] {us[side], -(rest + a * us[side]) / b},
                        new double[] {-(rest + b * vs[side]) / a, vs[side]}))
            .filter(end -> inside(end[0], end[1]))
            .toList();
    return ends.size() < 2
        ? new double[0]
        : Stream.of(ends.get(0), ends.get(ends.size() - 1))
            .flatMapToDouble(Arrays::stream)
            .toArray();
  }

  private boolean inside(double u, double v) {
    return u >= us[0] && u <= us[STEPS - 1] && v >= vs[0] && v <= vs[STEPS - 1];
  }

  private ChartSeries contour(String name, double[] values, double level) {
    return Contours.at(name, view.inUnits(first, us), view.inUnits(second, vs), values, level);
  }

  private ChartSeries background() {
    int count = view.rows() == null ? 0 : Math.min(MOST_ROWS, view.size());
    return ChartSeries.cloud(
            "rows",
            view.inUnits(first, Arrays.copyOf(view.scaled(first), count)),
            view.inUnits(second, Arrays.copyOf(view.scaled(second), count)))
        .withPen(Plotter.SOLID);
  }

  private Chart chart(String title, String reading, List<ChartSeries> traces) {
    String held =
        middle.length == 2
            ? ""
            : " Of the numeric features these two matter most; the rest are held at their %s%s."
                .formatted(
                    view.rows() == null ? "centres" : "medians",
                    view.columns().stream().anyMatch(Column::hasLevels)
                        ? " or commonest levels"
                        : "");
    return new Chart(
        title,
        reading + held,
        Axis.linear(view.name(first)),
        Axis.linear(view.name(second)),
        traces);
  }
}

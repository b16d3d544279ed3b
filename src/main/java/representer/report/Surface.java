package representer.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.analysis.RawColumn;
import representer.linalg.Vectors;
import representer.report.Ticks.Tick;

/** The fitted function over two numbers or dates, with any other columns held at their medians. */
final class Surface {
  private static final int STEPS = 64;
  private static final int MOST_BANDS = 11;
  private static final int MOST_RIDGES = 15;
  private static final int MOST_ROWS = 500;

  private final View view;
  private final @Nullable Assessment assessed;
  private final RawColumn first;
  private final RawColumn second;
  private final double[] middle;
  private final double[] us;
  private final double[] vs;

  Surface(View view, @Nullable Assessment assessed, RawColumn first, RawColumn second) {
    this.view = view;
    this.assessed = assessed;
    this.first = first;
    this.second = second;
    middle = view.middle();
    us = grid(view, first);
    vs = grid(view, second);
  }

  private static double[] grid(View view, RawColumn column) {
    double[] even = View.across(view.cells(column, view.points()), STEPS);
    return View.snapped(even, View.period(column, even));
  }

  Chart map() {
    Outputs outputs = view.outputs();
    double[] f = Arrays.stream(vs).flatMap(v -> Arrays.stream(row(v))).toArray();
    if (outputs.areClasses() && outputs.count() > 1) {
      List<ChartSeries> areas = new ArrayList<>();
      for (int c = 0; c < outputs.together(); c++) {
        areas.add(
            Contours.above(outputs.legend(c), us, vs, leads(f, c), 0).withPen(Pen.of(c).pale()));
      }
      return chart("The fitted surface", "The colour is the likeliest class.", areas, List.of());
    }
    int output = outputs.leading();
    double[] values = View.column(f, output, outputs.count());
    List<Tick> levels = levels(values);
    List<ChartSeries> bands = new ArrayList<>();
    for (int k = 0; k <= levels.size(); k++) {
      double level = k == 0 ? -Double.MAX_VALUE : levels.get(k - 1).value();
      bands.add(
          Contours.above("", us, vs, values, level)
              .withPen(Pen.shade((double) k / Math.max(1, levels.size()))));
    }
    return chart(
        "The fitted surface",
        "The colour is the predicted %s."
            .formatted(outputs.levels().isEmpty() ? outputs.name(output) : outputs.legend(output)),
        bands,
        levels.stream().map(Tick::label).toList());
  }

  private double[] row(double v) {
    int width = middle.length;
    double[] x = new double[us.length * width];
    for (int i = 0; i < us.length; i++) {
      System.arraycopy(middle, 0, x, i * width, width);
      first.set(view.code(first, us[i]), x, i * width);
      second.set(view.code(second, v), x, i * width);
    }
    return view.outputs().values(x, us.length);
  }

  /** Returns by how much a class's log probability is above every other's. */
  private double[] leads(double[] p, int own) {
    int classes = view.outputs().count();
    double[] leads = new double[p.length / classes];
    for (int i = 0; i < leads.length; i++) {
      double[] others = Vectors.row(p, i, classes);
      others[own] = 0;
      leads[i] =
          Math.log((p[i * classes + own] + 1e-300) / (others[Vectors.argMax(others)] + 1e-300));
    }
    return leads;
  }

  /** Returns round levels. The extremes, which are often far from any row, share the end bands. */
  private List<Tick> levels(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    double low = sorted[sorted.length / 100];
    double high = sorted[sorted.length - 1 - sorted.length / 100];
    if (!(high - low > 1e-12 * Math.abs(high) + 1e-290)) {
      return List.of(new Tick(low, Text.number(low)));
    }
    BigDecimal step = Ticks.steps((high - low) / MOST_BANDS).findFirst().orElseThrow();
    double margin = step.doubleValue() / 10;
    return Ticks.multiples(step, low + margin, high - margin, view.outputs().areClasses());
  }

  /** Returns nothing if no atom shows in this plane. */
  Optional<Chart> atoms() {
    Marks marks = Marks.of(view.fitted().function(), view.width());
    List<double[]> lines =
        marks.ridges().stream()
            .map(this::cut)
            .filter(ends -> ends.length > 0)
            .limit(MOST_RIDGES)
            .toList();
    ChartSeries centres =
        projected(
            "centres",
            ChartSeries.Kind.POINTS,
            marks.points().stream().flatMapToDouble(Arrays::stream).toArray());
    if (lines.isEmpty() && centres.x().length == 0) {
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
                + (centres.x().length == 0
                    ? ""
                    : "Markers are the centres of the %s heaviest atoms, projected on this plane. "
                        .formatted(centres.x().length))
                + "They gather where the function curves.",
            List.of(ChartSeries.line("bends", u, v), centres.withPen(1)),
            List.of()));
  }

  /** Returns u and v where a ridge enters the box and where it leaves; nothing if it misses. */
  private double[] cut(double[] ridge) {
    // In the columns' units, the ridge is rest + a (u - us[0]) + b (v - vs[0]) = 0.
    double rest = height(ridge, us[0], vs[0]);
    double a = (height(ridge, last(us), vs[0]) - rest) / (last(us) - us[0]);
    double b = (height(ridge, us[0], last(vs)) - rest) / (last(vs) - vs[0]);
    List<double[]> ends =
        Stream.of(new double[] {us[0], vs[0]}, new double[] {last(us), last(vs)})
            .flatMap(
                corner ->
                    Stream.of(
                        new double[] {corner[0], vs[0] - (rest + a * (corner[0] - us[0])) / b},
                        new double[] {us[0] - (rest + b * (corner[1] - vs[0])) / a, corner[1]}))
            .filter(end -> inside(end[0], end[1]))
            .toList();
    return ends.size() < 2
        ? new double[0]
        : Stream.of(ends.get(0), ends.get(ends.size() - 1))
            .flatMapToDouble(Arrays::stream)
            .toArray();
  }

  private double height(double[] ridge, double u, double v) {
    double[] x = middle.clone();
    first.set(view.code(first, u), x, 0);
    second.set(view.code(second, v), x, 0);
    return ridge[x.length] + Vectors.dot(ridge, 0, x, 0, x.length);
  }

  private static double last(double[] grid) {
    return grid[grid.length - 1];
  }

  private boolean inside(double u, double v) {
    return u >= us[0] && u <= last(us) && v >= vs[0] && v <= last(vs);
  }

  /** Returns the first of some scaled points that fall within the plane. */
  private ChartSeries projected(String name, ChartSeries.Kind kind, double[] points) {
    double[] u = view.cells(first, points);
    double[] v = view.cells(second, points);
    int[] shown =
        IntStream.range(0, u.length).filter(i -> inside(u[i], v[i])).limit(MOST_ROWS).toArray();
    return ChartSeries.of(name, kind, Vectors.rows(u, shown, 1), Vectors.rows(v, shown, 1));
  }

  private Chart chart(String title, String reading, List<ChartSeries> drawn, List<String> key) {
    List<ChartSeries> series = new ArrayList<>(drawn);
    if (view.hasRows()) {
      series.add(
          projected(
                  (assessed == null ? Assessment.Origin.INSPECTED : assessed.origin()).rows(),
                  ChartSeries.Kind.CLOUD,
                  assessed == null ? view.points() : assessed.sample().x())
              .withPen(Pen.BLACK));
    }
    String held =
        view.columns().size() == 2
            ? ""
            : " The other columns are held at their medians%s, which may make points unlike any row."
                .formatted(
                    view.columns().stream().anyMatch(RawColumn::hasLevels)
                        ? " or commonest levels"
                        : "");
    return new Chart(
        title,
        reading
            + held
            + (View.period(first, us) + View.period(second, vs) > 0
                ? " Dates are all at one time of day."
                : ""),
        View.axis(first).reaching(us[0], last(us)),
        View.axis(second).reaching(vs[0], last(vs)),
        series,
        key);
  }
}

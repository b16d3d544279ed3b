package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/** The fitted function along one feature or direction. */
final class Curves {
  static final int MOST_LABELS = 4;
  static final int MOST_CLASSES = 6;
  private static final int STEPS = 1024;

  private Curves() {}

  /** For one feature: a chart for each label, or one for all classes. */
  static List<Chart> whole(View view, Marks marks) {
    double[] places = Arrays.stream(marks.onLine()).filter(Double::isFinite).toArray();
    double[] grid = View.across(range(view), STEPS);
    double[] atoms =
        Arrays.stream(places).filter(at -> at >= grid[0] && at <= grid[STEPS - 1]).toArray();
    // The atoms' own places keep the corners sharp.
    double[] x = DoubleStream.concat(Arrays.stream(grid), Arrays.stream(atoms)).sorted().toArray();
    double[] f = view.values(x, x.length);
    List<Chart> charts = new ArrayList<>();
    List<ChartSeries> traces = new ArrayList<>();
    int shown = Math.min(view.outputs(), view.hasClasses() ? MOST_CLASSES : MOST_LABELS);
    boolean together = view.hasClasses() && shown > 1;
    for (int c = 0; c < shown; c++) {
      double[] curve = View.column(f, c, view.outputs());
      if (view.rows() != null && !together) {
        traces.add(
            ChartSeries.cloud("rows", view.inUnits(0, view.points()), view.observed(c)).withPen(0));
      }
      traces.add(
          ChartSeries.line(
                  together ? view.fitted().outputNames().get(c) : "fit", view.inUnits(0, x), curve)
              .withPen(together ? c : Plotter.SOLID));
      if (!together || c == shown - 1) {
        double[] heights =
            Arrays.stream(atoms)
                .map(at -> together ? 0 : curve[Arrays.binarySearch(x, at)])
                .toArray();
        traces.add(
            ChartSeries.points("atoms", view.inUnits(0, atoms), heights)
                .withPen(together ? MOST_CLASSES : 2));
        charts.add(
            new Chart(
                "The fitted curve",
                "The line is the model's prediction at each value of the feature."
                    + (atoms.length == 0
                        ? ""
                        : " Markers show where its %s heaviest atoms lie.".formatted(atoms.length)),
                Axis.linear(view.name(0)),
                Axis.linear(together ? "probability" : view.valueName(c)),
                traces));
        traces.clear();
      }
    }
    return charts;
  }

  /** Without rows, a wavelet curve still knows the range that it was fitted on. */
  private static double[] range(View view) {
    return view.rows() == null
        ? view.fitted().function().grid().orElse(view.points())
        : view.points();
  }

  /** The first output at the rows, against their place along a unit direction. */
  static Chart along(View view, double[] direction) {
    int width = view.width();
    double[] places =
        IntStream.range(0, view.size())
            .mapToDouble(i -> Vectors.dot(view.points(), i * width, direction, 0, width))
            .toArray();
    String formula =
        IntStream.range(0, width)
            .boxed()
            .sorted(Comparator.comparingDouble(j -> -Math.abs(direction[j])))
            .limit(4)
            .map(j -> Text.number(direction[j], 2) + " " + view.name(j))
            .collect(Collectors.joining(" + ", "", width > 4 ? " + ..." : ""))
            .replace("+ -", "- ");
    return new Chart(
        "Along the leading direction",
        "Each point is a row's prediction; the closer they lie to one curve, the more of the model this one direction holds. It is %s, in scaled features."
            .formatted(formula),
        Axis.linear("place along the direction"),
        Axis.linear(view.hasClasses() ? view.valueName(0) : "predicted " + view.valueName(0)),
        List.of(
            ChartSeries.cloud(
                "",
                places,
                View.column(view.values(view.points(), view.size()), 0, view.outputs()))));
  }
}

package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.analysis.RawColumn;
import representer.linalg.Vectors;

/** The fitted function along one column or direction. */
final class Curves {
  private static final int STEPS = 1024;

  private Curves() {}

  /** For one number or date: a chart for each label, or one for all classes or quantiles. */
  static List<Chart> whole(View view, @Nullable Assessment assessed) {
    RawColumn column = view.columns().get(0);
    Outputs outputs = view.outputs();
    double[] cells = view.cells(column, view.points());
    double[] dots = assessed == null ? new double[0] : view.cells(column, assessed.sample().x());
    double[] grid = View.across(join(range(view, column, cells), dots), STEPS);
    double[] atoms =
        Arrays.stream(
                view.inUnits(column, Marks.of(view.fitted().function(), view.width()).onLine()))
            .filter(at -> view.width() == 1 && at >= grid[0] && at <= grid[STEPS - 1])
            .toArray();
    // The atoms' own places keep the corners sharp.
    double[] x = Arrays.stream(join(grid, atoms)).sorted().toArray();
    double[] f =
        outputs.values(
            Arrays.stream(x).flatMap(at -> Arrays.stream(view.code(column, at))).toArray(),
            x.length);
    List<Chart> charts = new ArrayList<>();
    for (int first = 0; first < outputs.shown(); first += outputs.together()) {
      List<ChartSeries> series =
          new ArrayList<>(view.density(cells, View.axis(column), grid[0], grid[STEPS - 1]));
      boolean alone = outputs.together() == 1;
      if (assessed != null && (alone || !outputs.areClasses()) && !outputs.haveOffset()) {
        series.add(
            ChartSeries.cloud(assessed.origin().rows(), dots, assessed.observed(first))
                .withPen(alone ? Pen.of(0) : Pen.BLACK.pale()));
      }
      for (int c = first; c < first + outputs.together(); c++) {
        double[] curve = View.column(f, c, outputs.count());
        series.add(
            ChartSeries.line(alone ? "prediction" : outputs.legend(c), x, curve)
                .withPen(alone ? Pen.BLACK : Pen.of(c)));
        if (alone) {
          double[] heights =
              Arrays.stream(atoms).map(at -> curve[Arrays.binarySearch(x, at)]).toArray();
          series.add(ChartSeries.points("atoms", atoms, heights).withPen(1));
        }
      }
      charts.add(
          new Chart(
              "The fitted curve",
              "The model's prediction at each value of the column."
                  + (alone && atoms.length > 0
                      ? " Markers show where its %s heaviest atoms lie, at which it may bend."
                          .formatted(atoms.length)
                      : ""),
              View.axis(column),
              outputs.axis(first),
              series));
    }
    return charts;
  }

  /** Without rows, a wavelet curve still knows the range that it was fitted on. */
  private static double[] range(View view, RawColumn column, double[] cells) {
    return view.hasRows()
        ? cells
        : view.fitted().function().grid().map(grid -> view.inUnits(column, grid)).orElse(cells);
  }

  private static double[] join(double[] first, double[] second) {
    return DoubleStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
  }

  /** One output at some rows, against their place along a unit direction. */
  static Chart along(View view, Assessment assessed, double[] direction) {
    int width = view.width();
    Outputs outputs = view.outputs();
    PlotSample rows = assessed.sample();
    double[] places =
        IntStream.range(0, rows.size())
            .mapToDouble(i -> Vectors.dot(rows.x(), i * width, direction, 0, width))
            .toArray();
    List<String> names = view.fitted().units().names();
    String formula =
        IntStream.range(0, width)
            .boxed()
            .sorted(Comparator.comparingDouble(j -> -Math.abs(direction[j])))
            .limit(4)
            .map(j -> Text.number(direction[j], 2) + " " + names.get(j))
            .collect(Collectors.joining(" + ", "", width > 4 ? " + ..." : ""))
            .replace("+ -", "- ");
    int output = outputs.leading();
    return new Chart(
        "Along the leading direction",
        "Each point is the prediction for one of the %s; the closer they lie to one curve, the more of the model this one direction holds. It is %s, in scaled features."
            .formatted(assessed.origin().rows(), formula),
        Axis.linear("place along the direction"),
        outputs.axis(output),
        List.of(
            ChartSeries.cloud(
                outputs.legend(output),
                places,
                View.column(outputs.values(rows.x(), rows.size()), output, outputs.count()))));
  }
}

package representer.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.analysis.Gradients;
import representer.linalg.Vectors;

/**
 * How much each column moves the model.
 *
 * @param columns the most important first
 * @param basis says what the shares are of
 */
record Importance(List<Column> columns, double[] shares, String basis) {
  private static final int MOST_SHOWN = 12;
  private static final int MOST_SWAPPED = 64;
  private static final int SWAP_ROWS = 400;

  /**
   * A category's indicators add up to one, so the function's slope along all of them at once is
   * arbitrary, and can be the steepest. With categories, gradients only choose what to swap.
   */
  static Importance of(View view, Gradients gradients) {
    double[] shares =
        view.columns().stream()
            .mapToDouble(
                column ->
                    Arrays.stream(Vectors.rows(gradients.importance(), column.features(), 1)).sum())
            .toArray();
    Importance steepest =
        ranked(view.columns(), shares, "the mean squared gradient, in scaled features");
    if (view.columns().stream().noneMatch(Column::hasLevels)) {
      return steepest;
    }
    List<Column> leading = steepest.columns().stream().limit(MOST_SWAPPED).toList();
    int count = Math.min(SWAP_ROWS, view.size());
    double[] before = view.values(Arrays.copyOf(view.points(), count * view.width()), count);
    double[] changes = leading.stream().mapToDouble(c -> swap(view, c, before)).toArray();
    double total = Arrays.stream(changes).sum();
    return ranked(
        leading,
        Vectors.times(total > 0 ? 1 / total : 0, changes),
        "the squared change in predictions when a row takes another row's cell");
  }

  /** The points are in random order, so each takes the next one's cell. */
  private static double swap(View view, Column column, double[] before) {
    int width = view.width();
    int count = before.length / view.outputs();
    double[] x = Arrays.copyOf(view.points(), count * width);
    for (int i = 0; i < count; i++) {
      for (int j : column.features()) {
        x[i * width + j] = view.points()[(i + 1) % count * width + j];
      }
    }
    double[] after = view.values(x, count);
    int outputs = view.outputs();
    return IntStream.range(0, count)
        .mapToDouble(
            i ->
                view.weight(i)
                    * Vectors.squaredDistance(before, i * outputs, after, i * outputs, outputs))
        .sum();
  }

  private static Importance ranked(List<Column> columns, double[] shares, String basis) {
    int[] order =
        IntStream.range(0, shares.length)
            .boxed()
            .sorted(Comparator.comparingDouble(j -> -shares[j]))
            .mapToInt(j -> j)
            .toArray();
    return new Importance(
        Arrays.stream(order).mapToObj(columns::get).toList(),
        Vectors.rows(shares, order, 1),
        basis);
  }

  Chart chart() {
    int count = Math.min(MOST_SHOWN, shares.length);
    int[] rising = IntStream.range(0, count).map(i -> count - 1 - i).toArray();
    double[] shown = Vectors.rows(shares, rising, 1);
    double[] places = IntStream.range(0, count).asDoubleStream().toArray();
    return new Chart(
        "The features that matter",
        "Each one's share of %s. Near 0 the model ignores it.".formatted(basis),
        Axis.linear("share"),
        Axis.categories(
            "feature", Arrays.stream(rising).mapToObj(j -> columns.get(j).name()).toList()),
        List.of(
            ChartSeries.spans(new double[count], shown, places).withPen(0),
            ChartSeries.points("", shown, places).withPen(0)));
  }
}

package representer.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import representer.compare.Comparison;
import representer.compare.Standing;
import representer.linalg.Vectors;

/** The page of {@code compare}, up to the best model. */
public final class ComparisonPage {
  private ComparisonPage() {}

  /**
   * Composes the page.
   *
   * @param cells the ranking's rows, after a row of headings
   * @param notes sentences to put under them
   */
  public static Page of(
      List<String> labels, Comparison comparison, List<List<String>> cells, List<String> notes) {
    Page page = new Page(Text.shorten(String.join(", ", labels), 80) + ": the methods compared");
    page.sentence(
        comparison.verdict() + " All were judged on the same " + comparison.basis() + ".");
    comparison.warnings().forEach(warning -> page.warning("Warning: " + warning + "."));
    page.table(cells.get(0), cells.subList(1, cells.size())).sentence(String.join(" ", notes));
    page.charts(
        List.of(
            errors(comparison),
            differences(comparison),
            cost(comparison, "time", "seconds to tune and fit", Standing::seconds),
            cost(comparison, "size", "kilobytes", line -> line.bytes() / 1024.0)));
    comparison
        .skipped()
        .forEach((name, reason) -> page.sentence("Left out " + name + ": " + reason + "."));
    return page;
  }

  private static Chart errors(Comparison comparison) {
    return ranking(
        comparison,
        "The ranking",
        "Each method's error on rows that it did not see, the best on top. Bars reach two standard errors each way.",
        "held-out " + comparison.metric(),
        Standing::error,
        Standing::standardError,
        List.of());
  }

  private static Chart differences(Comparison comparison) {
    return ranking(
        comparison,
        "Against the best of ours",
        "The same rows judge every method, so differences are surer than errors. A bar of two standard errors that crosses the dashed line could be chance.",
        comparison.metric() + " less that of " + comparison.best().method(),
        Standing::difference,
        Standing::differenceError,
        List.of(ChartSeries.upright(0, comparison.ranking().size())));
  }

  private static Chart ranking(
      Comparison comparison,
      String title,
      String reading,
      String label,
      ToDoubleFunction<Standing> value,
      ToDoubleFunction<Standing> standardError,
      List<ChartSeries> guides) {
    double[] values = comparison.ranking().stream().mapToDouble(value).toArray();
    double[] errors = comparison.ranking().stream().mapToDouble(standardError).toArray();
    List<ChartSeries> series = new ArrayList<>(guides);
    series.add(
        ChartSeries.spans(Vectors.plus(values, -2, errors), Vectors.plus(values, 2, errors)));
    series.add(ChartSeries.byCategory("", ChartSeries.Kind.POINTS, values));
    return new Chart(title, reading, Axis.linear(label), methods(comparison.ranking()), series);
  }

  private static Axis methods(List<Standing> lines) {
    return Axis.categories(
        lines.stream()
            .map(line -> line.method() + (line.cutShort() ? " (cut short)" : ""))
            .toList());
  }

  private static Chart cost(
      Comparison comparison, String what, String label, ToDoubleFunction<Standing> cost) {
    double[] costs = comparison.ranking().stream().mapToDouble(cost).toArray();
    return new Chart(
        "What each costs in " + what,
        "The methods are in the ranking's order, so one near the top and far to the left is both accurate and cheap.",
        Axis.suiting(label, costs),
        methods(comparison.ranking()),
        List.of(ChartSeries.byCategory("", ChartSeries.Kind.POINTS, costs)));
  }
}

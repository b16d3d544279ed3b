package representer.cli.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.analysis.Gradients;
import representer.analysis.Inspection;
import representer.analysis.LayerDiagnostics;
import representer.analysis.NetworkDiagnostics;
import representer.feature.ColumnWarp;
import representer.report.Page;
import representer.report.Text;

/** An inspection as lines for people. */
public final class InspectionView {
  private static final int MOST_VALUES = 8;
  private static final int MOST_FEATURES = 6;
  private static final int MOST_DIRECTIONS = 3;
  private static final int MOST_WARPS = 20;

  private InspectionView() {}

  public static void addTo(Report report, Inspection inspection) {
    report.gap().add("space", inspection.space().name()).add("its norm", inspection.space().norm());
    if (inspection.gradients() != null) {
      describe(inspection.gradients(), inspection.importance().columns(), report.gap());
    }
    if (inspection.network() != null) {
      describe(inspection.network(), report.gap());
    }
    if (!inspection.warps().isEmpty()) {
      report.appendTable(warps(inspection));
    }
  }

  /** Returns a header, then a row for each of the heaviest features. */
  private static List<List<String>> warps(Inspection inspection) {
    return Stream.concat(
            Stream.of(List.of("feature", "weight", "warp: 0", "1/4", "1/2", "3/4", "1")),
            inspection.warps().stream()
                .sorted(Comparator.comparingDouble(warp -> -warp.weight()))
                .limit(MOST_WARPS)
                .map(InspectionView::row))
        .toList();
  }

  /** Gives the values that the warp spaces evenly. A straight one has only its ends. */
  private static List<String> row(ColumnWarp warp) {
    return Stream.concat(
            Stream.of(warp.feature(), Text.percent(warp.weight())),
            IntStream.rangeClosed(0, 4)
                .mapToObj(
                    k ->
                        warp.knots().length == 2 && k % 4 > 0
                            ? "-"
                            : Report.text(warp.valueAt(k / 4.0))))
        .toList();
  }

  private static void describe(Gradients gradients, Map<String, Double> importance, Report report) {
    report
        .add("rows inspected", gradients.rows())
        .add("index rank", gradients.indexRank())
        .add("gradient spectrum", values(gradients.singularValues()));
    if (gradients.sketched()) {
      report.add("missed by the sketch", Text.percent(gradients.missedShare()));
    }
    if (importance.values().stream().anyMatch(share -> share > 0)) {
      List<String> columns = List.copyOf(importance.keySet());
      double[] shares = importance.values().stream().mapToDouble(share -> share).toArray();
      report.add(
          "importance", leading(shares, j -> columns.get(j) + " " + Text.percent(shares[j]), ", "));
    }
    for (int i = 0; i < Math.min(MOST_DIRECTIONS, gradients.directions().size()); i++) {
      double[] direction = gradients.directions().get(i);
      report.add(
          "direction " + (i + 1),
          leading(
              direction,
              j ->
                  String.format(Locale.ROOT, "%+.2f %s", direction[j], gradients.features().get(j)),
              " "));
    }
  }

  private static void describe(NetworkDiagnostics network, Report report) {
    if (network.pathNorm() != null) {
      report.add("path norm", network.pathNorm());
    }
    report.add("imbalance", network.imbalance());
    if (network.jacobianRank() != null) {
      report.add("Jacobian rank", network.jacobianRank());
    }
    report.add("bottleneck rank", "at most about " + network.bottleneckRank());
    report.appendTable(layers(network)).appendTable(bounds(network));
  }

  /** Ends a model's page with its network's or its learned kernel's tables, if it has any. */
  public static Page addTo(Page page, Inspection inspection) {
    if (!inspection.warps().isEmpty()) {
      List<List<String>> warps = warps(inspection);
      return page.subheading("The learned kernel")
          .sentence(
              "A feature's weight is its share of the distance between rows. Its warp spaces these five values evenly.")
          .table(warps.get(0), warps.subList(1, warps.size()));
    }
    NetworkDiagnostics network = inspection.network();
    if (network == null) {
      return page;
    }
    List<List<String>> layers = layers(network);
    return page.subheading("Layers")
        .table(layers.get(0), layers.subList(1, layers.size()))
        .sentence("These bounds hold for any weights. R is the norm, and L the number of layers.")
        .table(List.of(), bounds(network));
  }

  /** Returns a header, then a row for each layer. */
  private static List<List<String>> layers(NetworkDiagnostics network) {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "layer",
            "width",
            "live",
            "active",
            "always on",
            "shared",
            "rank",
            "Schatten cost",
            "singular values"));
    for (LayerDiagnostics layer : network.layers()) {
      table.add(
          Stream.<@Nullable Object>of(
                  table.size() + (layer.relu() ? " relu" : " linear"),
                  layer.width(),
                  layer.live(),
                  layer.active(),
                  layer.alwaysOn(),
                  layer.shared(),
                  layer.rank(),
                  layer.schattenCost(),
                  values(layer.singularValues()))
              .map(cell -> cell == null ? "-" : Report.text(cell))
              .toList());
    }
    return table;
  }

  private static List<List<String>> bounds(NetworkDiagnostics network) {
    return network.bounds().stream()
        .map(
            bound ->
                List.of(
                    Report.text(bound.value()) + " <= " + Report.text(bound.limit()),
                    bound.statement()))
        .toList();
  }

  private static String values(double[] values) {
    return Arrays.stream(values)
        .limit(MOST_VALUES)
        .mapToObj(Report::text)
        .collect(Collectors.joining(", ", "", values.length > MOST_VALUES ? ", ..." : ""));
  }

  /** Lists the largest entries that are not 0. */
  private static String leading(double[] sizes, IntFunction<String> entry, String between) {
    List<Integer> order =
        IntStream.range(0, sizes.length)
            .filter(j -> Math.abs(sizes[j]) > 1e-9)
            .boxed()
            .sorted(Comparator.comparingDouble(j -> -Math.abs(sizes[j])))
            .toList();
    return order.stream()
        .limit(MOST_FEATURES)
        .map(entry::apply)
        .collect(
            Collectors.joining(between, "", order.size() > MOST_FEATURES ? between + "..." : ""));
  }
}

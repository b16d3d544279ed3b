package representer.cli.view;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import representer.compare.Comparison;
import representer.compare.Contender;
import representer.compare.Standing;
import representer.model.internal.Json;
import representer.report.Text;
import representer.score.Metrics;

/** A comparison and its finalists' errors on a test table, for people and for programs. */
public final class ComparisonReport {
  private ComparisonReport() {}

  private static JsonObject json(Comparison comparison, Map<String, Metrics> tests) {
    JsonArray ranking = new JsonArray();
    for (Standing standing : comparison.ranking()) {
      JsonObject line = Json.GSON.toJsonTree(standing).getAsJsonObject();
      addTest(line, tests, standing);
      ranking.add(line);
    }
    JsonObject json = new JsonObject();
    json.addProperty("best", comparison.best().method());
    json.addProperty("boostingWon", comparison.boostingWon());
    json.addProperty("decided", comparison.isDecided());
    json.addProperty("baseline", comparison.baseline());
    json.addProperty("verdict", comparison.verdict());
    json.addProperty("metric", comparison.metric());
    json.addProperty("scheme", comparison.scheme());
    json.addProperty("folds", comparison.folds());
    json.addProperty("rows", comparison.rows());
    json.addProperty("heldOutRows", comparison.heldOutRows());
    json.addProperty("seconds", comparison.seconds());
    json.add("ranking", ranking);
    json.add("skipped", Json.GSON.toJsonTree(comparison.skipped()));
    json.add("warnings", Json.GSON.toJsonTree(comparison.warnings()));
    addTest(json, tests, comparison.best());
    return json;
  }

  private static void addTest(JsonObject json, Map<String, Metrics> tests, Standing standing) {
    Metrics metrics = tests.get(standing.method());
    if (metrics != null) {
      json.add("test", MetricsReport.json(metrics));
    }
  }

  public static Report of(Comparison comparison, Map<String, Metrics> tests, Report files) {
    List<String> verdict = new ArrayList<>(List.of(comparison.verdict()));
    verdict.addAll(notes(comparison, tests));
    return new Report()
        .putAll(json(comparison, tests))
        .add("judged on", comparison.basis())
        .add("time", Report.duration(comparison.seconds()))
        .add("best of ours", String.valueOf(comparison.best().command()))
        .addAll(files)
        .appendTable(cells(comparison, tests))
        .append(
            comparison.skipped().entrySet().stream()
                .map(skip -> "Left out %s: %s".formatted(skip.getKey(), skip.getValue()))
                .toList())
        .append(verdict);
  }

  /** Returns the ranking as rows of text, after a row of headings. */
  public static List<List<String>> cells(Comparison comparison, Map<String, Metrics> tests) {
    Map<String, Function<Standing, String>> columns = new LinkedHashMap<>();
    columns.put("method", Standing::method);
    columns.put(comparison.metric(), line -> beside(line.error(), line.standardError()));
    columns.put(
        "against " + comparison.best().method(),
        line ->
            line.equals(comparison.best())
                ? ""
                : (line.difference() > 0 ? "+" : "")
                    + beside(line.difference(), line.differenceError()));
    if (comparison.best().accuracy() != null) {
      columns.put("accuracy", line -> line.accuracy() == null ? "" : Report.text(line.accuracy()));
    }
    if (!tests.isEmpty()) {
      columns.put(
          "test " + comparison.metric(),
          line -> tested(comparison, tests, line.method()).map(Report::text).orElse(""));
    }
    columns.put("time", line -> Report.duration(line.seconds()) + (line.cutShort() ? " *" : ""));
    columns.put("atoms", line -> Report.text(line.atoms()));
    columns.put("size", line -> Report.text((line.bytes() + 1023) / 1024) + " KB");
    List<List<String>> cells = new ArrayList<>(List.of(List.copyOf(columns.keySet())));
    comparison
        .ranking()
        .forEach(
            line ->
                cells.add(columns.values().stream().map(column -> column.apply(line)).toList()));
    return cells;
  }

  /** Returns the sentences that follow the verdict. */
  public static List<String> notes(Comparison comparison, Map<String, Metrics> tests) {
    List<String> notes = new ArrayList<>();
    Optional<Double> ours = tested(comparison, tests, comparison.best().method());
    Optional<Double> theirs = tested(comparison, tests, Contender.BOOSTING);
    if (ours.isPresent() && theirs.isPresent()) {
      String otherwise = comparison.hasFinishedBaseline() ? "did not win" : "was cut short";
      notes.add(
          "On the test table boosting %s: %s has %s, and boosting %s."
              .formatted(
                  theirs.get() < ours.get() ? "won" : otherwise,
                  comparison.best().method(),
                  Report.text(ours.get()),
                  Report.text(theirs.get())));
    }
    notes.add(
        "+/- is one standard error, and time is for one tuned fit"
            + (comparison.ranking().stream().anyMatch(Standing::cutShort)
                ? "; * marks one that --time-limit held back."
                : "."));
    return notes;
  }

  private static Optional<Double> tested(
      Comparison comparison, Map<String, Metrics> tests, String method) {
    return Optional.ofNullable(tests.get(method))
        .map(test -> test.values().get(comparison.metric()));
  }

  private static String beside(double value, double standardError) {
    return Report.text(value) + " +/- " + Text.number(standardError, 2);
  }
}

package representer.cli.view;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import representer.Message;
import representer.model.internal.Fitted;
import representer.model.internal.Json;
import representer.score.Metrics;
import representer.table.RowIssues;

/** A model's errors on a table, and what was odd in its rows. */
public final class MetricsReport {
  private MetricsReport() {}

  public static List<Message> warnings(Metrics metrics, Fitted fitted) {
    List<Message> warnings = new ArrayList<>(metrics.rowIssues().warnings());
    List<Double> outliers = fitted.columns().labelRules().missing().outliers();
    if (metrics.unlabelledRows() > 0 && !outliers.isEmpty()) {
      warnings.add(
          Message.of(
              "rows left out for want of a label, which includes %s, as the fit set those aside: %s",
              outliers.stream().map(Report::text).collect(Collectors.joining(", ")),
              metrics.unlabelledRows()));
    }
    return warnings;
  }

  public static JsonObject json(Metrics metrics) {
    JsonObject json = new JsonObject();
    json.addProperty("rows", metrics.rows());
    json.addProperty("unlabelledRows", metrics.unlabelledRows());
    if (metrics.values().containsKey("accuracy")) {
      json.addProperty("newClassRows", metrics.unseenRows());
    }
    addCounts(metrics.rowIssues(), json);
    metrics.values().forEach(json::addProperty);
    if (!metrics.labels().isEmpty()) {
      json.add("labels", Json.GSON.toJsonTree(metrics.labels()));
    }
    return json;
  }

  public static void addCounts(RowIssues rowIssues, JsonObject json) {
    json.addProperty("filledRows", rowIssues.filledRows());
    json.addProperty("newCategoryRows", rowIssues.newCategoryRows());
    json.addProperty("outOfRangeRows", rowIssues.outOfRangeRows());
    json.addProperty("badRows", rowIssues.badRows());
  }

  public static Report addOutOfRange(RowIssues rowIssues, String prefix, Report report) {
    return rowIssues.outOfRangeRows() == 0
        ? report
        : report.add(
            prefix + "out of range",
            Report.text(rowIssues.outOfRangeRows()) + " (beyond a column's training values)");
  }

  public static Report describe(Metrics metrics, String prefix, Report report) {
    report.add(prefix + "rows", metrics.rows());
    if (metrics.unlabelledRows() > 0) {
      report.add(prefix + "rows left out", Report.text(metrics.unlabelledRows()) + " (no label)");
    }
    addOutOfRange(metrics.rowIssues(), prefix, report);
    if (metrics.unseenRows() > 0) {
      report.add(
          prefix + "rows of new classes",
          Report.text(metrics.unseenRows()) + " (counted as wrong)");
    }
    metrics.values().forEach((name, value) -> report.add(prefix + name, value));
    metrics
        .labels()
        .forEach(
            (label, values) ->
                report.add(
                    prefix + (values.containsKey("below") ? "quantile " : "") + label,
                    values.entrySet().stream()
                        .map(metric -> metric.getKey() + " " + Report.text(metric.getValue()))
                        .collect(Collectors.joining(", "))));
    return report;
  }
}

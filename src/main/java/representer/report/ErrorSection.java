package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;
import representer.model.internal.Calibration;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.report.Assessment.Origin;

/** The opening of a model's page: its errors beside a constant's, and on which rows. */
final class ErrorSection {
  private static final int MOST_TABULATED = 12;
  private static final String ACCURACY = "accuracy";
  private static final String AUC = "auc";
  private static final Map<String, String> WORDS =
      Map.of(
          "rmse",
          "root mean squared error",
          "mae",
          "mean absolute error",
          "logLoss",
          "log loss",
          "deviance",
          "mean deviance",
          "pinball",
          "pinball loss",
          "auc",
          "area under the ROC curve");

  /** One measure of the model and of a constant. The loss's own is the first for its rows. */
  private record Line(String rows, String metric, double model, double constant) {
    List<String> cells() {
      return List.of(rows, words(metric), text(model), text(constant));
    }

    String text(double value) {
      return metric.equals(ACCURACY) ? Text.percent(value) : Text.number(value);
    }

    String verdict(String where) {
      String against =
          model < constant
              ? "%s less than the %s".formatted(Text.percent(1 - model / constant), text(constant))
              : "no better than the " + text(constant);
      return "%s, the model's %s is %s. That is %s of a constant prediction, which uses no feature."
          .formatted(where, words(metric), text(model), against);
    }
  }

  private ErrorSection() {}

  static void add(Page page, Fitted fitted, @Nullable Assessment assessed) {
    List<Line> validated = validated(fitted.summary());
    List<Line> measured = assessed == null ? List.of() : measured(assessed);
    Origin origin = assessed == null ? null : assessed.origin();
    boolean tested = origin == Origin.TEST && !measured.isEmpty();
    page.heading("How well it predicts");
    // Validation is not always on held-out rows: GCV and AIC are formulas.
    if (tested) {
      page.sentence(measured.get(0).verdict("On the test table"));
    } else if (!validated.isEmpty()) {
      page.sentence(
          validated.get(0).verdict("By validation, which estimates the error on new rows"));
    } else {
      page.sentence(
          "The fit held no rows out, so its error on new rows is not known. A fit with --test measures it.");
    }
    List<Line> lines = new ArrayList<>(validated);
    lines.addAll(tested ? 0 : lines.size(), measured);
    if (!lines.isEmpty()) {
      page.table(
          List.of("Rows", "Measure", "Model", "Constant"),
          lines.stream().map(Line::cells).toList());
    }
    Calibration intervals = fitted.calibration();
    if (intervals != null && intervals.allows(0.9)) {
      page.sentence(
          intervals.hasOneWidth()
              ? Arrays.stream(fitted.radii(0.9))
                  .limit(new Outputs(fitted).shown())
                  .mapToObj(radius -> "+/- " + Text.number(radius))
                  .collect(Collectors.joining(", ", "Its 90% interval is ", "."))
              : "Its 90% interval has a width for each row, which predict --interval 0.9 gives.");
    }
    if (assessed == null) {
      return;
    }
    if (origin == Origin.TRAINING) {
      page.warning(
          "These charts use the training rows, so they flatter the model. Give --test another table to draw them on new rows.");
    } else if (origin == Origin.INSPECTED) {
      page.sentence(
          "These charts use the table inspected. If the model was fitted to it, they flatter the model.");
    }
    page.charts(ErrorCharts.of(assessed));
    if (fitted.columns().isClassification()) {
      confusion(page, fitted.columns().classes(), assessed);
    }
  }

  private static List<Line> validated(Summary summary) {
    List<Line> lines = new ArrayList<>();
    Summary.Validation held = summary.validation();
    if (held != null) {
      String rows = "validation: " + held.scheme();
      lines.add(new Line(rows, held.metric(), held.error(), held.baseline()));
      if (held.accuracy() != null && held.baselineAccuracy() != null) {
        lines.add(new Line("", ACCURACY, held.accuracy(), held.baselineAccuracy()));
      }
      if (held.auc() != null) {
        lines.add(new Line("", AUC, held.auc(), 0.5));
      }
      summary
          .find(SummaryKey.LATEST_ROWS_ERROR)
          .map(
              error ->
                  new Line(
                      "the latest, from a fit to the earlier",
                      summary.find(SummaryKey.LATEST_ROWS_METRIC).orElseThrow(),
                      error,
                      summary.find(SummaryKey.LATEST_ROWS_BASELINE).orElseThrow()))
          .ifPresent(lines::add);
    }
    return lines;
  }

  private static List<Line> measured(Assessment assessed) {
    Map<String, Double> model = assessed.tally().model.overall();
    Map<String, Double> constant = assessed.tally().constant.overall();
    String own = assessed.outputs().fitted().loss().family().metric().name();
    String rows = Text.count(assessed.tally().rows) + " " + assessed.origin().rows();
    return Stream.of(own, ACCURACY, AUC)
        .filter(metric -> model.containsKey(metric) && constant.containsKey(metric))
        .map(
            metric ->
                new Line(
                    metric.equals(own) ? rows : "",
                    metric,
                    Objects.requireNonNull(model.get(metric)),
                    Objects.requireNonNull(constant.get(metric))))
        .toList();
  }

  private static String words(String metric) {
    return WORDS.getOrDefault(metric, metric);
  }

  /** Lists the classes that are missed most, each with the one that it is most often taken for. */
  private static void confusion(Page page, List<String> classes, Assessment assessed) {
    List<List<String>> lines =
        assessed.tally().confusion.entrySet().stream()
            .map(
                entry ->
                    Map.entry(
                        entry.getKey(),
                        Vectors.times(1 / Arrays.stream(entry.getValue()).sum(), entry.getValue())))
            .sorted(Comparator.comparingDouble(entry -> entry.getValue()[entry.getKey()]))
            .limit(MOST_TABULATED)
            .map(entry -> confused(classes, entry.getKey(), entry.getValue()))
            .toList();
    page.table(
        List.of(
            "Class, hardest first",
            "Right among the " + assessed.origin().rows(),
            "Most often taken for"),
        lines);
  }

  private static List<String> confused(List<String> classes, int own, double[] shares) {
    double[] others = shares.clone();
    others[own] = 0;
    int rival = Vectors.argMax(others);
    return List.of(
        classes.get(own),
        Text.percent(shares[own]),
        others[rival] > 0 ? classes.get(rival) + " (" + Text.percent(others[rival]) + ")" : "");
  }
}

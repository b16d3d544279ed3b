package representer.report;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.analysis.Gradients;
import representer.analysis.Inspection;
import representer.fit.Outcome;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.model.internal.Term;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.space.Units;
import representer.table.Input;

/** The page of one model, for {@code fit} and {@code inspect}. */
public final class ModelPage {
  private static final int MOST_EFFECTS = 4;
  private static final int MOST_TERMS = 20;

  private ModelPage() {}

  /**
   * Composes the page. Without rows it has no residuals, and charts span a guessed range.
   *
   * @param facts the names and values of the summary, as the command prints them
   */
  public static Page of(
      Fitted fitted, Inspection inspection, @Nullable PlotSample rows, List<List<String>> facts) {
    String labels = Text.shorten(String.join(", ", fitted.columns().labels()), 80);
    return addTo(
        new Page(labels + ", by fit " + fitted.summary().method()),
        fitted,
        inspection,
        rows,
        facts);
  }

  /** Likewise, at the end of a page that is under way. */
  public static Page addTo(
      Page page,
      Fitted fitted,
      Inspection inspection,
      @Nullable PlotSample rows,
      List<List<String>> facts) {
    Summary summary = fitted.summary();
    View view = View.of(fitted, rows);
    summary.warnings().forEach(warning -> page.warning("Warning: " + warning + "."));
    page.table(List.of(), facts).sentence(problem(fitted, inspection));

    if (view.width() > 0 && !fitted.function().isConstant()) {
      function(page.heading("The function"), view, inspection);
    }
    if (isPenalised(summary)) {
      section(
          page,
          "Choosing lambda",
          SearchCharts.validation(summary),
          "This fit kept no path of lambdas.");
      section(
          page,
          "Convergence",
          SearchCharts.convergence(fitted),
          "This fit kept no history of steps. It ended at " + objective(summary) + ".");
    }
    if (rows != null && rows.size() > 0) {
      page.heading("Errors")
          .sentence(
              String.format(
                  Locale.ROOT,
                  "These are %,d distinct rows of the table's %,d. If the model was fitted to them, it errs less here than it will on new rows.",
                  rows.size(),
                  rows.tableRows()));
      ErrorCharts.add(page, view, rows);
    }
    section(
        page,
        "Spectra",
        SpectrumCharts.of(inspection),
        "There are too few directions and atoms for a spectrum.");
    terms(page, fitted, inspection.terms());
    return page;
  }

  private static boolean isPenalised(Summary summary) {
    return summary.find(SummaryKey.OBJECTIVE_IS).isEmpty();
  }

  private static String problem(Fitted fitted, Inspection inspection) {
    String space =
        "The fit is over %s, with %s."
            .formatted(
                inspection.space().name(),
                isPenalised(fitted.summary())
                    ? "the norm " + inspection.space().norm()
                    : "no penalty");
    return fitted.calibration() == null
        ? space
        : Arrays.stream(fitted.radii(0.9))
            .limit(Curves.MOST_LABELS)
            .mapToObj(radius -> "+/- " + Text.number(radius))
            .collect(Collectors.joining(", ", space + " Its 90% interval is ", "."));
  }

  private static String objective(Summary summary) {
    return "an objective of "
        + Text.number(summary.objective())
        + (summary.gapKind().equals(Outcome.NONE)
            ? ""
            : ", with a gap of %s (%s)"
                .formatted(Text.number(summary.gap(), 2), summary.gapKind()));
  }

  private static void function(Page page, View view, Inspection inspection) {
    if (view.rows() == null) {
      page.sentence(
          "Without labelled rows, the charts span two units about the centre of each scaled feature: two deviations, unless the fit had --standardize false.");
    }
    if (view.outputs()
        > (view.hasClasses() ? Curves.MOST_CLASSES : view.width() > 1 ? 1 : Curves.MOST_LABELS)) {
      page.sentence(
          "The charts show only the first of the model's %s outputs.".formatted(view.outputs()));
    }
    Marks marks = Marks.of(view.fitted().function(), view.width());
    if (view.columns().size() == 1) {
      Column only = view.columns().get(0);
      (only.hasLevels() ? List.of(Effects.of(view, only)) : Curves.whole(view, marks))
          .forEach(page::chart);
      return;
    }
    Gradients gradients = inspection.gradients() == null ? atPoints(view) : inspection.gradients();
    Importance importance = Importance.of(view, gradients);
    int[] numeric =
        (view.width() == 2 ? view.columns() : importance.columns())
            .stream()
                .filter(column -> !column.hasLevels())
                .mapToInt(column -> column.features()[0])
                .toArray();
    if (numeric.length > 1) {
      Surface surface = new Surface(view, numeric[0], numeric[1]);
      page.chart(surface.levels());
      surface.atoms(marks).ifPresent(page::chart);
    }
    importance.columns().stream()
        .limit(MOST_EFFECTS)
        .forEach(column -> page.chart(Effects.of(view, column)));
    if (inspection.gradients() != null && gradients.indexRank() > 0) {
      page.chart(importance.chart());
    }
    // A level's position is no place along a direction.
    if (view.rows() != null
        && !gradients.directions().isEmpty()
        && view.fitted().columns().inputs().stream().noneMatch(Input::isCoded)) {
      page.chart(Curves.along(view, gradients.directions().get(0)));
    }
  }

  private static Gradients atPoints(View view) {
    double[] ones = DoubleStream.generate(() -> 1).limit(view.size()).toArray();
    Block block = new Block(view.points(), new double[view.size()], ones, new int[view.size()]);
    return Objects.requireNonNull(
        Inspection.ofScaled(view.fitted(), new LocalRows(List.of(block))).gradients());
  }

  private static void section(Page page, String heading, List<Chart> charts, String otherwise) {
    page.heading(heading);
    charts.forEach(page::chart);
    if (charts.isEmpty()) {
      page.sentence(otherwise);
    }
  }

  private static void terms(Page page, Fitted fitted, List<Term> terms) {
    if (terms.isEmpty()) {
      return;
    }
    List<String> outputs = fitted.outputNames().stream().limit(Curves.MOST_LABELS).toList();
    page.heading("Terms")
        .sentence(
            String.format(
                Locale.ROOT,
                "The first %s, in your columns and units, with their coefficients%s.",
                Math.min(MOST_TERMS, terms.size()),
                fitted.columns().isClassification() ? " in the classes' scores" : ""))
        .table(
            Stream.concat(outputs.stream(), Stream.of("term")).toList(),
            terms.stream()
                .limit(MOST_TERMS)
                .map(
                    term ->
                        Stream.concat(
                                term.coefficients().stream().limit(outputs.size()).map(Units::text),
                                Stream.of(Text.shorten(term.atom(), 400)))
                            .toList())
                .toList());
  }
}

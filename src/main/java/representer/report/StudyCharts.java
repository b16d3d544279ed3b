package representer.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import representer.study.cell.Measure;
import representer.study.rate.Curve;
import representer.study.rate.Findings;
import representer.study.rate.Outline;
import representer.study.rate.Slope;

/** A study's charts: one for each target and measure, with a curve for each estimator. */
public final class StudyCharts {
  private static final int LONGEST_NAME = 80;

  /** A chart, what it shows, and its file's name. */
  public record Figure(String file, String target, Measure measure, Chart chart) {}

  private StudyCharts() {}

  public static List<Figure> of(Findings findings) {
    Map<List<Object>, List<Curve>> groups =
        findings.curves().stream()
            .collect(
                Collectors.groupingBy(
                    curve -> List.<Object>of(curve.target(), curve.measure()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    Set<String> files = new HashSet<>();
    List<Figure> figures = new ArrayList<>();
    for (List<Curve> curves : groups.values()) {
      Curve first = curves.get(0);
      String plain =
          (first.measure().word() + "-" + first.target())
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^a-z0-9]+", "-");
      String stem = plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
      String file = stem + ".svg";
      for (int copy = 2; !files.add(file); copy++) {
        file = stem + "-" + copy + ".svg";
      }
      figures.add(new Figure(file, first.target(), first.measure(), chart(findings, curves)));
    }
    return figures;
  }

  private static Chart chart(Findings findings, List<Curve> curves) {
    Outline outline = findings.outline();
    List<String> estimators =
        outline.series().stream().map(Outline.Series::estimator).distinct().toList();
    List<ChartSeries> series = new ArrayList<>();
    List<ChartSeries> guides = new ArrayList<>();
    for (Curve curve : curves) {
      int pen = estimators.indexOf(curve.estimator());
      Optional<Slope> slope =
          findings.slopes().stream().filter(one -> one.curve().equals(curve)).findFirst();
      series.add(
          means(curve, curve.estimator() + slope.map(StudyCharts::note).orElse("")).withPen(pen));
      List<Curve.Mean> flagged = curve.means().stream().filter(mean -> mean.flagged() > 0).toList();
      series.add(at(flagged, "", ChartSeries.Kind.HOLLOW).withPen(pen));
      Double theory = curve.theory();
      if (slope.isPresent() && theory != null) {
        guides.add(guide(slope.get(), theory).withPen(pen));
      }
    }
    series.addAll(guides);
    Measure measure = curves.get(0).measure();
    String target = curves.get(0).target();
    String across =
        outline
            .measuredAxis()
            .map(Measure::label)
            .orElse(outline.against().equals(Outline.ROWS) ? "rows, n" : outline.against());
    String reading =
        (target.equals(Outline.WORST_CASE)
                ? "Each point is the greatest mean among the family's targets"
                : "Each point is a mean over replicates")
            + ", with its 95% bootstrap interval."
            + (curves.stream().flatMap(c -> c.means().stream()).anyMatch(mean -> mean.flagged() > 0)
                ? " A hollow one has a flagged replicate, such as a fit that did not converge."
                : "")
            + (guides.isEmpty()
                ? ""
                : " A dashed line with theory's slope ends on each curve's last point.");
    return new Chart(
        "%s: %s against %s".formatted(target, measure.word(), outline.against()),
        reading,
        outline.isLogarithmic() ? Axis.log(across) : Axis.linear(across),
        measure.isLogarithmic() ? Axis.log(measure.label()) : Axis.linear(measure.label()),
        series);
  }

  private static String note(Slope slope) {
    Double theory = slope.curve().theory();
    return String.format(Locale.ROOT, ": slope %.2f", slope.exponent().value())
        + (theory == null ? "" : String.format(Locale.ROOT, ", theory %.2f", theory));
  }

  private static ChartSeries means(Curve curve, String name) {
    List<Curve.Mean> means = curve.means();
    return at(means, name, ChartSeries.Kind.MARKED)
        .withBars(each(means, mean -> mean.y().low()), each(means, mean -> mean.y().high()));
  }

  private static ChartSeries at(List<Curve.Mean> means, String name, ChartSeries.Kind kind) {
    return ChartSeries.of(
        name, kind, each(means, mean -> mean.x().value()), each(means, mean -> mean.y().value()));
  }

  /** Theory is asymptotic, so its line goes through the end of the sweep. */
  private static ChartSeries guide(Slope slope, double theory) {
    double end = slope.means().get(slope.means().size() - 1).y().value();
    return ChartSeries.guide(
        "",
        new double[] {slope.from(), slope.to()},
        new double[] {end * Math.pow(slope.from() / slope.to(), theory), end});
  }

  private static double[] each(List<Curve.Mean> means, ToDoubleFunction<Curve.Mean> value) {
    return means.stream().mapToDouble(value).toArray();
  }
}

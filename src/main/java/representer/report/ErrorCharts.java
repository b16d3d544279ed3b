package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/** How the model errs on the rows drawn. */
final class ErrorCharts {
  private static final int BINS = 10;
  private static final int MOST_TABULATED = 12;

  private ErrorCharts() {}

  static void add(Page page, View view, PlotSample rows) {
    double[] f = view.values(rows.x(), rows.size());
    if (!view.hasClasses()) {
      for (int c = 0; c < Math.min(Curves.MOST_LABELS, view.outputs()); c++) {
        residuals(page, view.valueName(c), View.column(f, c, view.outputs()), view.observed(c));
      }
    } else if (view.outputs() == 1) {
      page.chart(
          calibration(
              view.valueName(0),
              "share of rows in that class",
              f,
              view.observed(0),
              rows.weights()));
      page.chart(roc(view.fitted().outputNames().get(0), f, view.observed(0), rows.weights()));
      confusion(page, view, rows, Arrays.stream(f).mapToInt(p -> p > 0.5 ? 1 : 0).toArray());
    } else {
      int[] chosen =
          IntStream.range(0, rows.size())
              .map(i -> Vectors.argMax(Vectors.row(f, i, view.outputs())))
              .toArray();
      double[] sureness =
          IntStream.range(0, rows.size())
              .mapToDouble(i -> f[i * view.outputs() + chosen[i]])
              .toArray();
      double[] right =
          IntStream.range(0, rows.size())
              .mapToDouble(i -> chosen[i] == rows.y()[i] ? 1 : 0)
              .toArray();
      page.chart(
          calibration(
              "probability of the class chosen",
              "share of rows that are right",
              sureness,
              right,
              rows.weights()));
      confusion(page, view, rows, chosen);
    }
  }

  private static void residuals(Page page, String label, double[] predicted, double[] observed) {
    double[] residuals = Vectors.plus(observed, -1, predicted);
    page.chart(
        new Chart(
            "Residuals of " + label,
            "Each point is a row's label less its prediction. An even band about the dashed line is good; a bend is structure that the fit missed, and a funnel is noise that varies.",
            Axis.linear("predicted " + label),
            Axis.linear("residual"),
            List.of(
                ChartSeries.cloud("", predicted, residuals),
                ChartSeries.guide("", View.across(predicted, 2), new double[2])
                    .withPen(Plotter.SOLID))));
    double[] sizes = Arrays.stream(residuals).map(Math::abs).sorted().toArray();
    page.chart(
        new Chart(
            "Sizes of the residuals of " + label,
            "The share of the rows drawn whose residual is at least this large. A long, flat tail means outliers, which --loss huber resists.",
            Axis.linear("absolute residual"),
            Axis.log("share of rows"),
            List.of(
                ChartSeries.line(
                    "",
                    sizes,
                    IntStream.range(0, sizes.length)
                        .mapToDouble(i -> 1 - (double) i / sizes.length)
                        .toArray()))));
  }

  /** The bars are Wilson's 95% intervals, at each bin's effective number of rows. */
  static Chart calibration(
      String claim, String outcome, double[] p, double[] hits, double[] weights) {
    List<double[]> bins = new ArrayList<>();
    IntStream.range(0, p.length)
        .boxed()
        .collect(
            Collectors.groupingBy(
                i -> Math.min(BINS - 1, (int) (BINS * p[i])), TreeMap::new, Collectors.toList()))
        .forEach(
            (bin, members) -> {
              double total = members.stream().mapToDouble(i -> weights[i]).sum();
              double share = members.stream().mapToDouble(i -> weights[i] * hits[i]).sum() / total;
              double k =
                  1.96
                      * 1.96
                      * members.stream().mapToDouble(i -> Math.pow(weights[i] / total, 2)).sum();
              double centre = (share + k / 2) / (1 + k);
              double reach = Math.sqrt(k * Math.max(0, share * (1 - share)) + k * k / 4) / (1 + k);
              bins.add(
                  new double[] {
                    members.stream().mapToDouble(i -> weights[i] * p[i]).sum() / total,
                    share,
                    centre - reach,
                    centre + reach
                  });
            });
    IntFunction<double[]> part = k -> bins.stream().mapToDouble(bin -> bin[k]).toArray();
    return new Chart(
        "Calibration",
        "Rows are grouped by the probability that the model gave. On the dashed line those probabilities come true as often as they say. Bars are 95% intervals.",
        Axis.linear(claim),
        Axis.linear(outcome),
        List.of(
            ChartSeries.marked("", part.apply(0), part.apply(1))
                .withBars(part.apply(2), part.apply(3)),
            diagonal()));
  }

  static Chart roc(String positive, double[] p, double[] hits, double[] weights) {
    // For each distinct probability, falling: the weight of other rows, and of the class's.
    Map<Double, double[]> steps = new TreeMap<>(Comparator.reverseOrder());
    for (int i = 0; i < p.length; i++) {
      steps.computeIfAbsent(p[i], key -> new double[2])[(int) hits[i]] += weights[i];
    }
    double[][] shares = new double[2][];
    for (int c : new int[] {0, 1}) {
      double[] sums =
          DoubleStream.concat(
                  DoubleStream.of(0), steps.values().stream().mapToDouble(step -> step[c]))
              .toArray();
      Arrays.parallelPrefix(sums, Double::sum);
      shares[c] = Vectors.times(1 / sums[sums.length - 1], sums);
    }
    return new Chart(
        "The ROC curve",
        "As the threshold on the probability falls, more of the class is found, at the price of false alarms. The top left corner is perfect, and the dashed line is chance.",
        Axis.linear("share of other rows flagged"),
        Axis.linear("share of " + positive + " found"),
        List.of(ChartSeries.line("", shares[0], shares[1]), diagonal()));
  }

  private static ChartSeries diagonal() {
    return ChartSeries.guide("", new double[] {0, 1}, new double[] {0, 1}).withPen(Plotter.SOLID);
  }

  /**
   * Lists the classes that are missed most, each with the class that it is most often taken for.
   */
  private static void confusion(Page page, View view, PlotSample rows, int[] chosen) {
    List<String> classes = view.fitted().columns().classes();
    Map<Integer, double[]> taken = new TreeMap<>();
    for (int i = 0; i < chosen.length; i++) {
      taken.computeIfAbsent((int) rows.y()[i], key -> new double[classes.size()])[chosen[i]] +=
          rows.weights()[i];
    }
    taken.replaceAll((c, weights) -> Vectors.times(100 / Arrays.stream(weights).sum(), weights));
    List<List<String>> lines = new ArrayList<>();
    taken.entrySet().stream()
        .sorted(Comparator.comparingDouble(entry -> entry.getValue()[entry.getKey()]))
        .limit(MOST_TABULATED)
        .forEach(
            entry -> {
              double[] others = entry.getValue().clone();
              others[entry.getKey()] = 0;
              int rival = Vectors.argMax(others);
              lines.add(
                  List.of(
                      classes.get(entry.getKey()),
                      Text.number(entry.getValue()[entry.getKey()], 3) + "%",
                      others[rival] > 0
                          ? "%s (%s%%)".formatted(classes.get(rival), Text.number(others[rival], 3))
                          : ""));
            });
    page.table(List.of("class, hardest first", "predicted rightly", "most often taken for"), lines);
  }
}

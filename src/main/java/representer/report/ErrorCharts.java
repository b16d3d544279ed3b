package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.report.Bins.Sums;

/** Charts of predictions against labels. Each says which rows it uses. */
record ErrorCharts(Assessment assessed, Outputs outputs) {
  private static final double ANY_WIDTH = Double.POSITIVE_INFINITY;

  static List<Chart> of(Assessment assessed) {
    return new ErrorCharts(assessed, assessed.outputs()).all();
  }

  private List<Chart> all() {
    if (outputs.areClasses()) {
      return List.of(calibration(), roc());
    }
    if (!outputs.levels().isEmpty()) {
      return List.of(scatter(outputs.leading()), coverage());
    }
    return IntStream.range(0, outputs.shown())
        .mapToObj(
            c ->
                outputs.areLogs()
                    ? List.of(means(c), gains(c))
                    : List.of(scatter(c), residuals(c), sizes(c)))
        .flatMap(List::stream)
        .toList();
  }

  private Chart scatter(int output) {
    double[] predicted = assessed.predicted(output);
    double[] observed = assessed.observed(output);
    boolean quantile = !outputs.levels().isEmpty();
    return new Chart(
        "Actual against predicted",
        "The dots are %s. On the dashed line actual and predicted are equal.".formatted(drawn()),
        Axis.linear("predicted " + (quantile ? outputs.legend(output) : outputs.label(output))),
        Axis.linear("actual " + outputs.label(output)),
        List.of(ChartSeries.cloud("", predicted, observed), diagonal(predicted)));
  }

  private Chart residuals(int output) {
    double[] predicted = assessed.predicted(output);
    return new Chart(
        "Residuals of " + outputs.label(output),
        "The same %s. An even band about the dashed line is good; a bend is structure that the fit missed, and a funnel is noise that varies."
            .formatted(assessed.origin().rows()),
        Axis.linear("predicted " + outputs.label(output)),
        Axis.linear("actual less predicted"),
        List.of(
            ChartSeries.cloud(
                "", predicted, Vectors.plus(assessed.observed(output), -1, predicted)),
            ChartSeries.level("", predicted, 0)));
  }

  private Chart sizes(int output) {
    double[] errors = Vectors.plus(assessed.observed(output), -1, assessed.predicted(output));
    double[] shares =
        IntStream.rangeClosed(0, 100).mapToDouble(percent -> percent / 100.0).toArray();
    double[] sizes =
        View.quantiles(
            Arrays.stream(errors).map(Math::abs).toArray(), assessed.sample().weights(), shares);
    return new Chart(
        "How far off it is",
        "Half of these %s are missed by at most %s, and nine in ten by at most %s."
            .formatted(
                assessed.origin().rows(), Text.number(sizes[50], 3), Text.number(sizes[90], 3)),
        Axis.linear("error in " + outputs.label(output)),
        Axis.percent("rows with at most this error").reaching(0),
        List.of(ChartSeries.line("", sizes, shares)));
  }

  /** Single counts are mostly 0, and single amounts are skewed, so rows are grouped. */
  private Chart means(int output) {
    List<Sums> groups = bins(output).groups(ANY_WIDTH);
    Sums total = bins(output).total();
    double[] said = each(groups, Sums::meanSaid);
    return new Chart(
        "Actual against predicted",
        "Each point is the mean of a group of %s, by their prediction, with its 95%% interval. On the dashed line the model is right on average. In all, the actual is %s of the predicted."
            .formatted(counted(), Text.percent(total.seen() / total.said())),
        Axis.linear("predicted " + outputs.name(output)),
        Axis.linear("actual " + outputs.name(output)),
        List.of(
            diagonal(said),
            ChartSeries.points("", said, each(groups, Sums::meanSeen))
                .withBars(each(groups, g -> Math.max(0, g.end(-1))), each(groups, g -> g.end(1)))));
  }

  private Chart gains(int output) {
    return new Chart(
        "How well it ranks",
        "It takes %s from the highest prediction down. The further above the dashed line of chance, the better it tells high from low."
            .formatted(counted()),
        Axis.percent("share of " + (outputs.haveOffset() ? "exposure" : "rows")),
        Axis.percent("share of actual " + outputs.label(output)),
        List.of(diagonal(0, 1), cumulative("", bins(output), Sums::exposure)));
  }

  private Chart coverage() {
    List<ChartSeries> series = new ArrayList<>();
    for (int c = 0; c < outputs.shown(); c++) {
      List<Sums> groups = bins(c).groups(ANY_WIDTH);
      double level = outputs.levels().get(c);
      String name = "%s: %s".formatted(outputs.legend(c), Text.percent(bins(c).total().meanSeen()));
      series.add(ChartSeries.level("", each(groups, Sums::meanSaid), level).withPen(c));
      series.add(shares(name, groups).withPen(c));
    }
    return new Chart(
        "Rows under each quantile",
        "Each point is a group of %s, by their prediction, with its 95%% interval. It should lie on the dashed line of its level. The legend has the share of all rows."
            .formatted(counted()),
        Axis.linear("predicted " + outputs.label(0)),
        Axis.percent("rows at or under the prediction").reaching(0, 1),
        series);
  }

  private Chart calibration() {
    boolean two = outputs.count() == 1;
    List<Sums> groups = bins(two ? 0 : outputs.shown()).groups(0.2);
    return new Chart(
        "Calibration",
        "Each point is a group of %s, by the probability that the model gave, with its 95%% interval. On the dashed line probabilities come true as often as they say."
            .formatted(counted()),
        Axis.percent(two ? outputs.name(0) : "probability of the class chosen")
            .reaching(two ? new double[0] : new double[] {0.5, 1}),
        Axis.percent(two ? "rows in that class" : "rows that are right"),
        List.of(diagonal(each(groups, Sums::meanSaid)), shares("", groups)));
  }

  private Chart roc() {
    List<ChartSeries> series = new ArrayList<>(List.of(diagonal(0, 1)));
    for (int c = 0; c < outputs.shown(); c++) {
      series.add(
          cumulative(outputs.legend(c), bins(c), sums -> sums.exposure() - sums.seen()).withPen(c));
    }
    return new Chart(
        "The ROC curve",
        "As the threshold on the probability falls, more of a class is found among %s, at the price of false alarms. The top left corner is perfect, and the dashed line is chance."
            .formatted(counted()),
        Axis.percent("other rows flagged"),
        Axis.percent(
            (outputs.count() > 1 ? "the class" : outputs.fitted().outputNames().get(0)) + " found"),
        series);
  }

  private static ChartSeries shares(String name, List<Sums> groups) {
    return ChartSeries.marked(name, each(groups, Sums::meanSaid), each(groups, Sums::meanSeen))
        .withBars(each(groups, g -> g.shareEnd(-1)), each(groups, g -> g.shareEnd(1)));
  }

  /** The share of all that was seen, against the share of some cost, from the top down. */
  static ChartSeries cumulative(String name, Bins bins, ToDoubleFunction<Sums> cost) {
    Sums total = bins.total();
    List<Sums> running = bins.fromTheTop();
    return ChartSeries.line(
        name,
        each(running, sums -> cost.applyAsDouble(sums) / cost.applyAsDouble(total)),
        each(running, sums -> sums.seen() / total.seen()));
  }

  private static ChartSeries diagonal(double... values) {
    double[] ends = {
      DoubleStream.of(values).min().orElseThrow(), DoubleStream.of(values).max().orElseThrow()
    };
    return ChartSeries.guide("", ends, ends);
  }

  private static double[] each(List<Sums> groups, ToDoubleFunction<Sums> value) {
    return groups.stream().mapToDouble(value).toArray();
  }

  private Bins bins(int claim) {
    return assessed.tally().bins.get(claim);
  }

  private String counted() {
    return "the " + Text.count(assessed.tally().rows) + " " + assessed.origin().rows();
  }

  private String drawn() {
    int size = assessed.sample().size();
    return size < assessed.tally().rows ? Text.count(size) + " of " + counted() : counted();
  }
}

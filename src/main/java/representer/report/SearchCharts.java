package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.model.internal.PathStep;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.model.internal.TraceStep;

/** How a fit chose lambda and reached its optimum, from the lists that its summary keeps. */
final class SearchCharts {
  private SearchCharts() {}

  private record Steps<S>(List<S> steps) {
    /** Returns one statistic of each step, with NaN where it was not measured. */
    double[] get(Function<S, @Nullable Number> key) {
      return steps.stream()
          .map(key)
          .mapToDouble(value -> value == null ? Double.NaN : value.doubleValue())
          .toArray();
    }

    /** Says whether there is enough of it for a line on a logarithmic axis. */
    boolean has(Function<S, @Nullable Number> key) {
      return Arrays.stream(get(key)).filter(value -> value > 0).count() > 1;
    }
  }

  static List<Chart> validation(Summary summary) {
    Steps<PathStep> path = new Steps<>(summary.list(SummaryKey.PATH));
    double[] lambdas = path.get(PathStep::lambda);
    List<Chart> charts = new ArrayList<>();
    if (path.has(PathStep::validationLoss) || path.has(PathStep::trainingLoss)) {
      List<ChartSeries> traces = new ArrayList<>();
      double[] loss =
          path.get(
              path.has(PathStep::validationLoss)
                  ? PathStep::validationLoss
                  : PathStep::trainingLoss);
      if (path.has(PathStep::validationLoss)) {
        double[] error = path.get(PathStep::standardError);
        ChartSeries validation = ChartSeries.marked("validation", lambdas, loss);
        traces.add(
            path.has(PathStep::standardError)
                ? validation.withBars(Vectors.plus(loss, -1, error), Vectors.plus(loss, 1, error))
                : validation);
      }
      if (path.has(PathStep::trainingLoss)) {
        traces.add(
            ChartSeries.line("training", lambdas, path.get(PathStep::trainingLoss)).withPen(1));
      }
      traces.add(kept(summary, loss));
      charts.add(
          new Chart(
              "The validation path",
              "The mean loss at each lambda tried. Left of the least validation loss the fit follows noise, and right of it the fit is too stiff; a choice at either end suggests looking further."
                  + (path.has(PathStep::standardError) ? " Bars are one standard error." : ""),
              Axis.suiting("lambda", lambdas),
              Axis.suiting("mean loss", loss, path.get(PathStep::trainingLoss)),
              traces));
    }
    if (path.has(PathStep::atoms)) {
      charts.add(
          new Chart(
              "Atoms along the path",
              "Atoms enter as lambda falls, from right to left.",
              Axis.suiting("lambda", lambdas),
              Axis.linear("atoms"),
              List.of(
                  ChartSeries.marked("", lambdas, path.get(PathStep::atoms)),
                  kept(summary, path.get(PathStep::atoms)))));
    }
    return charts;
  }

  private static ChartSeries kept(Summary summary, double[] heights) {
    double[] ends = View.across(Arrays.stream(heights).filter(Double::isFinite).toArray(), 2);
    return ChartSeries.guide(
        "lambda kept", new double[] {summary.lambda(), summary.lambda()}, ends);
  }

  static List<Chart> convergence(Fitted fitted) {
    Steps<TraceStep> trace = new Steps<>(fitted.summary().list(SummaryKey.TRACE));
    boolean epochs = trace.has(TraceStep::epoch);
    Axis clock = Axis.linear(epochs ? "epoch" : "seconds");
    double[] times = trace.get(epochs ? TraceStep::epoch : TraceStep::seconds);
    List<Chart> charts = new ArrayList<>();
    if (trace.has(TraceStep::objective)) {
      charts.add(
          new Chart(
              "The objective",
              "Loss plus penalty as the fit went on. A curve that is still falling at its end would gain from more time.",
              clock,
              Axis.suiting("objective", trace.get(TraceStep::objective)),
              List.of(ChartSeries.marked("", times, trace.get(TraceStep::objective)))));
    }
    if (fitted.summary().gapKind().equals(Outcome.NONE)) {
      return charts;
    }
    Steps<PathStep> path = new Steps<>(fitted.summary().list(SummaryKey.PATH));
    if (trace.has(TraceStep::gap)) {
      charts.add(gaps(fitted, clock, times, trace.get(TraceStep::gap)));
    } else if (path.has(PathStep::gap)) {
      charts.add(
          gaps(
              fitted,
              Axis.suiting("lambda", path.get(PathStep::lambda)),
              path.get(PathStep::lambda),
              path.get(PathStep::gap)));
    }
    return charts;
  }

  private static Chart gaps(Fitted fitted, Axis axis, double[] x, double[] gaps) {
    double tolerance =
        fitted
            .summary()
            .find(SummaryKey.TOLERANCE)
            .orElse(
                Double.parseDouble(fitted.settings().getOrDefault(FitOptions.TOL.name(), "NaN")));
    return new Chart(
        "The gap",
        "The share of the objective that could still be gained at the lambda being solved, which here is %s. Under the dashed line a solve has converged."
            .formatted(fitted.summary().gapKind()),
        axis,
        Axis.log("relative gap"),
        List.of(ChartSeries.marked("gap", x, gaps), ChartSeries.level("--tol", x, tolerance)));
  }
}

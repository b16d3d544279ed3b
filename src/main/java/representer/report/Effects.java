package representer.report;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import representer.analysis.Importance;
import representer.analysis.RawColumn;
import representer.linalg.Vectors;
import representer.table.Dates;

/** Charts of the columns' accumulated local effects, all on one scale. */
record Effects(View view, Importance importance) {
  private static final int INTERVALS = 40;
  private static final int MOST_LEVELS = 15;

  /** Curves leave out this share of the rows at each end, which would squeeze the rest. */
  private static final double TAIL = 0.005;

  /** A cycle is shown if its effect spans this share of the largest. */
  private static final double LEAST_CYCLE = 0.03;

  private static final List<Cycle> CYCLES =
      List.of(
          new Cycle(
              "weekday",
              Axis.categories(
                  Arrays.stream(DayOfWeek.values())
                      .map(day -> day.getDisplayName(TextStyle.FULL, Locale.ENGLISH))
                      .toList()),
              View.DAY,
              time -> time.getDayOfWeek().getValue() - 1),
          new Cycle("hour", Axis.linear("hour of the day"), View.DAY / 24, LocalDateTime::getHour));

  /** A date's phase in a cycle counts steps of so many years. */
  private record Cycle(String name, Axis axis, double step, ToIntFunction<LocalDateTime> phase) {}

  /**
   * One chart's effects, a row for each stop.
   *
   * @param axis of the stops, which are 0, 1, 2 for categories
   */
  record Effect(
      String subject,
      String note,
      Axis axis,
      double[] stops,
      double[][] values,
      List<ChartSeries> density) {}

  List<Chart> charts(List<RawColumn> columns) {
    List<Effect> all = new ArrayList<>();
    List<Effect> cycles = new ArrayList<>();
    for (RawColumn column : columns) {
      Effect whole = of(column);
      List<Effect> own = column.hasLevels() || !view.hasRows() ? List.of() : cycles(column, whole);
      all.add(whole);
      all.addAll(own);
      cycles.addAll(own);
    }
    double[] reach = reach(all);
    cycles.removeIf(cycle -> span(reach(List.of(cycle))) > LEAST_CYCLE * span(reach));
    all.removeAll(cycles);
    return all.stream().map(effect -> chart(effect, reach)).toList();
  }

  Effect of(RawColumn column) {
    return column.hasLevels() ? ofLevels(column) : ofNumbers(column);
  }

  private Effect ofLevels(RawColumn column) {
    List<RawColumn.Level> levels = column.levels(view.fitted(), MOST_LEVELS);
    int count = column.input().levels().size();
    return new Effect(
        column.name(),
        weight(column)
            + "In brackets is each level's share of the training rows."
            + (count > MOST_LEVELS
                ? " These are the %s commonest of %s.".formatted(MOST_LEVELS, Text.count(count))
                : ""),
        Axis.categories(
            levels.stream()
                .map(level -> Svg.fit(level.name(), 118) + " (" + Text.percent(level.share()) + ")")
                .toList()),
        counting(levels.size()),
        new LocalEffects(view, column).among(levels),
        List.of());
  }

  private Effect ofNumbers(RawColumn column) {
    double[] cells = view.cells(column, view.points());
    double[] quantiles =
        view.quantiles(column, View.across(new double[] {TAIL, 1 - TAIL}, INTERVALS + 1));
    double[] distinct = Arrays.stream(cells).filter(Double::isFinite).distinct().sorted().toArray();
    double[] wanted =
        distinct.length > 0 && (distinct.length <= INTERVALS || span(quantiles) == 0)
            ? distinct
            : quantiles;
    double period = View.period(column, wanted);
    double[] stops = View.snapped(wanted, period);
    LocalEffects local = new LocalEffects(view, column);
    double[][] effects =
        local.along(
            stops, cells, (i, k) -> view.code(column, View.near(stops[k], cells[i], period)));
    double low = stops[0];
    double high = stops[stops.length - 1];
    boolean skewed = low > 0 && high > 50 * low && quantiles[INTERVALS / 2] < high / 8;
    Axis axis = skewed ? Axis.log(View.axis(column).label()) : View.axis(column);
    return new Effect(
        column.name(),
        weight(column)
            + missing(local, cells, stops[stops.length / 2], effects[stops.length / 2])
            + (view.hasRows() ? "" : "The range is a guess."),
        axis,
        stops,
        effects,
        view.density(cells, axis, low, high));
  }

  /** Says what a missing cell does, from the effect at one value. */
  private String missing(LocalEffects local, double[] cells, double value, double[] effect) {
    RawColumn column = local.column();
    int[] points = IntStream.range(0, cells.length).filter(i -> Double.isNaN(cells[i])).toArray();
    if (points.length == 0) {
      return "";
    }
    LocalEffects.Move move =
        (i, k) -> k == 0 ? view.code(column, value) : column.get(view.points(), i * view.width());
    Outputs outputs = view.outputs();
    int output = outputs.leading();
    double change = shown(effect[output] + local.step(points, move, 0, 1)[output]);
    return "It is missing in %s of the rows, where its effect%s is %s."
        .formatted(
            Text.percent(
                Arrays.stream(Vectors.rows(view.weights(), points, 1)).sum()
                    / Arrays.stream(view.weights()).sum()),
            outputs.together() > 1 ? " on " + outputs.legend(output) : "",
            Text.number(change, 3));
  }

  /** Returns the cycles of a date that its trend leaves out. */
  private List<Effect> cycles(RawColumn column, Effect trend) {
    double period = View.period(column, trend.stops());
    if (period == 0) {
      return List.of();
    }
    double[][] values = trend.values();
    double[] slope =
        Vectors.times(
            1 / span(trend.stops()), Vectors.plus(values[values.length - 1], -1, values[0]));
    return CYCLES.stream()
        .filter(cycle -> cycle.step() < period)
        .map(cycle -> cycle(column, cycle, slope))
        .toList();
  }

  /** Only the days or hours that rows have are visited. The trend's slope is taken off. */
  private Effect cycle(RawColumn column, Cycle cycle, double[] slope) {
    Axis axis = cycle.axis();
    double[] cells = view.cells(column, view.points());
    double[] places =
        Arrays.stream(cells)
            .map(
                at ->
                    Double.isNaN(at)
                        ? at
                        : cycle.phase().applyAsInt(Dates.time(at, View.zone(column))))
            .toArray();
    double[] seen = Arrays.stream(places).filter(Double::isFinite).distinct().sorted().toArray();
    double[] stops = seen.length > 0 ? seen : new double[1];
    double[][] effects =
        new LocalEffects(view, column)
            .along(
                stops,
                places,
                (i, k) -> view.code(column, cells[i] + (stops[k] - places[i]) * cycle.step()));
    double middle = Arrays.stream(stops).average().orElseThrow();
    Arrays.setAll(
        effects, k -> Vectors.plus(effects[k], (middle - stops[k]) * cycle.step(), slope));
    return new Effect(
        "the %s of %s".formatted(cycle.name(), column.name()),
        "This adds to the effect of the date.",
        axis,
        stops,
        effects,
        axis.names().isEmpty()
            ? view.density(places, axis, stops[0], stops[stops.length - 1])
            : List.of());
  }

  private String weight(RawColumn column) {
    return importance.columns().isEmpty()
        ? ""
        : "Its importance is %s. ".formatted(Text.percent(importance.of(column.name())));
  }

  private Chart chart(Effect effect, double[] reach) {
    Outputs outputs = view.outputs();
    boolean levels = effect.axis().kind() == Axis.Kind.CATEGORIES;
    List<ChartSeries> series = new ArrayList<>(effect.density());
    series.add(
        levels
            ? ChartSeries.upright(shown(0), effect.axis().names().size())
            : ChartSeries.level("", effect.stops(), shown(0)));
    for (int c = 0; c < outputs.together(); c++) {
      int output = c;
      double[] values = Arrays.stream(effect.values()).mapToDouble(v -> shown(v[output])).toArray();
      ChartSeries.Kind kind = values.length > 12 ? ChartSeries.Kind.LINE : ChartSeries.Kind.MARKED;
      series.add(
          (levels
                  ? ChartSeries.points(outputs.legend(c), values, effect.stops())
                  : ChartSeries.of(outputs.legend(c), kind, effect.stops(), values))
              .withPen(c));
    }
    String odds = outputs.count() > 1 ? "odds" : "odds of " + view.fitted().outputNames().get(0);
    Axis axis =
        (outputs.multiply()
                ? Axis.log(outputs.areClasses() ? "factor on the " + odds : "relativity")
                : Axis.linear("change in " + outputs.name(0)))
            .reaching(shown(reach[0]), shown(reach[1]), outputs.multiply() ? 0.8 : 0);
    return new Chart(
        "The effect of " + effect.subject(),
        effect.note().strip(),
        levels ? axis : effect.axis(),
        levels ? effect.axis() : axis,
        series);
  }

  private double shown(double effect) {
    return view.outputs().multiply() ? Math.exp(effect) : effect;
  }

  /** Returns the least and the greatest effect drawn. */
  private double[] reach(List<Effect> effects) {
    DoubleSummaryStatistics all =
        effects.stream()
            .flatMap(effect -> Arrays.stream(effect.values()))
            .flatMapToDouble(values -> Arrays.stream(values).limit(view.outputs().together()))
            .summaryStatistics();
    return new double[] {all.getMin(), all.getMax()};
  }

  private static double span(double[] ascending) {
    return ascending[ascending.length - 1] - ascending[0];
  }

  private static double[] counting(int count) {
    return IntStream.range(0, count).asDoubleStream().toArray();
  }
}

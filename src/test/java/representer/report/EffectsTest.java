package representer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import representer.analysis.Formulas;
import representer.analysis.Inspection;
import representer.model.internal.Fitted;
import representer.rows.Toy;
import representer.table.CellRules;
import representer.table.Dates;
import representer.table.Input;

/** Accumulated local effects of known functions. */
class EffectsTest {
  private final SplittableRandom random = new SplittableRandom(0);

  private static Effects effects(double[][] x, List<Input> inputs, ToDoubleFunction<double[]> f) {
    Toy toy = Formulas.toy(x);
    Fitted fitted = Formulas.model(toy, inputs, f);
    Inspection inspection = Inspection.of(fitted, toy.table());
    return new Effects(View.of(fitted, inspection.points()), inspection.importance());
  }

  private static Effects.Effect of(Effects effects, int column) {
    return effects.of(effects.view().columns().get(column));
  }

  private static Input pending(String name, String kind, String... levels) {
    return Input.pending(name, kind, List.of(levels), null, CellRules.USUAL);
  }

  @Test
  void noRowIsMovedToWhereRowsCannotBe() {
    double[][] x = new double[2000][];
    Arrays.setAll(
        x,
        i -> {
          double u = random.nextDouble(10, 11);
          return new double[] {u, u + random.nextDouble(-0.02, 0.02)};
        });
    // The function is wild away from the diagonal, where partial dependence would look.
    Effects.Effect effect =
        of(effects(x, List.of(), p -> p[0] * p[1] + (Math.abs(p[0] - p[1]) > 0.2 ? 1e3 : 0)), 0);

    // The integral of E[x1 | x0] is x0^2 / 2.
    double mean = Arrays.stream(x).mapToDouble(p -> p[0] * p[0] / 2).average().orElseThrow();
    assertThat(View.column(flat(effect), 0, 1))
        .containsExactly(
            Arrays.stream(effect.stops()).map(u -> u * u / 2 - mean).toArray(), within(0.01));
    assertThat(Arrays.stream(effect.density().get(0).y()).sum()).isCloseTo(0.99, within(0.002));
  }

  @Test
  void aCategoryHasAnEffectForEachLevel() {
    double[] truth = {0, 0.25, 1};
    double[][] x = new double[400][4];
    for (int i = 0; i < x.length; i++) {
      int level = new int[] {0, 0, 1, 1, 1, 1, 1, 2}[i % 8];
      x[i][level] = 1;
      x[i][3] = level + random.nextDouble();
    }
    Input colour =
        pending("colour", Input.CATEGORY, "blue", "green", "red")
            .withFills(List.of(0.25, 0.625, 0.125), Input.Imputation.LEVELS);
    Effects effects = effects(x, List.of(colour), p -> truth[1] * p[1] + p[2] + 2 * p[3]);

    Effects.Effect effect = of(effects, 0);
    assertThat(effect.axis().names())
        .containsExactly("green (62.5%)", "blue (25.0%)", "red (12.5%)");
    double mean = 0.625 * truth[1] + 0.125;
    assertThat(flat(effect))
        .containsExactly(new double[] {truth[1] - mean, -mean, 1 - mean}, within(1e-9));

    View bare = View.of(effects.view().fitted(), null);
    List<double[]> codes =
        bare.columns().get(0).levels(bare.fitted(), 3).stream().map(level -> level.code()).toList();
    for (int i = 0; i < bare.size(); i++) {
      assertThat(codes).contains(bare.columns().get(0).get(bare.points(), i * bare.width()));
    }
  }

  @Test
  void missingCellsStayOffTheCurve() {
    double[][] x = new double[400][];
    Arrays.setAll(x, i -> i % 4 == 3 ? new double[] {1, 1} : new double[] {i % 4, 0});
    Input age = pending("age", Input.NUMBER).withFills(List.of(1.0), Input.Imputation.INDICATOR);

    Effects.Effect effect = of(effects(x, List.of(age), p -> 3 * p[0] + 7 * p[1]), 0);

    assertThat(effect.stops()).containsExactly(0, 1, 2);
    assertThat(flat(effect)).containsExactly(new double[] {-3, 0, 3}, within(1e-9));
    assertThat(effect.note()).contains("missing in 25.0% of the rows, where its effect is 7.");
  }

  @Test
  void aDatesTrendIsKeptApartFromItsHour() {
    LocalDateTime start = LocalDateTime.of(2020, 1, 1, 0, 0);
    double[][] x = new double[1500][];
    Arrays.setAll(
        x,
        i ->
            new double[] {
              Dates.years(start.plusHours(random.nextInt(24 * 700)).toInstant(ZoneOffset.UTC))
            });
    Effects effects =
        effects(
            x,
            List.of(pending("day", Input.DATE)),
            p -> p[0] + (Dates.time(p[0], ZoneOffset.UTC).getHour() == 8 ? 10 : 0));

    Effects.Effect trend = of(effects, 0);
    assertThat(IntStream.range(0, trend.stops().length))
        .allSatisfy(
            k ->
                assertThat(trend.values()[k][0] - trend.values()[0][0])
                    .isCloseTo(trend.stops()[k] - trend.stops()[0], within(1e-6)));
    List<Chart> charts = effects.charts(effects.view().columns());
    assertThat(charts)
        .extracting(Chart::title)
        .containsExactly("The effect of day", "The effect of the hour of day");
    double[] hours = charts.get(1).series().get(2).y();
    assertThat(hours[8] - hours[7]).isCloseTo(10, within(1e-6));
  }

  /** Stops fall on whole weeks, so some intervals lie between the firsts of two months. */
  @Test
  void monthlyDatesKeepTheirWholeTrend() {
    double[][] x = new double[240][];
    Arrays.setAll(
        x,
        i ->
            new double[] {
              Dates.years(
                  LocalDate.of(2021, 1, 1)
                      .plusMonths(i % 24)
                      .atStartOfDay()
                      .toInstant(ZoneOffset.UTC)),
              random.nextDouble()
            });
    Effects.Effect trend = of(effects(x, List.of(pending("day", Input.DATE)), p -> 3 * p[0]), 0);
    double[] values = flat(trend);
    int last = values.length - 1;
    assertThat(values[last] - values[0])
        .isCloseTo(3 * (trend.stops()[last] - trend.stops()[0]), within(1e-6));
  }

  private static double[] flat(Effects.Effect effect) {
    return Arrays.stream(effect.values()).flatMapToDouble(Arrays::stream).toArray();
  }
}

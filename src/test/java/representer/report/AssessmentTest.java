package representer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import representer.analysis.Inspection;
import representer.fit.Fits;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.table.Columns;
import representer.table.OffsetColumns;
import representer.table.Table;

/** The charts of errors, against sums over the rows. */
class AssessmentTest {
  private static List<Chart> charts(Fitted fitted, Toy toy) {
    return ErrorCharts.of(
        Assessment.ofTraining(fitted, toy.table(70, blocks -> new ShippedRows(blocks, 3))));
  }

  private static double area(ChartSeries curve) {
    return IntStream.range(1, curve.x().length)
        .mapToDouble(i -> (curve.x()[i] - curve.x()[i - 1]) * (curve.y()[i] + curve.y()[i - 1]) / 2)
        .sum();
  }

  @Test
  void theRocCurveCountsEveryRowByItsWeight() {
    Toy toy = Toy.classification(2000, 2, 2, 1).withWeights(i -> 1 + i % 3);
    Fitted fitted = Fits.fit("lasso", toy, "lambda=1e-2");
    double[] scores = Fits.predict(fitted, toy.x());
    double ordered = 0;
    double pairs = 0;
    for (int i = 0; i < toy.rows(); i++) {
      for (int j = 0; j < toy.rows(); j++) {
        double weight = toy.weights()[i] * toy.weights()[j] * toy.y()[i][0] * (1 - toy.y()[j][0]);
        ordered += scores[i] > scores[j] ? weight : 0;
        pairs += weight;
      }
    }

    assertThat(area(charts(fitted, toy).get(1).series().get(1)))
        .isCloseTo(ordered / pairs, within(2e-4));
  }

  @Test
  void countsAreJudgedAndExplainedAsRates() {
    // The rate is 1 where x is 0, and 3 where it is 1.
    double[] x = new double[200];
    double[] y = new double[200];
    double[] exposures = new double[200];
    Arrays.setAll(x, i -> i % 2);
    Arrays.setAll(exposures, i -> 1 + i % 5);
    Arrays.setAll(y, i -> exposures[i] * (1 + 2 * x[i]));
    Block block =
        new Block(x, y, DoubleStream.generate(() -> 1).limit(200).toArray(), new int[200])
            .withOffsets(Arrays.stream(exposures).map(Math::log).toArray());
    Columns columns =
        new Columns(List.of("x"), List.of("y"), List.of(), false)
            .with(new OffsetColumns("years", null));
    Table table = new Table(new LocalRows(List.of(block)), columns, 0, 0);
    Fitted fitted =
        Fits.fit(Methods.named("lasso").orElseThrow(), table, "loss=poisson lambda=1e-7 tol=1e-9");

    Assessment assessed = Assessment.ofTraining(fitted, table);
    ChartSeries means = ErrorCharts.of(assessed).get(0).series().get(1);
    assertThat(means.x()).containsExactly(new double[] {1, 3}, within(1e-3));
    assertThat(means.y()).containsExactly(new double[] {1, 3}, within(1e-12));
    // The constant rate is 2, and the mean exposure 3.
    assertThat(assessed.tally().constant.overall().get("deviance"))
        .isCloseTo(3 * (Math.log(0.5) + 3 * Math.log(1.5)), within(1e-9));
    Inspection inspection = Inspection.of(fitted, table);
    View view = View.of(fitted, inspection.points());
    Chart effect = new Effects(view, inspection.importance()).charts(view.columns()).get(0);
    assertThat(effect.series().get(2).y())
        .containsExactly(new double[] {1 / Math.sqrt(3), Math.sqrt(3)}, within(1e-3));
  }

  @Test
  void quantilesAreJudgedByTheRowsUnderThem() {
    Toy toy = Toy.regression(400, 2, 1).withY(i -> new double[] {1000 + i});
    Fitted fitted = Fits.fit("lasso", toy, "loss=quantile quantiles=0.1,0.9 lambda=1");
    Assessment assessed = Assessment.ofTraining(fitted, toy.table());

    assertThat(assessed.tally().bins)
        .extracting(bins -> (int) Math.round(50 * bins.total().meanSeen()))
        .containsExactly(5, 45);
    // Of labels that are uniform over a range r, it is r q (1 - q) / 2.
    assertThat(assessed.tally().constant.overall().get("pinball")).isCloseTo(18, within(0.01));
  }

  @Test
  void aPageDrawsNoMoreThanItsSample() {
    Toy toy = Toy.regression(3000, 2, 1);
    Chart scatter = charts(Fits.fit("lasso", toy, "lambda=1e-2"), toy).get(0);

    assertThat(scatter.reading()).contains("1,200 of the 3,000 training rows");
    assertThat(Arrays.stream(scatter.series().get(0).y()))
        .hasSize(1200)
        .isSubsetOf(Arrays.stream(toy.y()).map(y -> y[0]).toList());
  }

  @Test
  void aMapsBandIsTheRegionAboveItsLevel() {
    double[] grid = View.across(new double[] {0, 1}, 64);
    double[] radii = new double[64 * 64];
    Arrays.setAll(radii, i -> Math.hypot(grid[i % 64], grid[i / 64]));
    ChartSeries outline = Contours.above("", grid, grid, radii, 0.8);
    int last = outline.x().length - 1;

    assertThat(
            Math.abs(
                area(
                    ChartSeries.line(
                        "", Arrays.copyOf(outline.x(), last), Arrays.copyOf(outline.y(), last)))))
        .isCloseTo(1 - Math.PI * 0.64 / 4, within(1e-3));
  }
}

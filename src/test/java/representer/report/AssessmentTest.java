package representer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.rows.ShippedRows;
import representer.rows.Toy;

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

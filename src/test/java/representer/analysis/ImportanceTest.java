package representer.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import representer.fit.Fits;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.table.CellRules;
import representer.table.Input;

/** Permutation importance against closed forms. */
class ImportanceTest {
  private final SplittableRandom random = new SplittableRandom(0);

  private static Importance of(Toy toy, List<Input> inputs, ToDoubleFunction<double[]> f) {
    return Inspection.of(Formulas.model(toy, inputs, f), toy.table()).importance();
  }

  private double[][] uniform(int rows, int width, double reach) {
    double[][] x = new double[rows][];
    Arrays.setAll(x, i -> random.doubles(width, -reach, reach).toArray());
    return x;
  }

  @Test
  void ishigamisFunctionHasItsTotalEffects() {
    Importance importance =
        of(
            Formulas.toy(uniform(5000, 3, Math.PI)),
            List.of(),
            x -> Math.sin(x[0]) * (1 + 0.1 * Math.pow(x[2], 4)) + 7 * Math.pow(Math.sin(x[1]), 2));

    double together = 0.01 * Math.pow(Math.PI, 8) * 8 / 225;
    double[] totals = {
      Math.pow(1 + 0.1 * Math.pow(Math.PI, 4) / 5, 2) / 2 + together, 49 / 8.0, together
    };
    assertThat(importance.features())
        .containsExactly(Vectors.times(1 / Arrays.stream(totals).sum(), totals), within(0.02));
  }

  @Test
  void aSlopeAlongAllIndicatorsAtOnceIsNoImportance() {
    double[][] x = new double[12][4];
    for (int i = 0; i < x.length; i++) {
      x[i][i % 3] = 1;
      x[i][3] = i % 4;
    }
    Input colour =
        Input.pending("colour", Input.CATEGORY, List.of("b", "g", "r"), null, CellRules.USUAL)
            .withFills(List.of(0.25, 0.25, 0.5), Input.Imputation.LEVELS);
    // The red rows have half the weight, so the two effects have variances 1/4 and 5/4.
    Toy toy = Formulas.toy(x).withWeights(i -> i % 3 == 2 ? 2 : 1);

    Importance importance = of(toy, List.of(colour), p -> 50 * (p[0] + p[1]) + 51 * p[2] + p[3]);

    assertThat(importance.columns().get("colour")).isCloseTo(1 / 6.0, within(1e-9));
    assertThat(Arrays.stream(importance.features()).limit(3).sum())
        .isCloseTo(1 / 6.0, within(1e-9));
  }

  @Test
  void aWideTablesNumbersAreTakenToFirstOrder() {
    Importance importance =
        of(Formulas.toy(uniform(400, 201, 1)), List.of(), x -> x[7] + 3 * x[200]);
    assertThat(importance.of("x200")).isCloseTo(0.9, within(0.02));
    assertThat(importance.of("x7") + importance.of("x200")).isCloseTo(1, within(1e-9));
  }

  @Test
  void neitherTheLayoutNorLastBitsMatter() {
    Toy toy = Toy.classification(5000, 3, 3, 1);
    Fitted fitted = Fits.fit("lasso", toy, "lambda=1e-2");
    Toy nudged = toy.mapX(x -> Arrays.stream(x).map(Math::nextUp).toArray());
    assertThat(
            Inspection.of(fitted, nudged.table(70, blocks -> new ShippedRows(blocks, 3)))
                .importance()
                .features())
        .containsExactly(Inspection.of(fitted, toy.table()).importance().features(), within(1e-9));
  }
}

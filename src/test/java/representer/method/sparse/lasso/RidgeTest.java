package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.Fits;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.LocalRows;
import representer.rows.ShippedRows;
import representer.rows.SparseToys;
import representer.rows.Toy;
import representer.table.Table;

/** The lasso's method with no l1 term. */
class RidgeTest {

  /** The gradient is recomputed row by row, and vanishes only at the minimum. */
  @ParameterizedTest
  @CsvSource({"40, 0", "900, 0", "40, 3", "900, 2"})
  void theGradientVanishesOnSparseRows(int width, int classes) {
    Toy numbers = SparseToys.of(200, width, 0, 1).mapX(row -> Arrays.copyOfRange(row, 3, width));
    Toy toy =
        classes == 0
            ? numbers
            : Toy.of(
                numbers.x(),
                numbers
                    .withY(i -> new double[] {Math.floor(Math.abs(numbers.y()[i][0])) % classes})
                    .y(),
                classes);
    Fitted fitted =
        Fits.fit(
            new LassoMethod(),
            SparseToys.table(toy, 64, blocks -> new ShippedRows(blocks, 2)),
            "l1-ratio=0 lambda=0.05 standardize=false tol=1e-9");
    assertThat(fitted.summary().converged()).isTrue();
    LassoMethod method = new LassoMethod();
    Loss loss = method.prepare(toy.table(), Fits.settings(method, "")).loss();
    int outputs = loss.outputs();
    double[] gradient = Vectors.times(0.05, Lassos.coefficients(fitted));
    Arrays.fill(gradient, 0, outputs, 0);
    double[] f = Fits.predict(fitted, toy.x());
    double[] own = new double[outputs];
    for (int i = 0; i < toy.rows(); i++) {
      loss.evaluate(Vectors.row(f, i, outputs), toy.y()[i], 0, own);
      for (int at = 0; at < gradient.length; at++) {
        gradient[at] +=
            own[at % outputs] * (at < outputs ? 1 : toy.x()[i][at / outputs - 1]) / toy.rows();
      }
    }
    assertThat(gradient).containsExactly(new double[gradient.length], within(3e-5));
  }

  @Test
  void anEarlyGapBoundsTheTrueOne() {
    Toy toy = Toy.classification(150, 3, 2, 5);
    String options = "l1-ratio=0 dictionary=relu size=600 lambda=0.05 tol=";
    double least = Lassos.fit(toy, options + 1e-9).summary().objective();
    Summary rough = Lassos.fit(toy, options + 0.2).summary();
    assertThat(rough.converged()).isTrue();
    assertThat(least).isBetween(rough.objective() * (1 - rough.gap()), rough.objective());
  }

  @Test
  void theValidatedLambdaDoesNotDependOnTheLabelsUnits() {
    Toy toy = Toy.regression(120, 30, 1).withY(i -> new double[] {Math.sin(i)});
    Toy noisy = toy.withY(i -> new double[] {toy.x()[i][0] + toy.x()[i][1] + toy.y()[i][0]});
    Summary small = Lassos.fit(noisy, "l1-ratio=0").summary();
    Summary large =
        Lassos.fit(noisy.withY(i -> Vectors.times(1e6, noisy.y()[i])), "l1-ratio=0").summary();
    assertThat(small.converged()).isTrue();
    assertThat(small.atoms()).isEqualTo(30);
    assertThat(small.lambda())
        .isBetween(0.003, 0.3)
        .isCloseTo(large.lambda(), withinPercentage(0.01));
  }

  @Test
  void aWideRidgeKeepsOnlyItsChosenLambda() {
    Table table = SparseToys.table(SparseToys.of(60, 40_000, 0, 1), 64, LocalRows::new);
    Fitted fitted = Fits.fit(new LassoMethod(), table, "l1-ratio=0 path-length=3 folds=2");
    assertThat(fitted.summary().atoms()).isGreaterThan(10_000);
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(Lassos.path(fitted, "validationLoss")).hasSize(1);
  }

  @Test
  void aDictionaryThatMemoryCannotHoldIsRefused() {
    assertThatThrownBy(
            () -> Lassos.fit(Toy.regression(50, 2, 1), "l1-ratio=0 dictionary=relu size=100000000"))
        .hasMessageContaining("a ridge, which uses every atom, needs");
  }
}

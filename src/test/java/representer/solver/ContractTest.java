package representer.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.data.LocalRows;
import representer.data.LocalStore;
import representer.data.ShippedRows;
import representer.data.Table;
import representer.data.Toy;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.solver.kernel.KernelMethod;

/** What every method promises, whatever its solver. A new method adds its cases here. */
@ParameterizedClass
@MethodSource("cases")
class ContractTest {
  private static final double[][] FRESH = Toy.points(40, 3, 7);

  record Case(Method method, int classes, String options) {
    @Override
    public String toString() {
      return method.name() + " " + options + ", classes=" + classes;
    }
  }

  static List<Case> cases() {
    Method kernel = new KernelMethod();
    return List.of(
        new Case(kernel, 0, ""),
        new Case(kernel, 0, "folds=3 kernel=matern metric-rounds=1"),
        new Case(kernel, 0, "approximation=nystrom size=60 kernel=gaussian"),
        new Case(kernel, 0, "approximation=features size=81 kernel=laplace bandwidth=3"),
        new Case(kernel, 0, "loss=huber kernel=ntk size=50 lambda=1e-3"),
        new Case(kernel, 2, "kernel=laplace bandwidth=2"),
        new Case(kernel, 3, "approximation=features size=64 bandwidth=1.5 lambda=1e-3"));
  }

  @Parameter Case tested;

  private Toy toy() {
    return tested.classes() == 0
        ? Toy.regression(160, 3, 1)
        : Toy.classification(160, 3, tested.classes(), 1);
  }

  private Fitted fit(Table table) {
    Fitted fitted = Fits.fit(tested.method(), table, tested.options() + " tol=1e-11");
    assertThat(fitted.summary().converged()).as(fitted.summary().toJson()).isTrue();
    return fitted;
  }

  private static void assertSame(Fitted actual, double[][] points, Fitted expected) {
    assertThat(actual.summary().lambda()).isEqualTo(expected.summary().lambda());
    assertThat(actual.summary().objective())
        .isCloseTo(expected.summary().objective(), within(1e-6 * expected.summary().objective()));
    assertThat(Fits.predict(actual, points))
        .containsExactly(Fits.predict(expected, FRESH), within(2e-4));
  }

  @Test
  void theSameLayoutGivesTheSameBits() {
    assertThat(Fits.predict(fit(toy().table()), FRESH))
        .isEqualTo(Fits.predict(fit(toy().table()), FRESH));
  }

  @Test
  void orderBlocksAndPartitionsDoNotMatter() {
    Toy toy = toy();
    Toy sorted =
        toy.pick(
            IntStream.range(0, toy.rows())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> toy.y()[i][0]))
                .mapToInt(i -> i));
    assertSame(
        fit(sorted.table(7, blocks -> new ShippedRows(blocks, 3))),
        FRESH,
        fit(toy.table(1000, LocalRows::new)));
  }

  @Test
  void weightKIsKCopiesAndWeightZeroIsNoRow() {
    Toy copies =
        toy().pick(IntStream.range(0, 160).flatMap(i -> IntStream.range(0, i % 4).map(copy -> i)));
    assertSame(fit(toy().withWeights(i -> i % 4).table()), FRESH, fit(copies.table()));
  }

  @Test
  void constantColumnsAreLeftOut() {
    Toy wider = toy().mapX(ContractTest::withConstants);
    Fitted fitted = fit(wider.table());
    assertThat(fitted.summary().constantFeatures()).containsExactly("x0", "x1");
    assertSame(
        fitted,
        Arrays.stream(FRESH).map(ContractTest::withConstants).toArray(double[][]::new),
        fit(toy().table()));
  }

  private static double[] withConstants(double[] row) {
    return DoubleStream.concat(DoubleStream.of(7, row[0] > 0 ? 0.1 + 0.2 : 0.3), Arrays.stream(row))
        .toArray();
  }

  @Test
  void aConstantLabelGivesAnIntercept() {
    Toy constant =
        Toy.of(
            toy().x(),
            toy().withY(i -> new double[] {tested.classes() == 0 ? 0.1 : 0}).y(),
            Math.min(1, tested.classes()));
    Fitted fitted = fit(constant.table());
    assertThat(fitted.summary().atoms()).isZero();
    assertThat(fitted.summary().gap()).isZero();
    assertThat(Fits.predict(fitted, FRESH)).containsOnly(constant.y()[0][0]);
  }

  @Test
  void aSavedModelScoresTheSameOneRowAtATime(@TempDir Path folder) throws IOException {
    Fitted fitted = fit(toy().table());
    ModelFolder.save(fitted, new LocalStore(folder), false);
    Fitted loaded = ModelFolder.load(new LocalStore(folder));
    assertThat(loaded.summary()).isEqualTo(fitted.summary());
    assertThat(loaded.settings()).isEqualTo(fitted.settings());
    assertThat(Fits.predict(loaded, FRESH)).isEqualTo(Fits.predict(fitted, FRESH));
    assertThat(Arrays.stream(FRESH).map(loaded::outputs).flatMapToDouble(Arrays::stream).toArray())
        .containsExactly(Fits.predict(fitted, FRESH), within(1e-8));
  }

  @Test
  void gradientsMatchFiniteDifferences() {
    var function = fit(toy().table()).function();
    double[] x = FRESH[0];
    double[] jacobian = function.jacobian(x);
    for (int k = 0; k < x.length; k++) {
      double[] up = x.clone();
      double[] down = x.clone();
      up[k] += 1e-5;
      down[k] -= 1e-5;
      for (int c = 0; c < function.outputs(); c++) {
        assertThat(jacobian[c * x.length + k])
            .isCloseTo((function.at(up)[c] - function.at(down)[c]) / 2e-5, within(1e-5));
      }
    }
  }
}

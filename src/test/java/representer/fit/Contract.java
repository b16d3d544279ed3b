package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.rows.LocalRows;
import representer.rows.ShippedRows;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.store.LocalStore;
import representer.table.Table;

/** What every method promises, whatever its solver. Each gives its cases in a subclass. */
public abstract class Contract {

  /** The tolerance is 1e-11 unless the options give another. */
  public record Case(Method method, int width, int classes, String options) {
    @Override
    public String toString() {
      return method.name() + " " + options + ", classes=" + classes;
    }
  }

  @Parameter Case tested;

  final double[][] fresh() {
    return Toy.points(40, tested.width(), 7);
  }

  private boolean countsEvents() {
    return tested.options().contains("poisson");
  }

  final Toy toy() {
    if (countsEvents()) {
      return Toy.regression(160, tested.width(), 1).asCounts();
    }
    return tested.classes() == 0
        ? Toy.regression(160, tested.width(), 1)
        : Toy.classification(160, tested.width(), tested.classes(), 1);
  }

  Fitted fit(Table table) {
    Fitted fitted = Fits.fit(tested.method(), table, "tol=1e-11 " + tested.options());
    assertThat(fitted.summary().converged()).as(fitted.summary().toJson()).isTrue();
    return fitted;
  }

  /** Compares a fit, at its version of the fresh points, with the fit to another table. */
  void assertSame(Fitted actual, double[][] points, Table other) {
    Fitted expected = fit(other);
    assertThat(actual.summary().lambda()).isEqualTo(expected.summary().lambda());
    assertThat(actual.summary().objective())
        .isCloseTo(expected.summary().objective(), within(1e-6 * expected.summary().objective()));
    assertThat(Fits.predict(actual, points))
        .containsExactly(Fits.predict(expected, fresh()), within(2e-4));
  }

  @Test
  void theSameLayoutGivesTheSameBits() {
    assertThat(Fits.predict(fit(toy().table()), fresh()))
        .isEqualTo(Fits.predict(fit(toy().table()), fresh()));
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
        fresh(),
        toy.table(1000, LocalRows::new));
  }

  @Test
  void weightKIsKCopiesAndWeightZeroIsNoRow() {
    Toy copies =
        toy().pick(IntStream.range(0, 160).flatMap(i -> IntStream.range(0, i % 4).map(copy -> i)));
    assertSame(fit(toy().withWeights(i -> i % 4).table()), fresh(), copies.table());
  }

  @Test
  void constantColumnsAreLeftOut() {
    Toy wider = toy().mapX(Contract::withConstants);
    Fitted fitted = fit(wider.table());
    assertThat(fitted.summary().constantFeatures()).containsExactly("x0", "x1");
    assertSame(
        fitted,
        Arrays.stream(fresh()).map(Contract::withConstants).toArray(double[][]::new),
        toy().table());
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
    assertThat(Fits.predict(fitted, fresh()))
        .containsOnly(countsEvents() ? Math.log(0.1) : constant.y()[0][0]);
  }

  @Test
  void aSavedModelScoresTheSameOneRowAtATime(@TempDir Path folder) throws IOException {
    Fitted fitted = fit(toy().table());
    ModelFolder.save(fitted, new LocalStore(folder), false);
    Fitted loaded = ModelFolder.load(new LocalStore(folder));
    assertThat(loaded.summary()).isEqualTo(fitted.summary());
    assertThat(loaded.settings()).isEqualTo(fitted.settings());
    assertThat(Fits.predict(loaded, fresh())).isEqualTo(Fits.predict(fitted, fresh()));
    assertThat(
            Arrays.stream(fresh()).map(loaded::outputs).flatMapToDouble(Arrays::stream).toArray())
        .containsExactly(Fits.predict(fitted, fresh()), within(1e-8));
  }

  @Test
  void gradientsMatchFiniteDifferences() {
    var function = fit(toy().table()).function();
    double[] x = fresh()[0];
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

  @Test
  @Tag("cluster")
  void separateExecutorsAgree() {
    assertSame(fit(toy().table(30, TestCluster::rows)), fresh(), toy().table());
  }
}

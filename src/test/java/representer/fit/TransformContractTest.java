package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import representer.BadInputException;
import representer.analysis.Inspection;
import representer.feature.Transform;
import representer.fit.Contract.Case;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.model.internal.FittedFunction;
import representer.model.internal.ModelFolder;
import representer.model.internal.OtherKinds;
import representer.model.internal.Summary;
import representer.model.internal.Term;
import representer.report.Assessment;
import representer.report.ModelPage;
import representer.report.Page;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.ShippedRows;
import representer.rows.SparseToys;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.space.Units;
import representer.store.LocalStore;
import representer.store.Npy;
import representer.store.Stored;
import representer.table.Table;

/** Every method takes a transform that the product knows nothing of. */
class TransformContractTest {

  /** In the user's units, z_j = sinh(x_j / top) + x_(j+1)^2 / 4, where top is the greatest x_0. */
  private record Bend(double top, double[] centres, double[] spreads) implements Transform {
    static final String KIND = "bend";

    static Bend restore(Stored stored) {
      return new Bend(
          Double.parseDouble(stored.field("top")),
          stored.array("centres").values(),
          stored.array("spreads").values());
    }

    @Override
    public Stored store() {
      return new Stored(
          KIND,
          Map.of("top", String.valueOf(top)),
          Map.of("centres", new Npy(centres, 1), "spreads", new Npy(spreads, 1)));
    }

    private double raw(double[] x, int row, int j) {
      return centres[j] + spreads[j] * x[row * centres.length + j];
    }

    @Override
    public double[] apply(double[] x, int rows) {
      int width = centres.length - 1;
      double[] z = new double[rows * width];
      Arrays.setAll(
          z, i -> bend(raw(x, i / width, i % width), raw(x, i / width, i % width + 1), top));
      return z;
    }

    @Override
    public double[] pullBack(double[] x, double[] gradient) {
      double[] pulled = new double[x.length];
      for (int j = 0; j < gradient.length; j++) {
        pulled[j] += gradient[j] * Math.cosh(raw(x, 0, j) / top) * spreads[j] / top;
        pulled[j + 1] += gradient[j] * raw(x, 0, j + 1) * spreads[j + 1] / 2;
      }
      return pulled;
    }

    @Override
    public Units outputs(Units inputs) {
      return inputs
          .select(new int[0])
          .followedBy(IntStream.range(0, centres.length - 1).mapToObj(j -> "z" + j).toList());
    }
  }

  /** Training a network magnifies the last bits, which scaling there and back changes. */
  private static double bend(double own, double next, double top) {
    return Math.rint((Math.sinh(own / top) + next * next / 4) * 0x1p36) / 0x1p36;
  }

  private record Bending() implements Transform.Learner {
    @Override
    public Transform fit(Rows rows, Units inputs) {
      double top = inputs.value(0, rows.run(new Greatest()));
      return new Bend(top, inputs.centres(), inputs.spreads());
    }

    @Override
    public boolean seesLabels() {
      return false;
    }
  }

  private record Greatest() implements Pass<Double> {
    @Override
    public Double sum(Iterator<Block> blocks) {
      double top = Double.NEGATIVE_INFINITY;
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          top = Math.max(top, block.x()[i * block.width()]);
        }
      }
      return top;
    }

    @Override
    public Double merge(Double left, Double right) {
      return Math.max(left, right);
    }
  }

  /** A case's width is that of the table, one more than the method sees. */
  static Stream<Case> cases() {
    return Stream.of(
        of("auto", 3, 0, "folds=2"),
        of("kernel", 4, 0, ""),
        of("kernel", 3, 3, "approximation=features size=32 bandwidth=1.5 lambda=1e-3"),
        of("lasso", 4, 0, "dictionary=linear,relu size=50 path-length=5 min-ratio=0.03"),
        of("additive", 3, 0, "lambda=0.01"),
        of("spline", 2, 0, "penalty=tv"),
        of("spline", 3, 0, "size=30"),
        of("wavelet", 2, 0, "wavelet=haar threshold=0.3 coarse-level=0"),
        of("measure", 2, 0, "lambda=0.003"),
        of("network", 3, 0, "hidden=8,8 lambda=1e-3 epochs=20"));
  }

  static Stream<Case> regressions() {
    return cases().filter(tested -> tested.classes() == 0);
  }

  private static Case of(String method, int width, int classes, String options) {
    return new Case(Transforming.of(method, new Bending()), width, classes, "tol=1e-9 " + options);
  }

  private static Toy toy(Case tested) {
    return tested.classes() == 0
        ? Toy.regression(160, tested.width(), 1)
        : Toy.classification(160, tested.width(), tested.classes(), 1);
  }

  private static double[][] fresh(Case tested) {
    return Toy.points(40, tested.width(), 7);
  }

  private static Fitted fit(Case tested, Table table) {
    return Fits.fit(tested.method(), table, tested.options());
  }

  /** Compares a fit with the plain method's on a table that was transformed beforehand. */
  private static void assertSameAsBeforehand(Case tested, Fitted actual) {
    double top = Arrays.stream(toy(tested).x()).mapToDouble(row -> row[0]).max().orElseThrow();
    UnaryOperator<double[]> bend =
        x -> IntStream.range(1, x.length).mapToDouble(j -> bend(x[j - 1], x[j], top)).toArray();
    Fitted expected = Fits.fit(tested.method().name(), toy(tested).mapX(bend), tested.options());
    Summary summary = expected.summary();

    assertThat(actual.summary().lambda())
        .isCloseTo(summary.lambda(), within(1e-9 * summary.lambda()));
    assertThat(actual.summary().objective())
        .isCloseTo(summary.objective(), within(1e-6 * summary.objective()));
    assertThat(actual.summary().gapKind()).isEqualTo(summary.gapKind());
    assertThat(Fits.predict(actual, fresh(tested)))
        .containsExactly(
            Fits.predict(expected, Arrays.stream(fresh(tested)).map(bend).toArray(double[][]::new)),
            within(2e-4));
    assertThat(Inspection.of(actual).space()).isEqualTo(Inspection.of(expected).space());
    assertThat(atoms(actual))
        .isEqualTo(
            atoms(expected).stream().map(atom -> atom.replaceAll("\\bx(\\d)", "z$1")).toList());
  }

  private static List<String> atoms(Fitted fitted) {
    return Inspection.of(fitted).top(4).terms().stream().map(Term::atom).toList();
  }

  @Test
  void everyMethodHasACase() {
    assertThat(Methods.ALL)
        .map(Method::name)
        .isSubsetOf(cases().map(tested -> tested.method().name()).toList());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesTheFitOfTheTransformedTable(Case tested) {
    assertSameAsBeforehand(tested, fit(tested, toy(tested).table()));
    assertThat(
            tested
                .method()
                .plan(toy(tested).table(), Fits.settings(tested.method(), tested.options()))
                .featureCount())
        .isEqualTo(tested.width() - 1);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void serializedPassesAgree(Case tested) {
    assertSameAsBeforehand(
        tested, fit(tested, toy(tested).table(7, blocks -> new ShippedRows(blocks, 3))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  @Tag("cluster")
  void separateExecutorsAgree(Case tested) {
    assertSameAsBeforehand(tested, fit(tested, toy(tested).table(30, TestCluster::rows)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void savesLoadsScoresAndInspects(Case tested, @TempDir Path folder) throws IOException {
    Fitted fitted = fit(tested, toy(tested).table());
    LocalStore store = new LocalStore(folder);
    ModelFolder.save(fitted, store, false);
    int files = store.list().size();
    ModelFolder.save(fitted, store, true);
    Fitted loaded = OtherKinds.load(store, Bend.KIND, Bend::restore);

    assertThat(store.list()).hasSize(files);
    assertThat(loaded.columns()).isEqualTo(toy(tested).table().columns());
    assertThat(loaded.summary()).isEqualTo(fitted.summary());
    assertThat(
            Arrays.stream(fresh(tested))
                .map(loaded::outputs)
                .flatMapToDouble(Arrays::stream)
                .toArray())
        .containsExactly(Fits.predict(fitted, fresh(tested)), within(1e-8));
    assertThatThrownBy(() -> ModelFolder.load(store))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no kind 'bend'");

    Inspection inspection =
        Inspection.of(loaded, toy(tested).table(7, blocks -> new ShippedRows(blocks, 3)));
    assertThat(inspection.importance().columns().keySet())
        .containsExactlyElementsOf(loaded.columns().features());
    assertThat(inspection.importance().columns().values()).allMatch(share -> share > 0);
    assertJacobians(loaded.function(), Toy.points(2, tested.width(), 5));

    Page page =
        ModelPage.of(
            loaded, inspection, Assessment.ofTraining(loaded, toy(tested).table()), List.of());
    assertThat(page.html()).contains("The mathematics", "<svg");
  }

  private static void assertJacobians(FittedFunction function, double[][] points) {
    int width = points[0].length;
    double[] jacobians =
        function.jacobians(
            Arrays.stream(points).flatMapToDouble(Arrays::stream).toArray(), points.length);
    for (int at = 0; at < jacobians.length; at++) {
      double[] up = points[at / width / function.outputs()].clone();
      double[] down = up.clone();
      up[at % width] += 1e-6;
      down[at % width] -= 1e-6;
      int c = at / width % function.outputs();
      assertThat(jacobians[at])
          .isCloseTo((function.at(up)[c] - function.at(down)[c]) / 2e-6, within(1e-4));
    }
  }

  @ParameterizedTest
  @MethodSource("regressions")
  void intervalsCover(Case tested) {
    Table table =
        Toy.regression(400, tested.width(), 2).table(50, blocks -> new ShippedRows(blocks, 3));
    Fitted fitted = Fits.fit(tested.method(), table, tested.options() + " tol=1e-4 calibrate=0.5");
    Toy test = Toy.regression(2000, tested.width(), 3);
    double[] predicted = Fits.predict(fitted, test.x());
    double radius = fitted.radii(0.8)[0];

    // Three deviations of the coverage that 200 rows give.
    assertThat(
            IntStream.range(0, 2000)
                    .filter(i -> Math.abs(predicted[i] - test.y()[i][0]) <= radius)
                    .count()
                / 2000.0)
        .isCloseTo(0.8, within(0.09));
  }

  @Test
  void transformsRunInOrderAndTakeSparseRows() {
    Method twice = Transforming.of("lasso", new Bending(), new Bending());
    Toy toy = Toy.regression(160, 4, 1);
    Fitted dense = Fits.fit(twice, toy.table(), "lambda=0.01 tol=1e-11");
    Fitted sparse =
        Fits.fit(twice, SparseToys.table(toy, 50, LocalRows::new), "lambda=0.01 tol=1e-11");
    double[] predicted = Fits.predict(dense, toy.x());
    double loss =
        Math.pow(Fits.rms(predicted, Arrays.stream(toy.y()).mapToDouble(y -> y[0]).toArray()), 2)
            / 2;

    assertThat(loss + 0.01 * dense.summary().norm())
        .isCloseTo(dense.summary().objective(), within(1e-9));
    assertThat(Fits.predict(sparse, toy.x())).containsExactly(predicted, within(1e-6));
  }

  @Test
  void aConstantLabelNeedsNoTransform() {
    Toy toy = Toy.regression(50, 3, 1).withY(i -> new double[] {2});
    Fitted fitted = Fits.fit(Transforming.of("kernel", new Bending()), toy.table(), "");

    assertThat(fitted.function().isConstant()).isTrue();
    assertThat(Fits.predict(fitted, toy.x())).containsOnly(2);
  }
}

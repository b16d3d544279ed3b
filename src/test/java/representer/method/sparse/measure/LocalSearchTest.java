package representer.method.sparse.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.linalg.Precision;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.rows.ShippedRows;
import representer.rows.Tasks;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.rows.sample.Folds;

/** Fits whose atoms come from a local search: its arithmetic, its reach and its endings. */
class LocalSearchTest {

  private static MeasureSetup setup(Toy toy) {
    MeasureMethod method = new MeasureMethod();
    return new MeasureSetup(
        MeasureSizes.of(method.prepare(toy.table(), Fits.settings(method, ""))));
  }

  private static List<double[]> atoms(MeasureSetup setup, int count) {
    SplittableRandom random = new SplittableRandom(1);
    return Arrays.stream(Toy.points(count, setup.space().width(), 2))
        .map(point -> setup.space().family().draw(random, point))
        .toList();
  }

  /** None of the sizes is a multiple of a panel or a tile. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 35})
  void floatPanelsGiveTheGradientOfDoubleTiles(int outputs) {
    SplittableRandom random = new SplittableRandom(3);
    MeasureSetup setup =
        setup(Toy.regression(301, 5, 1).withY(i -> random.doubles(outputs).toArray()));
    RowSet rowSet = setup.samples(Folds.NONE).all();
    AtomicMeasure none = setup.constant().plus(atoms(setup, 70));
    AtomicMeasure measure =
        none.with(
            random.doubles(70L * outputs, -0.1, 0.1).toArray(),
            random.doubles(6L * outputs, -1, 1).toArray());
    double[][] exact =
        rowSet
            .rows()
            .run(
                new MeasureGradientPass(
                    rowSet.tiled(), measure, Precision.DOUBLE, /* withWeights= */ true));
    double[][] fused = rowSet.gradient(measure);
    assertThat(setup.space().allowsFloat()).isTrue();
    for (int part = 0; part < exact.length; part++) {
      assertThat(fused[part]).containsExactly(exact[part], within(1e-4));
    }
  }

  @Tag("cluster")
  @Test
  void startsClimbToTheSamePeaksOnExecutors() {
    Toy toy = Toy.regression(300, 3, 1);
    MeasureSetup setup = setup(toy);
    RowSet rowSet = setup.samples(Folds.NONE).all();
    RowGradients gradients =
        new RowGradients(rowSet.tiled(), setup.constant(), rowSet.blocks(), /* projects= */ true);
    List<double[]> starts = atoms(setup, 100);
    Tasks executors = toy.table(100, TestCluster::rows).rows().tasks();
    LocalSearch.Peaks here =
        LocalSearch.climb(Tasks.local(), gradients, setup.geometry(), starts, 20);
    LocalSearch.Peaks there = LocalSearch.climb(executors, gradients, setup.geometry(), starts, 20);
    assertThat(there.starts()).isEqualTo(100);
    assertThat(there.best().get(0).score())
        .isCloseTo(here.best().get(0).score(), withinPercentage(0.1));
  }

  /**
   * A repeated column makes the plane's problem, whose optimum is proved, one of three features.
   */
  @Test
  void aDefaultSearchReachesTheOptimumThatIsProvedInThePlane() {
    Toy plane = Toy.regression(200, 2, 1);
    Toy space = plane.mapX(x -> new double[] {x[0], x[1] / Math.sqrt(2), x[1] / Math.sqrt(2)});
    String options = "standardize=false lambda=3e-4";
    double optimum = Measures.fit(plane, options).summary().objective();
    Summary searched = Measures.fit(space, options).summary();
    assertThat(searched.gapKind()).isEqualTo("estimated");
    assertThat(searched.converged()).isTrue();
    assertThat(searched.objective()).isBetween(0.9999 * optimum, 1.005 * optimum);
    assertThat(searched.objective() * (1 - searched.gap())).isLessThan(optimum);
    assertThat(searched.find(SummaryKey.SEARCH_STARTS).orElseThrow()).isGreaterThan(1500);
  }

  @Test
  void aFinalSearchOnExecutorsReturnsVariedAtoms() {
    Toy toy = Measures.planted(2000, 5, 1, x -> 0);
    MeasureMethod method = new MeasureMethod();
    Problem problem =
        method.prepare(
            toy.table(500, blocks -> new ShippedRows(blocks, 2)), Fits.settings(method, ""));
    MeasureSetup setup = new MeasureSetup(new MeasureSizes(problem, 500));
    RowSet all = setup.samples(Folds.NONE).all();
    assertThat(setup.oracle().search(all, setup.constant(), 8, 1, SearchDepth.FINAL).positions())
        .hasSizeGreaterThan(8);
  }

  @Test
  void aToleranceThatIsGivenMustBeMet() {
    Summary summary =
        Measures.fit(Toy.regression(150, 3, 1), "lambda=1e-3 tol=1e-3 max-iter=3").summary();
    assertThat(summary.find(SummaryKey.TOLERANCE)).hasValue(1e-3);
    assertThat(summary.converged()).isFalse();
  }

  @Test
  void growthIntoNoiseIsStoppedEarlyAndIsNoFailure() {
    Toy toy = Measures.planted(4200, 6, 1, x -> 3 * Math.abs(x[0]));
    Summary summary = Measures.fit(toy, "path-length=2 min-ratio=3e-4").summary();
    assertThat(summary.find(SummaryKey.STOPPED_EARLY)).hasValue(true);
    assertThat(summary.gap()).isGreaterThan(0.1);
    assertThat(summary.converged()).isTrue();
    assertThat(summary.atoms()).isLessThan(40);
  }

  @Test
  void rowsOnExecutorsTakeFewPasses() {
    Toy toy = Toy.regression(8000, 3, 1);
    String options = "lambda=1e-3 max-atoms=16";
    Summary shipped = Measures.fitDistributed(toy, 2000, options).summary();
    assertThat(shipped.passes()).isLessThanOrEqualTo(55);
    assertThat(shipped.objective())
        .isLessThan(1.02 * Measures.fit(toy, options).summary().objective());
  }
}

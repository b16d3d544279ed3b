package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.BlockBuilder;
import representer.rows.LocalRows;
import representer.rows.ShippedRows;
import representer.rows.SparseToys;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.table.Columns;
import representer.table.FeatureNames;
import representer.table.Table;

/** A sparse table has the lasso of its dense twin. */
class SparseLassoTest {
  @ParameterizedTest
  @CsvSource({
    "0, lambda=0.05",
    "0, lambda=0.05 l1-ratio=0.5",
    "0, lambda=0.5 l1-ratio=0",
    "0, lambda=0.02 standardize=false",
    "0, lambda=0.05 loss=huber",
    "2, lambda=0.02",
    "3, lambda=0.02"
  })
  void atAGivenLambda(int classes, String options) {
    Toy plain = SparseToys.of(240, 300, classes, 1).withWeights(i -> 0.5 * (i % 5));
    Toy toy = plain.withY(i -> classes > 2 && i % 7 == 0 ? new double[] {2} : plain.y()[i]);
    double[][] fresh = SparseToys.of(50, 300, classes, 2).x();
    Fitted dense = fit(toy.table(), options);
    assertThat(dense.summary().atoms()).isGreaterThan(3);
    for (Table table :
        new Table[] {
          SparseToys.table(toy, 64, LocalRows::new),
          SparseToys.table(toy, 17, blocks -> new ShippedRows(blocks, 3))
        }) {
      Fitted sparse = fit(table, options);
      assertThat(sparse.summary().converged()).isTrue();
      assertThat(sparse.summary().objective()).isCloseTo(dense.summary().objective(), within(1e-6));
      assertThat(Fits.predict(sparse, fresh))
          .containsExactly(Fits.predict(dense, fresh), within(1e-3));
      assertThat(sparse.summary().constantFeatures()).containsExactly("x0", "x1");
    }
  }

  /** Tasks of one byte would hold a working set to 64 atoms. */
  @Test
  void aValidatedPathNeedsNoWorkingSet() {
    Toy toy = SparseToys.of(240, 300, 0, 1);
    String options = "path-length=12 min-ratio=0.003";
    Fitted dense = fit(toy.table(), options);
    Fitted sparse =
        fit(SparseToys.table(toy, 50, blocks -> new ShippedRows(blocks, 2, 1)), options);

    assertThat(Lassos.path(sparse, "atoms")[11]).isGreaterThan(128);
    assertThat(Arrays.stream(Lassos.path(sparse, "gap")).boxed()).allMatch(gap -> gap <= 1e-8);
    assertThat(Lassos.path(sparse, "objective"))
        .containsExactly(Lassos.path(dense, "objective"), within(1e-7));
    assertThat(sparse.summary().validation()).isNotNull();
  }

  @Test
  void aSpentTimeLimitLeavesATrueBound() {
    Table table = SparseToys.table(SparseToys.of(240, 300, 0, 1), 64, LocalRows::new);
    Summary rough = fit(table, "lambda=0.05 path-length=1 time-limit=1e-9").summary();

    assertThat(rough.converged()).isFalse();
    assertThat(rough.objective() * (1 - rough.gap()))
        .isLessThan(fit(table, "lambda=0.05").summary().objective());
  }

  /** Made dense, the rows held out would fill 2 GB. */
  @Test
  void aWideTableIsCalibratedOnTheColumnsInUse() {
    int rows = 2000;
    int own = 250;
    int width = 1 + rows * own;
    SplittableRandom random = new SplittableRandom(1);
    BlockBuilder builder = new BlockBuilder(width, 1, BlockBuilder.Storage.SPARSE);
    for (int i = 0; i < rows; i++) {
      double signal = random.nextGaussian();
      builder.put(0, signal);
      for (int j = 1; j <= own; j++) {
        builder.put(i * own + j, 1);
      }
      builder.endRow(new double[] {3 * signal + random.nextDouble(-1, 1)}, 0, 1, Folds.NONE);
    }
    Columns columns =
        new Columns(
            FeatureNames.ofRuns(List.of(new FeatureNames.Run("x", 0, width))),
            List.of("y"),
            List.of(),
            false);
    Table table = new Table(new LocalRows(List.of(builder.take())), columns, 0, 0);
    Fitted fitted = fit(table, "lambda=0.05 path-length=2 calibrate=0.5");
    assertThat(fitted.scaling().columns()).containsExactly(0);
    assertThat(fitted.radii(0.9)[0]).isCloseTo(0.9, within(0.05));
  }

  @Test
  void aWideModelWithNoAtomsIsCalibrated() {
    Table table = SparseToys.table(SparseToys.of(240, 300, 0, 1), 64, LocalRows::new);
    Fitted fitted = fit(table, "lambda=100 calibrate=0.5");
    assertThat(fitted.summary().atoms()).isZero();
    assertThat(fitted.radii(0.9)[0]).isBetween(2.0, 5.0);
  }

  private static Fitted fit(Table table, String options) {
    return Fits.fit(new LassoMethod(), table, options + " tol=1e-8");
  }
}

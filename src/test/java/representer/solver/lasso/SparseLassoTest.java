package representer.solver.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.data.LocalRows;
import representer.data.ShippedRows;
import representer.data.SparseToys;
import representer.data.Table;
import representer.data.Toy;
import representer.model.internal.Fitted;
import representer.solver.Fits;

/** A sparse table has the lasso of its dense twin. */
class SparseLassoTest {
  @ParameterizedTest
  @CsvSource({
    "0, lambda=0.05",
    "0, lambda=0.05 l1-ratio=0.5",
    "0, lambda=0.02 standardize=false",
    "0, lambda=0.05 loss=huber",
    "2, lambda=0.02"
  })
  void atAGivenLambda(int classes, String options) {
    Toy toy = SparseToys.of(240, 300, classes, 1).withWeights(i -> 0.5 * (i % 5));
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

  private static Fitted fit(Table table, String options) {
    return Fits.fit(new LassoMethod(), table, options + " tol=1e-8");
  }
}

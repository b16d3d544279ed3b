package representer.solver.lasso;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.data.Rows;
import representer.data.ShippedRows;
import representer.data.Toy;
import representer.solver.Effort;

class GatheringTest {
  /** Two tasks have three blocks and two, of 60 cells each. */
  @ParameterizedTest
  @CsvSource({"1000, 1", "120, 2", "50, 3"})
  void bringsEveryRowOnce(int mostCells, int passes) {
    Toy toy = Toy.regression(50, 2, 1);
    Effort effort = new Effort();
    Rows rows = effort.counting(toy.table(10, blocks -> new ShippedRows(blocks, 2)).rows());

    assertThat(
            Gathering.all(rows, mostCells).blocks().stream()
                .flatMapToDouble(block -> Arrays.stream(block.y()))
                .toArray())
        .containsExactlyInAnyOrder(
            Arrays.stream(toy.y()).flatMapToDouble(Arrays::stream).toArray());
    assertThat(effort.passes()).isEqualTo(passes);
  }
}

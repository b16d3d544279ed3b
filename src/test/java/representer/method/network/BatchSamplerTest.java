package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.loss.SquaredLoss;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.rows.sample.RowKeys;

class BatchSamplerTest {
  private static final int BATCH = 10;

  /** Rows whose only feature is their number. */
  private static Toy numbered(int rows) {
    double[][] x =
        IntStream.range(0, rows).mapToObj(i -> new double[] {i}).toArray(double[][]::new);
    return Toy.of(x, x, 0);
  }

  /** Counts the draws of each row in some steps. */
  private static int[] draws(Toy toy, int heldOut, int first, int steps) {
    BatchSampler sampler =
        new BatchSampler(
            toy.blocks(70).stream().map(RowKeys.exact(0, new int[] {0})::apply).iterator(),
            heldOut,
            BATCH,
            1);
    TrainingUnits units = new TrainingUnits(1, 1, 1, new double[1], 2);
    Batch batch = new Batch(new Objective(SquaredLoss.of(1), units, false, 0), 1, BATCH);
    int[] counts = new int[toy.rows()];
    sampler.seek(first);
    for (int step = 0; step < steps; step++) {
      sampler.draw(batch);
      Arrays.stream(batch.x).forEach(row -> counts[(int) row]++);
    }
    return counts;
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 360, 40_000})
  void anEpochDrawsEachRowOnceHoweverItIsCutIntoRounds(int rows) {
    Toy toy = numbered(rows);
    int steps = rows / BATCH;

    int[] early = draws(toy, Folds.NONE, steps, steps / 3);
    int[] late = draws(toy, Folds.NONE, steps + steps / 3, steps - steps / 3);

    assertThat(IntStream.range(0, rows).allMatch(i -> early[i] + late[i] == 1)).isTrue();
  }

  @Test
  void heldOutRowsAreNeverDrawn() {
    int[] counts = draws(numbered(200).withFolds(i -> i % 4), 1, 0, 15);

    assertThat(counts).isEqualTo(IntStream.range(0, 200).map(i -> i % 4 == 1 ? 0 : 1).toArray());
  }

  @Test
  void heavyRowsAreDrawnInProportionToTheirWeights() {
    Toy toy = numbered(100).withWeights(i -> i == 7 ? 101 : 1);

    int[] counts = draws(toy, Folds.NONE, 0, 4000);

    assertThat(counts[7]).isCloseTo(101 * 200, within(40));
    counts[7] = 200;
    assertThat(Arrays.stream(counts).boxed()).allMatch(count -> Math.abs(count - 200) < 40);
  }
}

package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RampTest {
  private static final int ROUNDS = 100;
  private static final int STEPS = 7;

  @ParameterizedTest
  @CsvSource({"1, 1, 1, 1", "8, 8, 8, 8", "8, 1, 1, 1", "64, 16.75, 1, 64", "500, 3.5, 1, 11"})
  void turnsGrowKeepTheirMeanAndAreSharedEvenly(int workers, double mean, int first, int last) {
    Ramp ramp = Ramp.of(workers, mean);
    Ramp.Turn[] turns =
        IntStream.range(0, ROUNDS)
            .mapToObj(round -> ramp.turn((long) round * STEPS, STEPS, ROUNDS * STEPS))
            .toArray(Ramp.Turn[]::new);

    IntSummaryStatistics taken =
        IntStream.range(0, workers)
            .map(w -> (int) IntStream.range(0, ROUNDS).filter(r -> turns[r].has(w)).count())
            .summaryStatistics();

    assertThat(turns[0].count()).isEqualTo(first);
    assertThat(turns[ROUNDS - 1].count()).isBetween(last - 1, last);
    assertThat((double) taken.getSum()).isCloseTo(mean * ROUNDS, within(1.0));
    assertThat(taken.getMax() - taken.getMin()).isLessThanOrEqualTo(1);
  }
}

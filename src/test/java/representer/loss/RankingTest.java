package representer.loss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RankingTest {
  @Test
  void aRankingOfManyScoresStaysClose() {
    // Evenly spaced positives on [0, 2) against negatives on [-1, 1) are in order 7 times in 8.
    Ranking negatives = new Ranking();
    Ranking positives = new Ranking();
    IntStream.range(0, 200_000).forEach(i -> negatives.add(i / 1e5 - 1, 1, 0));
    IntStream.range(0, 50_000).forEach(i -> positives.add(i / 25e3, 1, 1));
    positives.merge(negatives);
    assertThat(positives.areas().get("auc")).isCloseTo(0.875, within(1e-4));
  }
}

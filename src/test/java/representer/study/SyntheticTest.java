package representer.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SyntheticTest {
  @Test
  void friedmansFunctionHasItsClosedForm() {
    assertThat(new Friedman1(6).value(new double[] {1, 0.5, 0, 0.1, 0.2, 0.9}))
        .isCloseTo(10 + 5 + 1 + 1, within(1e-12));
  }

  @Test
  void inputsAreUniformAndNoiseHasTheGivenDeviation() {
    Target target = new Friedman1(5);
    List<double[]> rows =
        LongStream.range(0, 40_000).mapToObj(new Synthetic(target, 2, 0)::row).toList();
    double[] noise = rows.stream().mapToDouble(row -> row[5] - target.values(row)[0]).toArray();
    assertThat(rows.stream().mapToDouble(row -> row[0] * row[4]).average().orElseThrow())
        .isCloseTo(0.25, within(0.005));
    assertThat(Arrays.stream(noise).average().orElseThrow()).isCloseTo(0, within(0.04));
    assertThat(Arrays.stream(noise).map(e -> e * e).average().orElseThrow())
        .isCloseTo(4, within(0.12));
  }

  @Test
  void neighbouringSeedsShareNoRows() {
    Target target = new Friedman1(5);
    assertThat(
            LongStream.range(0, 2000)
                .mapToObj(i -> new Synthetic(target, 1, i % 2).row(i / 2)[0])
                .toList())
        .doesNotHaveDuplicates();
  }
}

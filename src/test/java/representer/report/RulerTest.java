package representer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RulerTest {
  private static Ruler logarithmic(double low, double high) {
    return Ruler.covering(Axis.log("n"), DoubleStream.of(low, high));
  }

  private static List<String> labels(Ruler ruler, double decades) {
    return IntStream.range(0, 6)
        .mapToObj(i -> ruler.label(ruler.place(Math.pow(10, i * decades))))
        .toList();
  }

  @Test
  void aShortLogarithmicAxisHasRoundLabelsAndEndsAtItsData() {
    Ruler ruler = logarithmic(1, 16);

    assertThat(labels(ruler, 0.2)).containsExactly("1", "1.6", "2.5", "4", "6.3", "10");
    assertThat(ruler.to()).isCloseTo(ruler.place(16), within(1e-12));
  }

  @Test
  void aVeryShortOneKeepsItsLabelsApart() {
    assertThat(labels(logarithmic(1, 1.2), 0.01)).doesNotHaveDuplicates();
  }
}

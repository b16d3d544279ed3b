package representer.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.BadInputException;
import representer.linalg.Vectors;

class WaveletTest {
  static Stream<String> names() {
    return IntStream.rangeClosed(2, 20).boxed().flatMap(n -> Stream.of("db" + n, "sym" + n));
  }

  @ParameterizedTest
  @MethodSource("names")
  void filtersAreOrthonormalAndHaveTheirVanishingMoments(String name) {
    double[] low = Wavelet.named(name).low();
    double[] high = Wavelet.named(name).high();
    for (int k = 0; 2 * k < low.length; k++) {
      assertThat(Vectors.dot(low, 0, low, 2 * k, low.length - 2 * k))
          .isCloseTo(k == 0 ? 1 : 0, within(1e-15));
      double moment = 0;
      for (int m = 0; m < high.length; m++) {
        moment += high[m] * Math.pow(2.0 * m / high.length - 1, k);
      }
      assertThat(moment).isCloseTo(0, within(1e-15));
    }
  }

  @Test
  void haarAndDb2HaveTheirClosedForms() {
    Cascade haar = Wavelet.named(" Haar").psi();
    assertThat(Stream.of(-1e-9, 0.0, 0.49999, 0.5, 0.99999, 1.0).mapToDouble(haar::at).toArray())
        .containsExactly(new double[] {0, 1, 1, -1, -1, 0}, within(1e-12));
    Cascade phi = Wavelet.named("db2").phi();
    assertThat(phi.at(1)).isCloseTo((1 + Math.sqrt(3)) / 2, within(1e-12));
    assertThat(phi.at(0.5)).isCloseTo((2 + Math.sqrt(3)) / 4, within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(strings = {"haar", "db3", "sym8", "db20"})
  void tabulatedFunctionsAreOrthonormalAndHaveTheirSlopes(String name) {
    Wavelet wavelet = Wavelet.named(name);
    Cascade phi = wavelet.phi();
    Cascade psi = wavelet.psi();
    assertThat(integral(wavelet, phi::at)).isCloseTo(1, within(1e-10));
    assertThat(integral(wavelet, t -> psi.at(t) * psi.at(t))).isCloseTo(1, within(1e-4));
    assertThat(integral(wavelet, t -> psi.at(t) * phi.at(t))).isCloseTo(0, within(1e-4));
    assertThat(integral(wavelet, t -> psi.at(t) * psi.at(2 * t))).isCloseTo(0, within(1e-4));
    double t = 0.4321 * wavelet.support();
    assertThat(psi.slope(t)).isCloseTo((psi.at(t + 1e-7) - psi.at(t)) / 1e-7, within(1e-6));
  }

  private static double integral(Wavelet wavelet, DoubleUnaryOperator f) {
    return IntStream.range(0, wavelet.support() * Cascade.STEPS)
            .mapToDouble(i -> f.applyAsDouble((double) i / Cascade.STEPS))
            .sum()
        / Cascade.STEPS;
  }

  @ParameterizedTest
  @ValueSource(strings = {"sym1", "db21", "db", "coif2", "", "auto"})
  void otherNamesAreRefused(String name) {
    assertThatThrownBy(() -> Wavelet.named(name))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("sym2 to sym20");
  }
}

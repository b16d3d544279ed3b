package representer.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.data.ShippedRows;
import representer.data.Toy;
import representer.model.internal.Fitted;

class CalibrationTest {
  private static final String KERNEL =
      "kernel=gaussian bandwidth=1 lambda=1e-5 approximation=exact ";

  private static double coverage(Fitted fitted, Toy test, double level) {
    double[] predicted = Fits.predict(fitted, test.x());
    double radius = fitted.radii(level)[0];
    return IntStream.range(0, test.rows())
            .filter(i -> Math.abs(predicted[i] - test.y()[i][0]) <= radius)
            .count()
        / (double) test.rows();
  }

  /** Blocks of two rows, many of which are held out whole. */
  @ParameterizedTest
  @CsvSource({
    "kernel, kernel=gaussian bandwidth=1 lambda=1e-5 size=32",
    "lasso, dictionary=hinge size=20 lambda=1e-3",
    "spline, order=2",
    "wavelet, threshold=universal",
    "measure, lambda=1e-2",
    "network, hidden=8 lambda=1e-3 epochs=20"
  })
  void everyMethodCoversFreshRows(String method, String options) {
    Toy toy = Toy.regression(2000, 1, 1);
    Fitted fitted =
        Fits.fit(
            Methods.named(method).orElseThrow(),
            toy.table(2, blocks -> new ShippedRows(blocks, 3)),
            options + " calibrate=0.6");
    assertThat(fitted.summary().rows() + fitted.calibration().rows()).isEqualTo(2000);
    assertThat(coverage(fitted, Toy.regression(5000, 1, 2), 0.9)).isCloseTo(0.9, within(0.03));
  }

  /**
   * With n held-out rows the mean coverage is ceil(0.8 (n + 1)) / (n + 1), however few they are.
   */
  @Test
  void smallSamplesCoverOnAverage() {
    Toy test = Toy.regression(500, 1, 0);
    double[] excess =
        IntStream.rangeClosed(1, 150)
            .mapToObj(seed -> Fits.kernel(Toy.regression(40, 1, seed), KERNEL + "calibrate=0.5"))
            .mapToDouble(
                fitted -> {
                  double slots = fitted.calibration().rows() + 1.0;
                  return coverage(fitted, test, 0.8) - Math.ceil(0.8 * slots - 1e-9) / slots;
                })
            .toArray();
    assertThat(Arrays.stream(excess).average().orElseThrow()).isCloseTo(0, within(0.025));
  }

  @Test
  void theHeldOutRowsDoNotDependOnOrderAndWeightsAreCopies() {
    Toy toy = Toy.regression(200, 1, 1);
    Toy copies =
        toy.pick(
            IntStream.range(0, 200)
                .map(i -> 199 - i)
                .flatMap(i -> IntStream.range(0, i % 3).map(copy -> i)));
    assertThat(Fits.kernel(copies, KERNEL + "calibrate=0.4").calibration().radii())
        .containsExactly(
            Fits.kernel(toy.withWeights(i -> i % 3), KERNEL + "calibrate=0.4")
                .calibration()
                .radii(),
            within(1e-6));
  }

  @Test
  void classesAndTooFewRowsAreRefused() {
    assertThatThrownBy(() -> Fits.kernel(Toy.classification(50, 1, 2, 1), KERNEL + "calibrate=0.2"))
        .hasMessageContaining("--loss squared");
    assertThatThrownBy(() -> Fits.kernel(Toy.regression(50, 1, 1), KERNEL + "calibrate=0.02"))
        .hasMessageContaining("holds out only");
  }
}

package representer.method.wavelet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import representer.fit.Problem;
import representer.linalg.Speed;
import representer.options.Settings;
import representer.rows.Toy;

class CapacityTest {
  @Test
  void onlyAMachineTooSlowForEveryPointBinsThem() {
    WaveletMethod method = new WaveletMethod();
    Problem problem =
        method.prepare(
            Toy.regression(20_000, 1, 1).table(), Settings.of(method.options(), Map.of()));
    Capacity capacity = Capacity.of(problem);

    assertThat(capacity.pointsWithin(problem, 0.1, () -> Speed.USUAL)).isEqualTo(20_000);
    assertThat(capacity.pointsWithin(problem, 0.1, () -> new Speed(20, 1))).isBetween(1000, 10_000);
  }
}

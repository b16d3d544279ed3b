package representer.solver.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import representer.data.Toy;
import representer.model.internal.Fitted;
import representer.solver.Fits;

class SurvivorsTest {
  private static final Architecture SHAPE =
      Architecture.of(
          Fits.settings(new NetworkMethod(), "hidden=5,4,3 bottlenecks=2 skip=true"), 3, 2);

  private static void silence(double[] unit, double bias) {
    Arrays.fill(unit, 1e-10);
    unit[unit.length - 1] = bias;
  }

  @Test
  void onlyNeuronsThatNoRowCanActivateGoAndTheFunctionStays() {
    Weights random =
        new Weights(SHAPE, new SplittableRandom(1).doubles(SHAPE.parameters(), -1, 1).toArray());
    double[][][] parts = random.unpack();
    silence(parts[0][1], -0.1);
    silence(parts[0][2], 0.1);
    silence(parts[1][0], -0.1);
    silence(parts[2][0], -0.1);
    silence(parts[2][3], -0.1);
    Weights whole = Weights.pack(SHAPE, parts);

    Survivors survivors = Survivors.of(whole).orElseThrow();

    assertThat(Survivors.of(random)).isEmpty();
    assertThat(survivors.shape().widths()).containsExactly(4L, 2L, 2L, 3L);
    Weights narrow =
        new Weights(
            survivors.shape(),
            Arrays.stream(survivors.places()).mapToDouble(at -> whole.values()[at]).toArray());
    Gauge gauge = new Gauge(1, 1, new double[2], SHAPE.depth());
    for (double[] x : Toy.points(20, 3, 1)) {
      assertThat(gauge.toNetwork(narrow).at(x))
          .containsExactly(gauge.toNetwork(whole).at(x), within(1e-12));
    }
  }

  @Test
  void aNetworkNarrowsAsItTrains() {
    Fitted fitted =
        Networks.fit(Toy.regression(300, 2, 1), "hidden=32,32 lambda=1e-3 workers=2 max-iter=1");

    double[] neurons = Networks.column(fitted, "trace", "atoms");
    assertThat(neurons[neurons.length - 5]).isLessThan(0.75 * neurons[0]);
    assertThat(Fits.risk(fitted)).isLessThan(0.1);
  }
}

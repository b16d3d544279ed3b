package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import representer.fit.Fits;
import representer.loss.SquaredLoss;
import representer.model.internal.Fitted;
import representer.rows.HashShuffle;
import representer.rows.LocalRows;
import representer.rows.LocalWorkers;
import representer.rows.Rows;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.rows.sample.RowKeys;

class LiveUnitsTest {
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

    LiveUnits live = LiveUnits.of(whole, new BitSet()).orElseThrow();

    assertThat(LiveUnits.of(random, new BitSet())).isEmpty();
    assertThat(live.shape().widths()).containsExactly(4L, 2L, 2L, 3L);
    Weights narrow =
        new Weights(
            live.shape(),
            Arrays.stream(live.places()).mapToDouble(at -> whole.values()[at]).toArray());
    TrainingUnits units = new TrainingUnits(1, 1, 1, new double[2], SHAPE.depth());
    for (double[] x : Toy.points(20, 3, 1)) {
      assertThat(units.toNetwork(narrow).at(x))
          .containsExactly(units.toNetwork(whole).at(x), within(1e-12));
    }
  }

  /** The first neuron's kink is beyond every row, and the second's beyond all but the last. */
  @Test
  void aNeuronThatNoWorkersRowActivatesGoesBeforeItsWeightsDecay() {
    double[][] x = new double[40][];
    Arrays.setAll(x, i -> new double[] {i});
    Rows rows = new LocalRows(Toy.of(x, x, 0).blocks(40)).map(RowKeys.exact(0, new int[] {0}));
    Architecture shape = Architecture.of(Fits.settings(new NetworkMethod(), "hidden=2,2"), 1, 1);
    Weights weights =
        Weights.pack(
            shape,
            new double[][][] {{{1, -39.5}, {1, -38.5}}, {{0, 1, 1}, {1, -1, -1}}, {{1, 1, 0}}});
    Objective objective =
        new Objective(SquaredLoss.of(1), new TrainingUnits(1, 1, 1, new double[1], 3), false, 0);
    Optimizer optimizer = new Optimizer(/* isAdam= */ true, 1e-6, 100);
    Round.Run run = new Round.Run(objective, shape, Folds.NONE, 4, 1);

    BitSet inactive =
        LocalWorkers.of(rows, HashShuffle.of(3, 40, 5))
            .run(
                new Round(
                    run, optimizer, optimizer.start(weights), 0, 10, Double.POSITIVE_INFINITY))
            .inactive();

    assertThat(inactive.stream()).containsExactly(0, 3);
    LiveUnits live = LiveUnits.of(weights, inactive).orElseThrow();
    assertThat(live.keep(optimizer.start(weights)[Optimizer.THETA]))
        .containsExactly(1, -38.5f, 1, 1, 1, 0);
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

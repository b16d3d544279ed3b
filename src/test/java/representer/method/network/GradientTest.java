package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.model.internal.Network;
import representer.rows.Block;
import representer.rows.HashShuffle;
import representer.rows.LocalWorkers;
import representer.rows.Toy;
import representer.rows.sample.Folds;

class GradientTest {
  /** A toy's rows, unscaled, with the network and loss that some options give it. */
  private record Setup(Problem problem, Architecture shape, LocalWorkers workers) {
    static Setup of(Toy toy, String options, int workers) {
      Problem problem =
          Problem.of(
              toy.table(),
              Fits.settings(new NetworkMethod(), "standardize=false " + options),
              /* ignoresShifts= */ false);
      return new Setup(
          problem,
          Architecture.of(problem.settings(), problem.width(), problem.loss().outputs()),
          LocalWorkers.of(problem.rows(), HashShuffle.of(workers, toy.rows(), 8)));
    }

    Objective objective(TrainingUnits units, double lambda) {
      boolean biases = problem.settings().get(NetworkOptions.PENALIZE_BIASES);
      return new Objective(problem.loss(), units, biases, lambda);
    }

    Objective objective(double lambda) {
      return objective(TrainingUnits.of(problem, shape.depth()), lambda);
    }

    double evaluate(Objective objective, double[] theta, Precision precision, double[] gradient) {
      return FullBatch.of(workers, problem.effort())
          .evaluate(objective, new Weights(shape, theta), precision, gradient);
    }

    Round round(Optimizer optimizer, int batchSize, int steps) {
      Round.Run run = new Round.Run(objective(0.1), shape, Folds.NONE, batchSize, 1);
      return new Round(
          run,
          optimizer,
          optimizer.start(Weights.random(shape, 1)),
          0,
          steps,
          Double.POSITIVE_INFINITY);
    }
  }

  private static double[][] rows(String cell, int count) {
    double[] all = Networks.numbers(cell, " ");
    return IntStream.range(0, count)
        .mapToObj(i -> Vectors.row(all, i, all.length / count))
        .toArray(double[][]::new);
  }

  /** The values are those of src/test/python/network_peers.py. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/peers/networks.csv", numLinesToSkip = 1)
  void objectiveAndGradientMatchPyTorch(
      String options,
      int classes,
      double lambda,
      String x,
      String y,
      String weights,
      String parameters,
      double value,
      String gradient) {
    double[] w = Networks.numbers(weights, " ");
    Toy toy = Toy.of(rows(x, w.length), rows(y, w.length), classes).withWeights(i -> w[i]);
    Setup setup = Setup.of(toy, options, 2);
    TrainingUnits plain =
        new TrainingUnits(1, 1, 1, new double[setup.shape().outputs()], setup.shape().depth());
    double[] theta = Networks.numbers(parameters, " ");

    for (Precision precision : Precision.values()) {
      double tolerance = precision == Precision.FLOAT ? 1e-4 : 1e-10;
      double[] ours = new double[theta.length];
      assertThat(setup.evaluate(setup.objective(plain, lambda), theta, precision, ours))
          .isCloseTo(value, within(tolerance));
      assertThat(ours).containsExactly(Networks.numbers(gradient, " "), within(tolerance));
    }
  }

  /** The differences are of the function as it is saved and scored, in the table's own units. */
  @ParameterizedTest
  @CsvSource({
    "0, 'hidden=5,4 skip=true'",
    "0, hidden=5 linear-layers=1 loss=huber",
    "2, 'hidden=5,4 bottlenecks=2,2'",
    "4, hidden=5 skip=true",
  })
  void gradientsMatchFiniteDifferences(int classes, String options) {
    Toy plain = classes == 0 ? Toy.regression(300, 3, 1) : Toy.classification(300, 3, classes, 1);
    Toy toy =
        (classes > 0 ? plain : plain.withY(i -> new double[] {7 + 3 * plain.y()[i][0], i % 5}))
            .withWeights(i -> 1 + i % 3);
    Setup setup = Setup.of(toy, options, 3);
    Objective objective = setup.objective(0.2);
    double[] theta = new SplittableRandom(1).doubles(setup.shape().parameters(), -1, 1).toArray();
    double[] gradient = new double[theta.length];

    setup.evaluate(objective, theta, Precision.DOUBLE, gradient);

    for (int k = 0; k < theta.length; k++) {
      double[] step = new double[theta.length];
      step[k] = 1e-7;
      double up = saved(toy, objective, new Weights(setup.shape(), Vectors.plus(theta, 1, step)));
      double down =
          saved(toy, objective, new Weights(setup.shape(), Vectors.plus(theta, -1, step)));
      assertThat(objective.units().lossUnit() * gradient[k])
          .isCloseTo((up - down) / 2e-7, within(2e-6));
    }
  }

  private static double saved(Toy toy, Objective objective, Weights weights) {
    Network network = objective.units().toNetwork(weights);
    double loss = 0;
    for (int i = 0; i < toy.rows(); i++) {
      double[] f = network.at(toy.x()[i]);
      loss += toy.weights()[i] * objective.loss().evaluate(f, toy.y()[i], 0, new double[f.length]);
    }
    double norm =
        network.layers().stream()
            .mapToDouble(layer -> Vectors.dot(layer.weights(), layer.weights()))
            .average()
            .orElseThrow();
    return loss / Arrays.stream(toy.weights()).sum()
        + objective.units().lambdaUnit() * objective.lambda() * norm;
  }

  /** Double leaves no unit out, and these layers are wide enough for products in tiles. */
  @Test
  void silentUnitsChangeNoGradient() {
    Setup setup = Setup.of(Toy.regression(256, 3, 1), "hidden=150,100", 1);
    double[][][] parts = Weights.random(setup.shape(), 1).unpack();
    SplittableRandom random = new SplittableRandom(1);
    for (int l = 0; l < 2; l++) {
      for (double[] unit : parts[l]) {
        unit[unit.length - 1] -= random.nextDouble() < 0.6 ? 100 : 0;
      }
    }
    double[] theta = Weights.pack(setup.shape(), parts).values();
    double[] exact = new double[theta.length];
    double[] ours = new double[theta.length];

    setup.evaluate(setup.objective(0), theta, Precision.DOUBLE, exact);
    setup.evaluate(setup.objective(0), theta, Precision.FLOAT, ours);

    assertThat(Arrays.stream(exact).filter(g -> g != 0).count()).isBetween(1000L, 5000L);
    assertThat(ours).containsExactly(exact, within(1e-6));
  }

  /** With whole shares as batches, the workers' gradients average to that of all rows. */
  @Test
  void oneLocalStepIsASynchronousStep() {
    Toy toy = Toy.regression(90, 3, 1).withWeights(i -> 1 + i % 5);
    Setup setup = Setup.of(toy, "hidden=6,5", 4);
    Round round = setup.round(new Optimizer(/* isAdam= */ true, 0.01, 10), 90, 1);
    double[] theta = Weights.random(setup.shape(), 1).values();
    double[] exact = new double[theta.length];
    setup.evaluate(setup.objective(0), theta, Precision.DOUBLE, exact);

    float[] averaged = setup.workers().run(round).arrays()[0];

    assertThat(IntStream.range(0, theta.length).mapToDouble(k -> averaged[k]).toArray())
        .containsExactly(exact, within(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"0", "3"})
  void stepsAllocateNothing(int classes) {
    Toy toy = classes == 0 ? Toy.regression(200, 3, 1) : Toy.classification(200, 3, classes, 1);
    Setup setup = Setup.of(toy, "hidden=8,8 skip=true", 1);
    List<Block> share = setup.workers().shares().get(0);
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] bytes =
        IntStream.of(10, 10, 1010)
            .mapToLong(
                steps -> {
                  Round round = setup.round(new Optimizer(true, 0.01, steps), 16, steps);
                  long before = threads.getCurrentThreadAllocatedBytes();
                  round.sum(share.iterator());
                  return threads.getCurrentThreadAllocatedBytes() - before;
                })
            .toArray();

    // The smallest object has 16 bytes.
    assertThat(bytes[2] - bytes[1]).isLessThan(1000 * 8);
  }
}

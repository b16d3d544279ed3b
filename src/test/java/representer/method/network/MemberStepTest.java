package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.linalg.Arena;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.FittedFunction;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Toy;

/** The arithmetic of an embedded network's step, against the saved function and naive code. */
class MemberStepTest {
  private static final int ROWS = 48;

  private static Problem problem(int classes) {
    Toy toy =
        (classes == 0 ? Toy.regression(ROWS, 3, 1) : Toy.classification(ROWS, 3, classes, 1))
            .mapX(x -> new double[] {x[0], Math.exp(2 * x[1]), x[2] > 1 ? 1 : 0});
    NetworkMethod method = new NetworkMethod();
    return method.prepare(toy.table(), Fits.settings(method, "embed=true hidden=6,5"));
  }

  /** The saved function computes in double, and shares no code with training but the tables. */
  private static double meanLoss(MemberRound.Run run, float[] theta, Block rows) {
    FittedFunction function = run.shape().toFunction(theta, run.objective().units());
    double sum = 0;
    for (int i = 0; i < ROWS; i++) {
      double[] f = function.at(Vectors.row(rows.x(), i, rows.width()));
      sum += run.objective().loss().evaluate(f, rows.y(), i, new double[f.length]);
    }
    return sum / ROWS / run.objective().units().lossUnit();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3})
  void theGradientIsThatOfTheSavedFunctionsLoss(int classes) {
    Problem problem = problem(classes);
    MemberRound.Run run = EnsemblePlan.of(problem).run();
    Block rows = LocalRows.gather(problem.rows()).blocks().get(0);
    SplittableRandom random = new SplittableRandom(3);
    float[] theta = run.shape().random(random);
    IntStream.range(0, theta.length)
        .forEach(p -> theta[p] += (float) (0.2 * random.nextGaussian()));
    float[] gradient = new float[theta.length];
    try (Arena arena = new Arena()) {
      MemberBackprop network = new MemberBackprop(run.shape(), run.objective(), ROWS, arena);
      Block positions = run.shape().embedding().apply(rows);
      IntStream.range(0, ROWS).forEach(i -> network.batch.add(positions, i, 1.0 / ROWS));
      network.load(theta);
      assertThat(network.loss()).isCloseTo(meanLoss(run, theta, rows), within(1e-5));
      network.gradient(gradient);
    }

    // A step may cross a ReLU's kink, so a few differences are further off.
    double[] errors = new double[theta.length];
    for (int p = 0; p < theta.length; p++) {
      float[] up = theta.clone();
      float[] down = theta.clone();
      up[p] += 2e-4f;
      down[p] -= 2e-4f;
      double difference =
          (meanLoss(run, up, rows) - meanLoss(run, down, rows)) / ((double) up[p] - down[p]);
      errors[p] = Math.abs(difference - gradient[p]);
    }
    double[] exact = Vectors.widen(gradient);
    assertThat(Math.sqrt(Vectors.dot(errors, errors) / Vectors.dot(exact, exact))).isLessThan(0.01);
    assertThat(Arrays.stream(exact, run.shape().offset(), exact.length).filter(g -> g != 0).count())
        .isGreaterThan(run.shape().embedding().parameters() * 9L / 10);
  }

  @Test
  void anIndicatorHasOneChannelAndANumberFour() {
    List<EmbeddingShape.Column> columns = EmbeddingShape.of(problem(0)).columns();

    assertThat(columns).map(EmbeddingShape.Column::channels).containsExactly(4, 4, 1);
    assertThat(columns.get(2).knots()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"12, 40, 1", "40, 12, 1e-5", "128, 70, 300"})
  void muonKeepsSingularVectorsAndBringsTheirValuesNearOne(int rows, int columns, double size) {
    SplittableRandom random = new SplittableRandom(1);
    float[] cells = new float[3 + rows * columns];
    IntStream.range(0, cells.length)
        .forEach(k -> cells[k] = (float) (size * random.nextGaussian()));
    double[] before = Arrays.copyOfRange(Vectors.widen(cells), 3, cells.length);
    try (Arena arena = new Arena()) {
      new Muon(rows, columns, arena).orthogonalize(cells, 3);
    }
    double[] after = Arrays.copyOfRange(Vectors.widen(cells), 3, cells.length);

    assertThat(
            Arrays.stream(RowMajor.singularValues(after, columns)).limit(Math.min(rows, columns)))
        .allSatisfy(value -> assertThat(value).isBetween(0.6, 1.001));
    // With the same singular vectors, the one times the other's transpose is symmetric.
    double[] product = RowMajor.rowProducts(after, Vectors.times(1 / size, before), columns);
    assertThat(product).containsExactly(Vectors.transpose(product, rows, rows), within(2e-3));
  }
}

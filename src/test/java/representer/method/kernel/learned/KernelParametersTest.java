package representer.method.kernel.learned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.feature.RobustScale;
import representer.feature.Warp;
import representer.linalg.RowMajor;

class KernelParametersTest {
  private static final int ROWS = 24;
  private static final int WIDTH = 3;

  private final SplittableRandom random = new SplittableRandom(5);

  /** The last feature has ties. */
  private final double[] raw =
      IntStream.range(0, ROWS * WIDTH)
          .mapToDouble(at -> at % WIDTH == 2 ? random.nextInt(3) : random.nextGaussian())
          .toArray();

  private final RobustScale scale = RobustScale.of(raw, WIDTH);
  private final double[] x = scale.apply(raw, ROWS);

  private KernelParameters parameters() {
    double[][] knots = new double[WIDTH][];
    Arrays.setAll(knots, j -> Warp.knotsOf(RowMajor.columns(x, new int[] {j}, WIDTH), 4));
    KernelParameters parameters = new KernelParameters(knots, WIDTH);
    Arrays.setAll(parameters.values(), k -> 0.3 * random.nextGaussian());
    return parameters;
  }

  private PointBatch batch(int outputs, int parts) {
    List<int[]> held =
        IntStream.range(0, parts)
            .mapToObj(part -> IntStream.range(0, ROWS).filter(i -> i % parts == part).toArray())
            .toList();
    return new PointBatch(
        x,
        random.doubles((long) ROWS * outputs).toArray(),
        random.doubles(ROWS, 0.2, 3).toArray(),
        held);
  }

  @ParameterizedTest
  @CsvSource({"1, 24", "3, 24", "2, 5", "1, 2"})
  void theErrorIsThatOfFittingAgainWithoutEachPart(int outputs, int parts) {
    KernelParameters parameters = parameters();
    PointBatch batch = batch(outputs, parts);
    double[] z = parameters.features(scale, x).apply(raw, ROWS);
    double error = 0;
    for (int[] part : batch.parts()) {
      int[] rest = IntStream.range(0, ROWS).filter(i -> Arrays.binarySearch(part, i) < 0).toArray();
      int n = rest.length;
      double[][] system = new double[n + 1][n + 1];
      for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
          system[i][j] = kernel(z, rest[i], rest[j], parameters.share());
        }
        system[i][i] += parameters.ridge() / batch.weights()[rest[i]];
        system[i][n] = 1;
        system[n][i] = 1;
      }
      var solver = new LUDecomposition(new Array2DRowRealMatrix(system)).getSolver();
      for (int c = 0; c < outputs; c++) {
        double[] side = new double[n + 1];
        for (int i = 0; i < n; i++) {
          side[i] = batch.targets()[rest[i] * outputs + c];
        }
        double[] a = solver.solve(new ArrayRealVector(side)).toArray();
        for (int held : part) {
          double residual = batch.targets()[held * outputs + c] - a[n];
          for (int i = 0; i < n; i++) {
            residual -= a[i] * kernel(z, held, rest[i], parameters.share());
          }
          error += batch.weights()[held] * residual * residual;
        }
      }
    }
    assertThat(parameters.evaluate(batch).orElseThrow().error()).isCloseTo(error, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({"1, 24", "3, 24", "2, 5"})
  void theGradientMatchesFiniteDifferences(int outputs, int parts) {
    KernelParameters parameters = parameters();
    PointBatch batch = batch(outputs, parts);
    double[] gradient = parameters.evaluate(batch).orElseThrow().gradient();
    for (int k = 0; k < gradient.length; k++) {
      parameters.values()[k] += 1e-6;
      double up = parameters.evaluate(batch).orElseThrow().error();
      parameters.values()[k] -= 2e-6;
      double down = parameters.evaluate(batch).orElseThrow().error();
      parameters.values()[k] += 1e-6;
      assertThat(gradient[k]).as("parameter " + k).isCloseTo((up - down) / 2e-6, within(1e-6));
    }
  }

  private static double kernel(double[] z, int i, int j, double share) {
    double squares = 0;
    double sizes = 0;
    for (int k = 0; k < WIDTH; k++) {
      squares += Math.pow(z[2 * WIDTH * i + k] - z[2 * WIDTH * j + k], 2);
      sizes += Math.abs(z[2 * WIDTH * i + WIDTH + k] - z[2 * WIDTH * j + WIDTH + k]);
    }
    return share * Math.exp(-Math.sqrt(squares)) + (1 - share) * Math.exp(-sizes);
  }
}

package representer.optim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.linalg.Vectors;

class GramLassoTest {
  /** Correlated atoms, more of them than rows, and two that are the same. */
  @ParameterizedTest
  @CsvSource({
    "1, 1, 0, 1",
    "2, 1, 0, 1",
    "3, 1, 0.01, 1",
    "4, 3, 0, 1",
    "5, 3, 0.01, 1",
    "6, 8, 0, 1",
    "7, 3, 0, 3",
    "8, 2, 0.01, 2"
  })
  void meetsTheOptimalityConditionsAlongAPath(int seed, int outputs, double l2, int matrices) {
    SplittableRandom random = new SplittableRandom(seed);
    int rows = 30;
    int atoms = 50;
    double[] common = random.doubles(rows, -3, 3).toArray();
    double[][] z =
        Stream.generate(() -> Vectors.plus(common, 1, random.doubles(rows, -1, 1).toArray()))
            .limit(atoms)
            .toArray(double[][]::new);
    z[7] = z[6];
    double[][] y =
        Stream.generate(() -> random.doubles(rows, -1, 1).toArray())
            .limit(outputs)
            .toArray(double[][]::new);
    double[][] gram =
        Arrays.stream(z)
            .map(one -> Arrays.stream(z).mapToDouble(other -> Vectors.dot(one, other)).toArray())
            .toArray(double[][]::new);
    double[][][] grams = new double[matrices][atoms][];
    for (int c = 0; c < matrices; c++) {
      for (int j = 0; j < atoms; j++) {
        grams[c][j] = Vectors.times(Math.pow(0.1, c), gram[j]);
        grams[c][j][j] += c;
      }
    }
    double[] start =
        IntStream.range(0, atoms * outputs)
            .mapToDouble(i -> -Vectors.dot(z[i / outputs], y[i % outputs]))
            .toArray();
    double[] theta = new double[atoms * outputs];
    double[] gradient = start.clone();
    GramLasso solver = new GramLasso(grams, outputs);

    for (double l1 : new double[] {2, 0.5, 0.01, 1}) {
      solver.solve(theta, gradient, l1, l2, 1e-9);
      for (int j = 0; j < atoms; j++) {
        double norm = Vectors.rowNorm(theta, j, outputs);
        double[] slope = Vectors.row(start, j, outputs);
        for (int k = 0; k < atoms; k++) {
          for (int c = 0; c < outputs; c++) {
            slope[c] += grams[c % matrices][j][k] * theta[k * outputs + c];
          }
        }
        assertThat(Vectors.row(gradient, j, outputs)).containsExactly(slope, within(1e-10));
        Vectors.add(norm > 0 ? l2 + l1 / norm : 0, Vectors.row(theta, j, outputs), slope);
        assertThat(Vectors.rowNorm(slope, 0, outputs))
            .isLessThanOrEqualTo(l1 * (norm > 0 ? 1e-7 : 1 + 1e-7));
      }
    }
  }
}

package representer.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Simd;
import representer.linalg.Vectors;
import representer.linalg.simd.FloatLoops;

class TileProductsTest {
  /** Neither fills its last panel, and the rows outlast a float sum. */
  private static final int ROWS = 301;

  private static final int SIZE = 75;

  private final SplittableRandom random = new SplittableRandom(1);

  /** Wide rows, many columns, a narrow bandwidth and Matern's kernel are left to BLAS. */
  @ParameterizedTest
  @CsvSource({
    "gaussian:bandwidth=2,5,1,true",
    "gaussian:bandwidth=0.3,5,3,true",
    "laplace:bandwidth=1,1,2,true",
    "learned:share=0.3,6,1,true",
    "learned:share=0,2,1,true",
    "learned:share=1,2,1,true",
    "fourier,5,2,true",
    "learned:share=0.3,6,26,false",
    "fourier,5,26,false",
    "fourier,40,1,false",
    "laplace:bandwidth=4,40,1,false",
    "gaussian:bandwidth=0.1,2,1,false",
    "matern:bandwidth=1,5,1,false"
  })
  void productsMatchOnePointAtATime(String name, int width, int columns, boolean fused) {
    double[] x = random.doubles((long) ROWS * width, -1, 1).toArray();
    FeatureMap features =
        name.equals("fourier")
            ? FourierFeatures.draw(
                KernelSpec.parse("gaussian:bandwidth=2").build(), width, SIZE, random)
            : KernelSpec.parse(name).sections(Vectors.row(x, 0, SIZE * width), width);
    x[100 * width] = 1e9;
    double[] coefficients = random.doubles((long) columns * SIZE, -1, 1).toArray();
    double[] factors = random.doubles((long) ROWS * columns, -1, 1).toArray();
    double[] expectedValues = new double[factors.length];
    double[] expectedSums = new double[coefficients.length];
    for (int i = 0; i < ROWS; i++) {
      double[] phi = features.at(Vectors.row(x, i, width));
      for (int at = 0; at < coefficients.length; at++) {
        expectedValues[i * columns + at / SIZE] += phi[at % SIZE] * coefficients[at];
        expectedSums[at] += phi[at % SIZE] * factors[i * columns + at / SIZE];
      }
    }
    double[] values = new double[factors.length];
    double[] sums = new double[coefficients.length];
    try (Arena arena = new Arena()) {
      TileProducts tile = TileProducts.of(features, arena, Precision.FLOAT, coefficients, sums);
      assertThat(tile instanceof FusedProducts).isEqualTo(fused && Simd.isAvailable());
      double[] some = new double[tile.rows() * columns];
      for (int from = 0; from < ROWS; from += tile.rows()) {
        int count = Math.min(tile.rows(), ROWS - from);
        tile.multiply(x, from, count, some);
        System.arraycopy(some, 0, values, from * columns, count * columns);
        tile.addTransposed(factors, from * columns);
      }
      tile.flush();
    }
    assertThat(values).containsExactly(expectedValues, within(1e-5));
    assertThat(sums).containsExactly(expectedSums, within(2e-5));
  }

  @Test
  void plainLoopsMakeTheLearnedKernel() {
    double[] x = random.doubles(6L * SIZE, -1, 1).toArray();
    LearnedSections sections = new LearnedSections(0.3, x, 6);
    try (Arena arena = new Arena()) {
      Matrix tile = arena.matrix(Precision.DOUBLE, 2, SIZE);
      new LearnedTiles.Plain(sections).fill(x, 4, tile);
      assertThat(tile.rowRange(1, 1).toArray())
          .containsExactly(sections.at(Vectors.row(x, 5, 6)), within(1e-14));
    }
  }

  @Test
  void vectorLoopsInDoubleGiveTheBitsOfPlainOnes() {
    assertThat(Simd.problem()).isEmpty();
    int size = 1101;
    double[] x = random.doubles(6L * size, -1, 1).toArray();
    LearnedSections sections = new LearnedSections(0.3, x, 6);
    try (Arena arena = new Arena()) {
      Matrix plain = arena.matrix(Precision.DOUBLE, 7, size);
      Matrix vector = arena.matrix(Precision.DOUBLE, 7, size);
      new LearnedTiles.Plain(sections).fill(x, 4, plain);
      LearnedTiles.inStrips(sections).fill(x, 4, vector);
      assertThat(vector.toArray()).isEqualTo(plain.toArray());
    }
  }

  @Test
  void decayKeepsItsStatedError() {
    assertThat(Simd.problem()).isEmpty();
    float[] values = new float[1 << 14];
    for (int j = 0; j < values.length; j++) {
      values[j] = j / 256f;
    }
    values[values.length - 1] = Float.POSITIVE_INFINITY;
    FloatLoops.decay(values, 0, values.length, 0.5, 0);
    for (int j = 0; j < values.length; j++) {
      double u = j / 512.0;
      assertThat((double) values[j])
          .isCloseTo(Math.exp(-u), within((2 + u) * 1e-7 * Math.exp(-u) + 2e-12));
    }
  }
}

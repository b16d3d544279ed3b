package representer.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinalgTest {
  private static final List<Blas> BOTH = List.of(new OpenBlas(), new JavaBlas());

  /** A view inside a larger matrix, so that offsets and strides are exercised. */
  private static Matrix random(Blas blas, Precision precision, int rows, int columns, long seed) {
    Storage storage = blas.allocate(precision, rows + 1, columns + 3);
    Matrix matrix = new Matrix(storage, precision, columns + 3, 1, 2, rows, columns);
    matrix.writeAll(new SplittableRandom(seed).doubles((long) rows * columns, -1, 1).toArray(), 0);
    return matrix;
  }

  private static double at(Matrix matrix, boolean flip, int i, int j) {
    return flip ? matrix.get(j, i) : matrix.get(i, j);
  }

  private static double tolerance(Precision precision) {
    return precision == Precision.FLOAT ? 1e-4 : 1e-12;
  }

  @Property(tries = 150, seed = "1")
  void bothLibrariesMatchNaiveLoops(
      @ForAll @IntRange(min = 1, max = 20) int m,
      @ForAll @IntRange(min = 1, max = 20) int n,
      @ForAll @IntRange(min = 1, max = 20) int k,
      @ForAll boolean flipA,
      @ForAll boolean flipB,
      @ForAll Precision precision) {
    for (Blas blas : BOTH) {
      Matrix a = random(blas, precision, flipA ? k : m, flipA ? m : k, 1);
      Matrix b = random(blas, precision, flipB ? n : k, flipB ? k : n, 2);
      Matrix c = random(blas, precision, m, n, 3);
      Matrix square = random(blas, precision, m, m, 4);
      Matrix lower = random(blas, precision, n, n, 5);
      double[] before = c.toArray();
      double[] squareBefore = square.toArray();
      blas.gemm(2, a, flipA, b, flipB, 0.5, c);
      blas.syrk(-1, a, flipA, 1, square);
      double[] product = c.toArray();
      IntStream.range(0, n).forEach(j -> lower.set(j, j, n));
      blas.trsm(lower, flipB, c);
      for (int index = 0; index < m * n; index++) {
        int i = index / n;
        int j = index % n;
        double sum =
            IntStream.range(0, k).mapToDouble(p -> at(a, flipA, i, p) * at(b, flipB, p, j)).sum();
        double back =
            IntStream.range(0, n)
                .filter(p -> flipB ? p <= j : p >= j)
                .mapToDouble(p -> c.get(i, p) * at(lower, flipB, p, j))
                .sum();
        assertThat(new double[] {product[index], back})
            .containsExactly(
                new double[] {2 * sum + before[index] / 2, product[index]},
                within(tolerance(precision)));
      }
      for (int index = 0; index < m * m; index++) {
        int i = index / m;
        int j = index % m;
        double sum =
            j > i
                ? 0
                : IntStream.range(0, k)
                    .mapToDouble(p -> at(a, flipA, i, p) * at(a, flipA, j, p))
                    .sum();
        assertThat(square.get(i, j))
            .isCloseTo(squareBefore[index] - sum, within(tolerance(precision)));
      }
      List.of(a, b, c, square, lower).forEach(matrix -> matrix.storage.free());
    }
  }

  @Test
  void projectingInStripsEqualsOneProduct() {
    try (Arena arena = new Arena()) {
      Matrix a =
          arena.copyOf(
              Precision.DOUBLE, new SplittableRandom(1).doubles(37 * 30).toArray(), 37, 30);
      Matrix b =
          arena.copyOf(
              Precision.DOUBLE, new SplittableRandom(2).doubles(30 * 4500).toArray(), 30, 4500);
      Matrix c = arena.matrix(Precision.DOUBLE, 37, 4500);
      Products.project(a, b, c);
      Products.multiply(-1, a, false, b, false, 1, c);
      assertThat(Arrays.stream(c.toArray()).map(Math::abs).max().orElseThrow()).isLessThan(1e-13);
    }
  }

  /** The matrix r^|i - j| has a tridiagonal inverse in closed form. */
  @ParameterizedTest
  @ValueSource(ints = {2, 33, 97, 300, 1100, 2100})
  void choleskyInvertsAKnownMatrix(int size) {
    double r = 0.99;
    double[] powers = IntStream.range(0, size).mapToDouble(i -> Math.pow(r, i)).toArray();
    try (Arena arena = new Arena()) {
      Matrix a =
          arena.copyOf(
              Precision.DOUBLE,
              IntStream.range(0, size * size)
                  .mapToDouble(k -> powers[Math.abs(k / size - k % size)])
                  .toArray(),
              size,
              size);
      assertThat(Cholesky.factor(a)).isTrue();
      double[] diagonal =
          IntStream.range(0, size)
              .mapToDouble(i -> (i == 0 || i == size - 1 ? 1 : 1 + r * r) / (1 - r * r))
              .toArray();
      assertThat(Cholesky.inverseDiagonal(a)).containsExactly(diagonal, within(1e-8));
      Matrix firstColumn = arena.copyOf(Precision.DOUBLE, powers, 1, size);
      Cholesky.solve(a, firstColumn);
      assertThat(firstColumn.toArray())
          .containsExactly(Arrays.copyOf(new double[] {1}, size), within(1e-10));
    }
  }

  @Test
  void choleskyRefusesAnIndefiniteMatrix() {
    try (Arena arena = new Arena()) {
      assertThat(Cholesky.factor(arena.copyOf(Precision.DOUBLE, new double[] {1, 2, 2, 1}, 2, 2)))
          .isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 300, 700})
  void pivotingFindsTheRankAndFactorsWhatItKeeps(int width) {
    int size = 600;
    double[] points = new SplittableRandom(width).doubles((long) size * width, -1, 1).toArray();
    PivotedCholesky.Entries gram =
        (rows, columns, into) -> {
          for (int i = 0; i < rows.length; i++) {
            for (int j = 0; j < columns.length; j++) {
              into.set(
                  i, j, Vectors.dot(points, rows[i] * width, points, columns[j] * width, width));
            }
          }
        };
    double[] diagonal =
        IntStream.range(0, size)
            .mapToDouble(i -> Vectors.dot(points, i * width, points, i * width, width))
            .toArray();
    try (Arena arena = new Arena()) {
      PivotedCholesky.Result result = PivotedCholesky.of(arena, gram, diagonal, () -> false);
      int rank = Math.min(size, width);
      assertThat(result.kept()).hasSize(rank).doesNotHaveDuplicates();
      assertThat(result.leftOver()).isLessThan(1e-9);
      Matrix difference = arena.matrix(Precision.DOUBLE, rank, rank);
      gram.fill(result.kept(), result.kept(), difference);
      Products.multiply(-1, result.factor(), false, result.factor(), true, 1, difference);
      assertThat(Arrays.stream(difference.toArray()).map(Math::abs).max().orElseThrow())
          .isLessThan(1e-10);
    }
  }

  @Test
  void aSquareRootSquaresBack() {
    double[] root = Spectrum.of(new double[] {5, 4, 4, 5}, 2).map(Math::sqrt);
    assertThat(root).containsExactly(new double[] {2, 1, 1, 2}, within(1e-14));
  }

  /** Only the pages that are touched are ever committed. */
  @Test
  void aMatrixMayExceedTheLargestBuffer() {
    try (Arena arena = new Arena()) {
      Matrix huge = arena.matrix(Precision.DOUBLE, 17_000, 17_000);
      Matrix corner = huge.block(16_998, 16_998, 2, 2);
      corner.writeAll(new double[] {1, 2, 3, 4}, 0);
      Matrix square = arena.matrix(Precision.DOUBLE, 2, 2);
      Products.multiply(1, corner, false, corner, false, 0, square);
      assertThat(square.toArray()).containsExactly(7, 10, 15, 22);
    }
  }

  @Test
  void misuseThrowsInsteadOfTouchingMemory() {
    Matrix matrix;
    try (Arena arena = new Arena()) {
      matrix = arena.matrix(Precision.FLOAT, 2, 3);
      assertThatThrownBy(() -> matrix.block(1, 1, 2, 2))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> Products.multiply(1, matrix, false, matrix, false, 0, matrix))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> matrix.get(0, 0)).isInstanceOf(IllegalStateException.class);
  }
}

package representer.model.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import representer.linalg.Vectors;

/** From a reference at 0, a product of columns is shared equally among them. */
class ShapleyTest {
  private static double[] values(ToDoubleFunction<double[]> f, double[] row, int order) {
    int width = row.length;
    double[] reference = new double[width];
    double[][] values =
        new Shapley(
                (points, count) ->
                    IntStream.range(0, count)
                        .mapToDouble(p -> f.applyAsDouble(Vectors.row(points, p, width)))
                        .toArray(),
                IntStream.range(0, width).mapToObj(j -> new int[] {j}).toList(),
                reference,
                row)
            .values(
                new double[] {f.applyAsDouble(reference)},
                new double[] {f.applyAsDouble(row)},
                order);
    return Arrays.stream(values).mapToDouble(value -> value[0]).toArray();
  }

  private static double[] counting(int width) {
    return IntStream.rangeClosed(1, width).asDoubleStream().toArray();
  }

  private static double triple(double[] x) {
    return 7 + x[0] * x[1] * x[2] + x[2] * x[3] + x[4] * x[4];
  }

  @Test
  void fewColumnsAreExact() {
    assertThat(values(ShapleyTest::triple, counting(6), Integer.MAX_VALUE))
        .containsExactly(new double[] {2, 2, 8, 6, 25, 0}, within(1e-12));
  }

  @Test
  void pairsAreExactAmongManyColumns() {
    assertThat(values(x -> x[2] * x[3] + x[3] * x[39] + x[4] * x[4], counting(40), 2))
        .containsExactly(
            IntStream.range(0, 40)
                .mapToDouble(j -> j == 2 ? 6 : j == 3 ? 86 : j == 4 ? 25 : j == 39 ? 80 : 0)
                .toArray(),
            within(1e-12));
  }

  @Test
  void sampledOrdersAddUpAndAreClose() {
    double[] values = values(ShapleyTest::triple, counting(12), Integer.MAX_VALUE);
    assertThat(Arrays.stream(values).sum()).isCloseTo(43, within(1e-12));
    assertThat(values)
        .containsExactly(Arrays.copyOf(new double[] {2, 2, 8, 6, 25}, 12), within(0.8));
  }
}

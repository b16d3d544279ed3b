package representer.space.dictionary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.Toy;
import representer.rows.stats.Moments;
import representer.space.Units;

class DictionaryTest {
  private static final int ROWS = 700;
  private static final int WIDTH = 4;
  private static final Block BLOCK = Toy.regression(ROWS, WIDTH, 3).blocks(ROWS).get(0);

  private static Union dictionary(String names) {
    Moments moments = new Moments(WIDTH);
    IntStream.range(0, ROWS).forEach(i -> moments.add(BLOCK.x(), i * WIDTH, 1));
    Function<IntToDoubleFunction, double[]> each =
        value -> IntStream.range(0, WIDTH).mapToDouble(value).toArray();
    List<Option<?>> options =
        Dictionaries.names().stream().flatMap(name -> Dictionaries.options(name).stream()).toList();
    return Dictionaries.join(
        Dictionaries.parse(names),
        new Domain(
            each.apply(moments::mean),
            each.apply(moments::deviation),
            each.apply(moments::min),
            each.apply(moments::max),
            BLOCK.x(),
            false,
            230,
            1,
            Settings.of(options, Map.of("interactions", "true"))));
  }

  private static double[][] matrix(Union dictionary) {
    return LongStream.range(0, dictionary.size())
        .mapToObj(dictionary::atom)
        .map(
            atom ->
                IntStream.range(0, ROWS)
                    .mapToDouble(i -> atom.at(Vectors.row(BLOCK.x(), i, WIDTH)))
                    .toArray())
        .toArray(double[][]::new);
  }

  @ParameterizedTest
  @ValueSource(strings = {"linear", "relu", "hinge", "fourier", "gaussian", "linear,relu,hinge"})
  void productsMatchTheMatrixAndKeepTheirBounds(String names) {
    Union dictionary = dictionary(names);
    double[][] z = matrix(dictionary);
    int size = z.length;
    long[] all = LongStream.range(0, size).toArray();
    SplittableRandom random = new SplittableRandom(1);
    double[] residuals =
        random.ints(ROWS, 0, 2).mapToDouble(bit -> (2.0 * bit - 1) / ROWS).toArray();
    double[] theta = random.doubles(size).toArray();
    double[] sums = new double[size];
    double[] floatSums = new double[size];
    double[] gram = new double[(size - 1) * size];
    double[] f = new double[ROWS];
    try (Arena arena = new Arena()) {
      Design design = dictionary.design(all, Precision.DOUBLE, arena);
      design.correlate(BLOCK, residuals, 1, sums);
      design.square(BLOCK, Arrays.stream(residuals).map(Math::abs).toArray(), 1, gram);
      dictionary.design(all, Precision.FLOAT, arena).correlate(BLOCK, residuals, 1, floatSums);
      IntStream.range(0, size).forEach(j -> Vectors.add(theta[j], z[j], f));
      assertThat(design.combine(BLOCK, theta, 1)).containsExactly(f, within(1e-10));
    }
    assertThat(sums)
        .containsExactly(
            Arrays.stream(z).mapToDouble(atom -> Vectors.dot(atom, residuals)).toArray(),
            within(1e-13));
    assertThat(floatSums).containsExactly(sums, within(dictionary.floatError()));
    assertThat(dictionary.floatError()).isLessThan(2e-3);
    assertThat(Arrays.stream(z).flatMapToDouble(Arrays::stream).map(Math::abs).max().orElseThrow())
        .isLessThanOrEqualTo(dictionary.reach());
    for (int j = 1; j < size; j++) {
      double[] one = z[j];
      double[] other = z[j / 2];
      assertThat(gram[(j - 1) * size + j / 2])
          .isCloseTo(
              IntStream.range(0, ROWS)
                  .mapToDouble(i -> Math.abs(residuals[i]) * one[i] * other[i])
                  .sum(),
              within(1e-12));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"relu", "hinge", "fourier", "gaussian"})
  void atomsAreDistinctAndNoMoreThanAsked(String name) {
    Union dictionary = dictionary(name);
    assertThat(dictionary.size()).isBetween(100L, 230L);
    assertThat(
            LongStream.range(0, dictionary.size())
                .mapToObj(j -> Arrays.toString(dictionary.atom(j).parameters())))
        .doesNotHaveDuplicates();
  }

  @Test
  void formulasAreInTheUsersUnits() {
    Units units = new Units(List.of("age", "time"), new double[] {40, 1e9}, new double[] {10, 2});
    assertThat(new ReluAtoms().formula(new double[] {0.6, -0.8, 0.5}, units).text())
        .isEqualTo("max(0, 0.06 * age - 0.4 * (time - 1000000000) - 1.9)");
    assertThat(new FourierAtoms().formula(new double[] {-1, 0, 0}, units).text())
        .isEqualTo("cos(-0.1 * age + 0 * (time - 1000000000) + 4)");
    assertThat(new GaussianAtoms().formula(new double[] {-5, 0.25, 0.5}, units).text())
        .isEqualTo("exp(-(((age + 10) / 5)^2 + ((time - 1000000000.5) / 1)^2) / 2)");
    assertThat(new HingeAtoms().formula(new double[] {0, -1, 1, 1, 1, 1}, units))
        .isEqualTo(new AtomFamily.Formula("max(0, 50 - age) * max(0, time - 1000000002)", 0.05, 0));
  }
}

package representer.linalg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The stated accuracy, over the whole of each stated range. */
class VectorMathTest {
  private static final int COUNT = 400_000;

  /** Magnitudes spread evenly in their logarithm, with a dense stretch up to 40. */
  private static double[] magnitudes(double most) {
    SplittableRandom random = new SplittableRandom(1);
    return IntStream.range(0, COUNT)
        .mapToDouble(
            i -> i % 2 == 0 ? 40.0 * i / COUNT : Math.exp(random.nextDouble(-30, Math.log(most))))
        .toArray();
  }

  private static float[] floats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  private static double worst(IntToDoubleFunction error) {
    return IntStream.range(0, COUNT).mapToDouble(error).map(Math::abs).max().orElseThrow();
  }

  private static double angle(double turns) {
    return 2 * Math.PI * Math.IEEEremainder(turns, 1);
  }

  private static double[] signed(double most) {
    double[] turns = magnitudes(most);
    Arrays.setAll(turns, i -> i % 3 == 0 ? -turns[i] : turns[i]);
    return turns;
  }

  @Test
  void floatSinesAndCosines() {
    float[] turns = floats(signed(VectorMath.MOST_FLOAT_TURNS));
    float[] cosines = turns.clone();
    float[] sines = new float[COUNT];
    VectorMath.sinCos(cosines, sines, 2);
    assertThat(worst(i -> cosines[i] / 2 - Math.cos(angle(turns[i])))).isLessThan(1e-6);
    assertThat(worst(i -> sines[i] / 2 - Math.sin(angle(turns[i])))).isLessThan(1e-6);
  }

  @Test
  void doubleSinesAndCosines() {
    double[] turns = signed(VectorMath.MOST_DOUBLE_TURNS);
    double[] cosines = turns.clone();
    double[] sines = new double[COUNT];
    VectorMath.sinCos(cosines, sines, 2);
    assertThat(worst(i -> cosines[i] / 2 - Math.cos(angle(turns[i])))).isLessThan(2e-15);
    assertThat(worst(i -> sines[i] / 2 - Math.sin(angle(turns[i])))).isLessThan(2e-15);
  }

  @Test
  void exponentials() {
    double[] x = magnitudes(Float.MAX_VALUE);
    x[1] = Double.POSITIVE_INFINITY;
    float[] narrow = floats(x);
    float[] single = narrow.clone();
    double[] twice = x.clone();
    VectorMath.exp(single, -1);
    VectorMath.exp(twice, -1);
    assertThat(worst(i -> single[i] - Math.exp(-narrow[i]))).isLessThan(3e-7);
    assertThat(worst(i -> twice[i] - Math.exp(-x[i]))).isLessThan(6e-16);
    assertThat(twice[0]).isEqualTo(1);
  }

  @Test
  void arcCosines() {
    assertThat(
            worst(
                i ->
                    VectorMath.acos(2.0 * i / (COUNT - 1) - 1)
                        - Math.acos(2.0 * i / (COUNT - 1) - 1)))
        .isLessThan(1e-15);
  }
}

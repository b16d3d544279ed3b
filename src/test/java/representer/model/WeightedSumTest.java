package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.loss.Link;
import representer.model.internal.Constant;
import representer.model.internal.FittedFunction;
import representer.model.internal.Network;
import representer.model.internal.WeightedSum;

class WeightedSumTest {
  private static final double[] WEIGHTS = {0.25, 0.75};

  private static double[] mixed(double[] first, double[] second) {
    return new WeightedSum(List.of(new Constant(first), new Constant(second)), WEIGHTS, true)
        .at(new double[1]);
  }

  @Test
  void probabilitiesAreAveraged() {
    double[] scores = mixed(new double[] {5, 5, 5 + Math.log(2)}, new double[] {Math.log(8), 0, 0});

    assertThat(Link.SOFTMAX.inverse(scores))
        .containsExactly(new double[] {0.6625, 0.1375, 0.2}, within(1e-14));
    assertThat(mixed(new double[] {0}, new double[] {Math.log(9)})[0])
        .isCloseTo(Math.log(0.8 / 0.2), within(1e-14));
  }

  @Test
  void sureMembersDoNotOverflow() {
    assertThat(mixed(new double[] {2000}, new double[] {3000})[0])
        .isCloseTo(2000 + Math.log(4), within(1e-9));
  }

  private static FittedFunction affine(int outputs, SplittableRandom random) {
    return new Network(
        List.of(
            new Network.Layer(
                random.doubles(2L * outputs, -2, 2).toArray(),
                random.doubles(outputs).toArray(),
                false)),
        new double[0],
        null);
  }

  @ParameterizedTest
  @CsvSource({"1, true", "3, true", "2, false"})
  void jacobiansMatchFiniteDifferences(int outputs, boolean ofProbabilities) {
    SplittableRandom random = new SplittableRandom(outputs);
    FittedFunction sum =
        new WeightedSum(
            List.of(affine(outputs, random), affine(outputs, random)), WEIGHTS, ofProbabilities);
    double[] x = {0.3, -0.8, 1.1, 0.4};
    double[] jacobians = sum.jacobians(x, 2);

    for (int k = 0; k < x.length; k++) {
      double[] up = x.clone();
      double[] down = x.clone();
      up[k] += 1e-6;
      down[k] -= 1e-6;
      for (int c = k / 2 * outputs; c < (k / 2 + 1) * outputs; c++) {
        assertThat(jacobians[2 * c + k % 2])
            .isCloseTo((sum.atAll(up, 2)[c] - sum.atAll(down, 2)[c]) / 2e-6, within(1e-7));
      }
    }
  }
}

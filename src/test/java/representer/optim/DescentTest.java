package representer.optim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DescentTest {
  /** With three distinct preconditioned eigenvalues, conjugate gradient ends in three steps. */
  @Test
  void conjugateGradientEndsInAsManyStepsAsEigenvalues() {
    Descent descent = new ConjugateGradient();
    double[] x = new double[30];
    for (int evaluation = 0; evaluation <= 3; evaluation++) {
      double[] at = x;
      double[] gradient =
          IntStream.range(0, 30).mapToDouble(i -> (1 + i) * (1 + i % 3) * (at[i] - 1)).toArray();
      double value = IntStream.range(0, 30).mapToDouble(i -> gradient[i] * (at[i] - 1) / 2).sum();
      x =
          descent.next(
              new Evaluation(
                  at,
                  value,
                  gradient,
                  IntStream.range(0, 30).mapToDouble(i -> gradient[i] / (1 + i)).toArray()));
    }
    assertThat(Arrays.stream(x).boxed()).allMatch(value -> Math.abs(value - 1) < 1e-12);
  }

  /** Huber's function is linear far out, where a step shows no curvature at all. */
  @Test
  void quasiNewtonCrossesALinearStretch() {
    Descent descent = new QuasiNewton();
    double[] x = {1e4, -30};
    for (int evaluation = 0; evaluation < 80; evaluation++) {
      double[] gradient = Arrays.stream(x).map(v -> Math.max(-1, Math.min(1, v))).toArray();
      double value =
          1 + gradient[0] * (x[0] - gradient[0] / 2) + gradient[1] * (x[1] - gradient[1] / 2);
      x = descent.next(new Evaluation(x, value, gradient, gradient));
    }
    assertThat(x).containsExactly(new double[2], within(1e-9));
  }
}

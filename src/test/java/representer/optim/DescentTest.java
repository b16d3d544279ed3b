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

  /** Preconditioning by D^2 is the same as minimising over z = D x. */
  @Test
  void aPreconditionerIsAChangeOfVariables() {
    double[] d = {1, 30, 0.2};
    Descent preconditioned = new QuasiNewton();
    Descent plain = new QuasiNewton();
    double[] x = new double[3];
    double[] z = new double[3];
    for (int step = 0; step < 8; step++) {
      Evaluation atX = logSumCosh(times(x, d, 1));
      double[] gradient = times(atX.gradient(), d, 1);
      x = preconditioned.next(new Evaluation(x, atX.value(), gradient, times(gradient, d, -2)));
      z = plain.next(logSumCosh(z));
      assertThat(times(x, d, 1)).containsExactly(z, within(1e-9));
    }
    assertThat(z).containsExactly(new double[] {1, 2, 3}, within(0.05));
  }

  private static Evaluation logSumCosh(double[] z) {
    double sum = IntStream.range(0, 3).mapToDouble(i -> Math.cosh(z[i] - 1 - i)).sum();
    double[] gradient =
        IntStream.range(0, 3).mapToDouble(i -> Math.sinh(z[i] - 1 - i) / sum).toArray();
    return new Evaluation(z, Math.log(sum), gradient, gradient);
  }

  private static double[] times(double[] v, double[] d, int power) {
    return IntStream.range(0, v.length).mapToDouble(i -> v[i] * Math.pow(d[i], power)).toArray();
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

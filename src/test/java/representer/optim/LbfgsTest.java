package representer.optim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class LbfgsTest {
  @Test
  void followsRosenbrocksValley() {
    Lbfgs.Objective valley =
        (x, gradient) -> {
          double off = x[1] - x[0] * x[0];
          gradient[0] = 2 * (x[0] - 1) - 400 * x[0] * off;
          gradient[1] = 200 * off;
          return (x[0] - 1) * (x[0] - 1) + 100 * off * off;
        };
    assertThat(Lbfgs.minimise(valley, 2, 100, () -> false))
        .containsExactly(new double[] {1, 1}, within(1e-6));
  }

  @Test
  void followsAKink() {
    Lbfgs.Objective creased =
        (x, gradient) -> {
          double sign = Math.signum(x[0] - 2 * x[1] - 1);
          gradient[0] = sign + x[0] - 3;
          gradient[1] = -2 * sign + x[1] - 1;
          return Math.abs(x[0] - 2 * x[1] - 1)
              + (Math.pow(x[0] - 3, 2) + Math.pow(x[1] - 1, 2)) / 2;
        };
    assertThat(Lbfgs.minimise(creased, 2, 100, () -> false))
        .containsExactly(new double[] {3, 1}, within(1e-2));
  }

  @Test
  void whiteningSolvesAndLeavesOutDependentCoordinates() {
    Whitening factor = new Whitening(new double[][] {{4, 2, 6}, {2, 2, 4}, {6, 4, 10}});
    assertThat(factor.restore(factor.whiten(new double[] {8, 6, 14})))
        .containsExactly(new double[] {1, 2, 0}, within(1e-12));
  }
}

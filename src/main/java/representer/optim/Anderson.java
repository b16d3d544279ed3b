package representer.optim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import representer.linalg.Vectors;

/** Guesses the limit of an iteration: the affine mix of its last points whose steps cancel best. */
final class Anderson {
  private static final int STEPS = 5;
  private static final double RIDGE = 1e-12;

  private final List<double[]> points = new ArrayList<>();

  /** Takes the next point. After every few it returns a guess, and starts afresh. */
  Optional<double[]> extrapolate(double[] point) {
    points.add(point);
    if (points.size() <= STEPS) {
      return Optional.empty();
    }
    double[][] steps = new double[STEPS][];
    Arrays.setAll(steps, k -> Vectors.plus(points.get(k + 1), -1, points.get(k)));
    UpdatedCholesky factor = new UpdatedCholesky();
    for (int k = 0; k < STEPS; k++) {
      double[] step = steps[k];
      factor.append(
          Arrays.stream(steps, 0, k + 1).mapToDouble(other -> Vectors.dot(step, other)).toArray(),
          RIDGE);
    }
    double[] mix = new double[STEPS];
    Arrays.fill(mix, 1);
    factor.solve(mix);
    double total = Arrays.stream(mix).sum();
    double[] guess = new double[point.length];
    for (int k = 0; k < STEPS; k++) {
      Vectors.add(mix[k] / total, points.get(k + 1), guess);
    }
    points.clear();
    return Double.isFinite(total) && total > 0 ? Optional.of(guess) : Optional.empty();
  }
}

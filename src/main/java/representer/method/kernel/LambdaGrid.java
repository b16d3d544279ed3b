package representer.method.kernel;

import java.util.Arrays;
import java.util.Optional;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.tuning.PathSearch;
import representer.fit.tuning.Walk;
import representer.loss.Loss;
import representer.rows.sample.Sample;
import representer.space.KernelSpec;

/**
 * The lambdas that tuning chooses among: two a decade, up to 100 times the kernel's mean diagonal,
 * in the units of the loss. A lambda that the user gave stands at every level.
 *
 * @param unit the power of ten nearest that mean
 * @param lowest the level below which rounding would keep a gap from being proved
 */
record LambdaGrid(Optional<Double> given, int unit, int lowest, int highest) {
  private static final int PER_DECADE = 2;
  private static final int LOWEST_SQUARED = -12 * PER_DECADE;
  private static final int LOWEST_OTHER = -9 * PER_DECADE;
  private static final int HIGHEST = 2 * PER_DECADE;

  static LambdaGrid of(Problem problem, KernelSpec kernel, Sample sample) {
    double[] diagonal = kernel.sections(sample.x(), sample.width()).diagonal();
    int unit = (int) Math.round(Math.log10(Arrays.stream(diagonal).average().orElseThrow()));
    int lowest = problem.loss().isSquared() ? LOWEST_SQUARED : LOWEST_OTHER;
    int shift = levels(problem.curvatureUnit());
    return new LambdaGrid(
        problem.settings().find(FitOptions.LAMBDA), unit, lowest + shift, HIGHEST + shift);
  }

  /**
   * Returns the grid for least squares standing in for a loss, which scales lambda by its
   * curvature.
   */
  LambdaGrid standIn(Loss loss) {
    return new LambdaGrid(
        given.map(lambda -> lambda / loss.curvature()),
        unit,
        lowest - levels(loss.curvature()),
        HIGHEST);
  }

  /** Returns the levels by which lambda rises when it is multiplied by the factor. */
  static int levels(double factor) {
    return (int) Math.round(PER_DECADE * Math.log10(factor));
  }

  double at(int level) {
    return given.orElse(Math.pow(10, unit + (double) Math.max(lowest, level) / PER_DECADE));
  }

  /** Walks downhill from a level at each stride in turn, {@code reach} lambdas a side at once. */
  Choice search(PathSearch search, KernelSpec kernel, int start, int reach, int... strides) {
    Walk<PathSearch.Trial> walk = search.walk(lowest, highest, this::at);
    if (given.isPresent()) {
      walk.visit(start);
    } else {
      for (int k = 0; k < strides.length; k++) {
        walk.descend(k == 0 ? start : walk.best(), strides[k], reach);
      }
    }
    return new Choice(
        kernel, walk.result().lambda(), walk.best(), walk.result().heldOut().scores());
  }
}

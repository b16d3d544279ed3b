package representer.study;

import java.util.List;
import java.util.SplittableRandom;
import representer.linalg.Vectors;
import representer.options.Settings;

/** The sum over k of left_k (right_k . x) / k: a matrix with singular values 1, 1/2, 1/3, ... */
record LinearMap(double[][] left, double[][] right) implements Target {
  static final TargetFamily FAMILY =
      new TargetFamily(
          "linear-map",
          "A random matrix of low rank, with singular values 1, 1/2, 1/3, ... and standard normal x.",
          List.of(
              TargetOptions.DIMENSION,
              TargetOptions.OUTPUTS,
              TargetOptions.RANK,
              TargetOptions.SEED),
          LinearMap::of);

  private static LinearMap of(Settings settings) {
    int rank =
        TargetOptions.rank(settings, List.of(TargetOptions.DIMENSION, TargetOptions.OUTPUTS));
    SplittableRandom random = TargetOptions.random(settings);
    return new LinearMap(
        Distribution.frame(rank, settings.get(TargetOptions.OUTPUTS), random),
        Distribution.frame(rank, settings.get(TargetOptions.DIMENSION), random));
  }

  @Override
  public int dimension() {
    return right[0].length;
  }

  @Override
  public int outputs() {
    return left[0].length;
  }

  @Override
  public double[] values(double[] x) {
    double[] sum = new double[outputs()];
    for (int k = 0; k < left.length; k++) {
      Vectors.add(Vectors.dot(right[k], x) / (k + 1), left[k], sum);
    }
    return sum;
  }

  @Override
  public double[] draw(long index, SplittableRandom random) {
    return Distribution.NORMAL.draw(dimension(), random);
  }
}

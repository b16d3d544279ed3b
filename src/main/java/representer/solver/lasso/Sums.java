package representer.solver.lasso;

import representer.data.Pass;
import representer.linalg.Vectors;

/** A pass whose accumulator is a few arrays, which add. */
interface Sums extends Pass<double[][]> {
  @Override
  default double[][] merge(double[][] left, double[][] right) {
    for (int k = 0; k < left.length; k++) {
      Vectors.add(1, right[k], left[k]);
    }
    return left;
  }
}

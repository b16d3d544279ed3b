package representer.solver.measure;

import representer.data.Pass;
import representer.linalg.Vectors;

/** A pass whose accumulator is a few arrays that add up. */
interface ArraySums extends Pass<double[][]> {
  @Override
  default double[][] merge(double[][] left, double[][] right) {
    for (int part = 0; part < left.length; part++) {
      Vectors.add(1, right[part], left[part]);
    }
    return left;
  }
}

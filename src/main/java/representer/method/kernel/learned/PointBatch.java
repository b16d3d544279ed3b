package representer.method.kernel.learned;

import java.util.List;

/**
 * The points of one step.
 *
 * @param x row-major, and robustly scaled
 * @param parts the points that are held out together; at least two parts
 */
record PointBatch(double[] x, double[] targets, double[] weights, List<int[]> parts) {
  int size() {
    return weights.length;
  }

  int outputs() {
    return targets.length / size();
  }
}

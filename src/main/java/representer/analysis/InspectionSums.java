package representer.analysis;

import java.io.Serializable;
import java.util.Arrays;
import representer.linalg.Vectors;
import representer.rows.sample.LeastKeys;

/** The weighted sums of one pass over a function's gradients and a network's neurons. */
final class InspectionSums implements Serializable {
  private static final long serialVersionUID = 1;

  /** The distinct rows on which a network's ranks are measured. */
  static final int PROBES = 256;

  long rows;
  double weight;

  /** The sum of J' J, or its sketch. */
  final double[] product;

  /** The diagonal of the sum of J' J. */
  final double[] squares;

  /** For each layer of a network, the rows on which each unit is above 0. */
  final long[][] firing;

  /** The rows with the least hashes, which are the same in any layout. */
  final LeastKeys<double[]> probes = new LeastKeys<>(PROBES);

  InspectionSums(int width, int[] units) {
    product = new double[InspectionPass.sketchRows(width) * width];
    squares = new double[width];
    firing = Arrays.stream(units).mapToObj(long[]::new).toArray(long[][]::new);
  }

  /** Returns the probes, row-major. */
  double[] probes() {
    return probes.values().stream().flatMapToDouble(Arrays::stream).toArray();
  }

  InspectionSums add(InspectionSums other) {
    rows += other.rows;
    weight += other.weight;
    Vectors.add(1, other.product, product);
    Vectors.add(1, other.squares, squares);
    for (int l = 0; l < firing.length; l++) {
      for (int k = 0; k < firing[l].length; k++) {
        firing[l][k] += other.firing[l][k];
      }
    }
    probes.addAll(other.probes);
    return this;
  }
}

package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import representer.linalg.Precision;
import representer.linalg.Simd;
import representer.linalg.Vectors;
import representer.space.continuum.Continuum;
import representer.space.continuum.Polynomials;

/**
 * The functions that a fit chooses from.
 *
 * @param width the number of features
 * @param scale their root mean square deviation
 * @param allowsFloat whether slides and searches may use {@link ReluEvaluator}
 */
record MeasureSpace(
    Continuum family, Polynomials free, int width, int outputs, double scale, boolean allowsFloat)
    implements Serializable {
  /** Returns the precision in which this process can slide and search. */
  Precision fastest() {
    return allowsFloat && Simd.isAvailable() ? Precision.FLOAT : Precision.DOUBLE;
  }

  /** Returns the length of u. */
  int inputs() {
    return width + (family.isRadial() ? 2 : 1);
  }

  /** Returns how many numbers of a measure are fitted. */
  long parameters(AtomicMeasure measure) {
    return (long) measure.size() * (width + outputs) + measure.polynomial().length;
  }

  /** Returns each atom's u, row-major. */
  double[] weights(List<double[]> positions) {
    int inputs = inputs();
    double[] weights = new double[positions.size() * inputs];
    for (int j = 0; j < positions.size(); j++) {
      System.arraycopy(family.weights(positions.get(j)), 0, weights, j * inputs, inputs);
    }
    return weights;
  }

  double[] gains(List<double[]> positions) {
    return positions.stream().mapToDouble(family::gain).toArray();
  }

  /** Returns a row an atom, each times that atom's factor. */
  double[] timesEach(double[] factors, double[] rows) {
    double[] product = new double[rows.length];
    Arrays.setAll(product, i -> factors[i / outputs] * rows[i]);
    return product;
  }

  /** Returns the multipliers of the links. */
  double[] amplitudes(AtomicMeasure measure) {
    return timesEach(gains(measure.positions()), measure.coefficients());
  }

  /** Returns how far apart two atoms are, in strides. */
  double distance(double[] one, double[] other) {
    double[] near = family.align(other, one);
    double slopes = Vectors.squaredDistance(one, 0, near, 0, width);
    double last = one[width] - near[width];
    return Math.sqrt((family.isRadial() ? slopes : slopes * scale * scale) + last * last)
        / Math.min(family.stride(one), family.stride(other));
  }

  /** Returns the first few atoms that are each some way from all those before them. */
  <T> List<T> varied(List<T> ranked, Function<T, double[]> position, int most, double apart) {
    List<T> kept = new ArrayList<>();
    for (T atom : ranked) {
      if (kept.size() < most
          && kept.stream()
              .allMatch(each -> distance(position.apply(each), position.apply(atom)) > apart)) {
        kept.add(atom);
      }
    }
    return kept;
  }
}

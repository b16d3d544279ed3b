package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import representer.fit.tuning.PathPoint;
import representer.linalg.Vectors;
import representer.method.sparse.AtomSum;

/**
 * A function: a polynomial plus a few atoms.
 *
 * @param coefficients a row an atom, and an entry an output
 * @param polynomial a row a monomial
 */
record AtomicMeasure(
    int outputs, List<double[]> positions, double[] coefficients, double[] polynomial)
    implements AtomSum<AtomicMeasure>, Serializable {

  /** Returns the same function with more atoms, whose coefficients are 0. */
  AtomicMeasure plus(List<double[]> fresh) {
    return new AtomicMeasure(
        outputs,
        Stream.concat(positions.stream(), fresh.stream()).toList(),
        Arrays.copyOf(coefficients, coefficients.length + fresh.size() * outputs),
        polynomial);
  }

  /** Returns this function plus a multiple of another, with the atoms of both. */
  AtomicMeasure plus(double factor, AtomicMeasure other) {
    AtomicMeasure both = plus(other.positions);
    double[] added = Vectors.times(factor, other.coefficients);
    System.arraycopy(added, 0, both.coefficients, coefficients.length, added.length);
    return both.with(both.coefficients, Vectors.plus(polynomial, factor, other.polynomial));
  }

  @Override
  public AtomicMeasure keep(int[] atoms) {
    return new AtomicMeasure(
        outputs,
        Arrays.stream(atoms).mapToObj(positions::get).toList(),
        Vectors.rows(coefficients, atoms, outputs),
        polynomial);
  }

  @Override
  public AtomicMeasure with(double[] otherCoefficients, double[] otherPolynomial) {
    return new AtomicMeasure(outputs, positions, otherCoefficients, otherPolynomial);
  }

  @Override
  public double[] free() {
    return polynomial;
  }

  PathPoint<AtomicMeasure> toPoint(double lambda, double loss, double gap, int rounds) {
    return new PathPoint<>(lambda, this, loss, norm(), gap, rounds);
  }
}

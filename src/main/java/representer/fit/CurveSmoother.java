package representer.fit;

import java.util.Arrays;
import java.util.List;
import representer.feature.Warp;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Vectors;

/**
 * Weighted least squares by a broken line in one input, with knots at its quantiles and a penalty
 * on second differences: a P-spline, at several strengths.
 */
final class CurveSmoother {
  private static final int PIECES = 23;

  /** Over the mean weight at a knot. They run from a straight line to nearly no penalty. */
  private static final double[] PENALTIES = {1e4, 300, 30, 3, 0.3, 0.01};

  /** Keeps a knot that no row reaches at 0. */
  private static final double RIDGE = 1e-6;

  /** Where each row lies among the knots: on which piece, and how far along it. */
  record Places(double[] knots, int[] pieces, double[] shares) {
    static Places of(double[] column) {
      double[] knots = Warp.knotsOf(column, PIECES);
      int[] pieces = Arrays.stream(column).mapToInt(value -> Warp.piece(knots, value)).toArray();
      double[] shares = new double[column.length];
      Arrays.setAll(
          shares, i -> (column[i] - knots[pieces[i]]) / (knots[pieces[i] + 1] - knots[pieces[i]]));
      return new Places(knots, pieces, shares);
    }

    double at(double[] values, int row) {
      return (1 - shares[row]) * values[pieces[row]] + shares[row] * values[pieces[row] + 1];
    }
  }

  /**
   * @param values at the knots
   * @param gain the fall in the weighted sum of squares
   * @param freedom the trace of the smoother
   */
  record Smooth(double[] values, double gain, double freedom) {}

  private final Places places;
  private final double[] weights;
  private final int size;
  private final double[] gram;
  private final List<double[]> inverses;

  CurveSmoother(Places places, double[] weights) {
    this.places = places;
    this.weights = weights;
    size = places.knots().length;
    gram = new double[size * size];
    for (int i = 0; i < weights.length; i++) {
      double share = places.shares()[i];
      addSquare(weights[i], places.pieces()[i], gram, 1 - share, share);
    }
    double unit = Arrays.stream(weights).sum() / size;
    inverses = Arrays.stream(PENALTIES).mapToObj(penalty -> inverse(penalty * unit, unit)).toList();
  }

  private void addSquare(double factor, int from, double[] to, double... vector) {
    for (int j = 0; j < vector.length; j++) {
      for (int k = 0; k < vector.length; k++) {
        to[(from + j) * size + from + k] += factor * vector[j] * vector[k];
      }
    }
  }

  private double[] inverse(double penalty, double unit) {
    double[] system = gram.clone();
    double[] identity = new double[gram.length];
    for (int k = 0; k < size; k++) {
      addSquare(RIDGE * unit, k, system, 1);
      addSquare(1, k, identity, 1);
      if (k + 2 < size) {
        addSquare(penalty, k, system, 1, -2, 1);
      }
    }
    try (Arena arena = new Arena()) {
      Matrix factor = arena.copyOf(Precision.DOUBLE, system, size, size);
      Matrix inverse = arena.copyOf(Precision.DOUBLE, identity, size, size);
      if (!Cholesky.factor(factor)) {
        throw new ArithmeticException("the errors' weights overflowed, and nothing was saved");
      }
      Cholesky.solve(factor, inverse);
      return inverse.toArray();
    }
  }

  private double[] times(double[] matrix, double[] vector) {
    double[] product = new double[size];
    Arrays.setAll(product, k -> Vectors.dot(matrix, k * size, vector, 0, size));
    return product;
  }

  /** Returns the fit to a response at each strength of the penalty. */
  List<Smooth> smooth(double[] response) {
    double[] sums = new double[size];
    for (int i = 0; i < weights.length; i++) {
      sums[places.pieces()[i]] += weights[i] * response[i] * (1 - places.shares()[i]);
      sums[places.pieces()[i] + 1] += weights[i] * response[i] * places.shares()[i];
    }
    return inverses.stream()
        .map(
            inverse -> {
              double[] values = times(inverse, sums);
              double squares = Vectors.dot(values, times(gram, values));
              return new Smooth(
                  values, 2 * Vectors.dot(values, sums) - squares, Vectors.dot(inverse, gram));
            })
        .toList();
  }
}

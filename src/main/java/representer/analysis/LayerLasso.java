package representer.analysis;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Network.Layer;
import representer.optim.GramLasso;

/**
 * The multi-task lasso that picks some of one hidden layer's units to stand for all. With h the
 * layer's centred values and V the next layer's weights, it minimises
 *
 * <pre>E |D (V - U) h|^2 / 2 + lambda sum_k deviation(h_k) |D u_k|</pre>
 *
 * where D weighs each unit of the next layer by how much the outputs feel it. The units kept are
 * then refitted by least squares, which undoes the shrinkage.
 */
final class LayerLasso {
  /** Only the support is wanted, and a loose solve finds it. */
  private static final double ACCURACY = 0.01;

  /** It keeps near-copies from being refitted with huge weights of opposite sign. */
  private static final double RIDGE = 1e-10;

  private final Layer next;
  private final double[] mean;
  private final int[] varying;
  private final double[] deviations;
  private final double[][] correlations;

  /** E[V h h_k] / deviation(h_k), a row for each varying unit k; and the same times D. */
  private final double[] cross;

  private final double[] felt;
  private final GramLasso lasso;

  /** Solutions by their share of the lambda at which all is zero: theta, then the gradient. */
  private final NavigableMap<Double, double[][]> solved = new TreeMap<>();

  /** Takes the layer's means and covariance, and each of the next layer's sensitivities. */
  LayerLasso(Layer next, double[] mean, double[] covariance, double[] sensitivities) {
    this.next = next;
    this.mean = mean;
    int units = mean.length;
    int tasks = next.units();
    varying =
        IntStream.range(0, units)
            .filter(k -> Math.sqrt(covariance[k * units + k]) > 1e-13 * Math.abs(mean[k]))
            .toArray();
    deviations =
        Arrays.stream(varying).mapToDouble(k -> Math.sqrt(covariance[k * units + k])).toArray();
    double[] rows = Vectors.rows(covariance, varying, units);
    Arrays.setAll(rows, at -> rows[at] / deviations[at / units]);
    correlations = new double[varying.length][varying.length];
    for (int j = 0; j < varying.length; j++) {
      for (int k = 0; k < varying.length; k++) {
        correlations[j][k] = rows[j * units + varying[k]] / deviations[k];
      }
    }
    cross = RowMajor.rowProducts(rows, next.weights(), units);
    felt = new double[cross.length];
    Arrays.setAll(felt, at -> cross[at] * Math.sqrt(sensitivities[at % tasks]));
    lasso = new GramLasso(correlations, tasks);
    solved.put(1.0, new double[][] {new double[felt.length], Vectors.times(-1, felt)});
  }

  /** Some units of the layer, ascending, and the next layer as it reads only those. */
  record Selection(int[] units, Layer next) {}

  /** Solves at a share of the lambda that keeps nothing, from the nearest sparser solution. */
  Selection at(double share) {
    int tasks = next.units();
    double[][] start = solved.ceilingEntry(share).getValue();
    double[] theta = start[0].clone();
    double[] gradient = start[1].clone();
    double top = Arrays.stream(RowMajor.rowNorms(felt, tasks)).max().orElse(0);
    lasso.solve(theta, gradient, share * top, 0, ACCURACY);
    solved.put(share, new double[][] {theta, gradient});
    return refit(
        IntStream.range(0, varying.length)
            .filter(k -> Vectors.rowNorm(theta, k, tasks) > 0)
            .toArray());
  }

  /**
   * Returns the refit of what is left of a selection after any number of its units have gone, the
   * least missed first. The lasso is indifferent between copies of a unit, and so may keep them
   * all.
   */
  IntFunction<Selection> thinning(Selection selection) {
    int[] support =
        Arrays.stream(selection.units())
            .map(unit -> Arrays.binarySearch(varying, unit))
            .filter(k -> k >= 0)
            .toArray();
    int size = support.length;
    if (size == 0) {
      return dropped -> refit(support);
    }
    int tasks = next.units();
    double[] identity = new double[size * size];
    IntStream.range(0, size).forEach(k -> identity[k * size + k] = 1);
    double[] fit =
        solve(support, Vectors.transpose(Vectors.rows(felt, support, tasks), size, tasks));
    int[] order =
        Elimination.order(
            split(solve(support, identity), size),
            split(Vectors.transpose(fit, tasks, size), size));
    return dropped ->
        refit(Arrays.stream(order).skip(dropped).map(k -> support[k]).sorted().toArray());
  }

  private Selection refit(int[] support) {
    int size = support.length;
    int tasks = next.units();
    double[] biases =
        Vectors.plus(next.biases(), 1, RowMajor.product(next.weights(), mean, mean.length));
    if (size == 0) {
      // A layer needs a unit, even if nothing reads it.
      return new Selection(new int[1], new Layer(new double[tasks], biases, next.isRelu()));
    }
    double[] weights =
        solve(support, Vectors.transpose(Vectors.rows(cross, support, tasks), size, tasks));
    Arrays.setAll(weights, at -> weights[at] / deviations[support[at % size]]);
    int[] units = Arrays.stream(support).map(k -> varying[k]).toArray();
    Vectors.add(-1, RowMajor.product(weights, Vectors.rows(mean, units, 1), size), biases);
    return new Selection(units, new Layer(weights, biases, next.isRelu()));
  }

  /** Returns each row of the sides times the support's inverse correlations. */
  private double[] solve(int[] support, double[] sides) {
    int size = support.length;
    double[] gram = new double[size * size];
    Arrays.setAll(
        gram,
        at ->
            correlations[support[at / size]][support[at % size]]
                + (at / size == at % size ? RIDGE : 0));
    try (Arena arena = new Arena()) {
      Matrix factor = arena.copyOf(Precision.DOUBLE, gram, size, size);
      Matrix solution = arena.copyOf(Precision.DOUBLE, sides, sides.length / size, size);
      if (!Cholesky.factor(factor)) {
        throw new ArithmeticException("a layer's correlations are not positive");
      }
      Cholesky.solve(factor, solution);
      return solution.toArray();
    }
  }

  private static double[][] split(double[] matrix, int rows) {
    return IntStream.range(0, rows)
        .mapToObj(k -> Vectors.row(matrix, k, matrix.length / rows))
        .toArray(double[][]::new);
  }
}

package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;

/** Merges and drops atoms, judging each change by the quadratic. */
final class AtomPruner {
  /** Atoms further apart than this many strides are not tried together. */
  private static final double NEAR = 0.5;

  /** Keeps the Gram matrix of near-copies definite. */
  private static final double DAMPING = 1e-8;

  /** Two atoms, and one between them that might replace both. */
  record Pair(int one, int other, double[] between) {}

  private final Quadratic metric;
  private final double lambda;
  private final int outputs;
  private final double[] theta;
  private final double[] gradient;
  private final boolean[] gone;

  AtomPruner(LossEvaluation<AtomicMeasure> evaluation, Quadratic metric, double lambda) {
    this.metric = metric;
    this.lambda = lambda;
    outputs = metric.outputs();
    theta = evaluation.function().coefficients().clone();
    gradient = metric.gradient(evaluation);
    gone = new boolean[evaluation.function().size()];
  }

  /** Pairs the atoms that are each other's nearest, at their centre of mass. */
  static List<Pair> pairs(MeasureSpace space, AtomicMeasure measure) {
    List<double[]> positions = measure.positions();
    int[] nearest = new int[measure.size()];
    double[] least = new double[measure.size()];
    Arrays.fill(least, NEAR);
    for (int j = 0; j < least.length; j++) {
      for (int k = 0; k < j; k++) {
        double distance = space.distance(positions.get(j), positions.get(k));
        if (distance < least[j]) {
          least[j] = distance;
          nearest[j] = k;
        }
        if (distance < least[k]) {
          least[k] = distance;
          nearest[k] = j;
        }
      }
    }
    List<Pair> pairs = new ArrayList<>();
    for (int j = 0; j < least.length; j++) {
      int k = nearest[j];
      if (least[j] < NEAR && k < j && nearest[k] == j) {
        double[] from = positions.get(j);
        double[] way = Vectors.plus(space.family().align(positions.get(k), from), -1, from);
        double share = measure.mass(k) / (measure.mass(j) + measure.mass(k));
        pairs.add(new Pair(j, k, space.family().canonical(Vectors.plus(from, share, way))));
      }
    }
    return pairs;
  }

  /**
   * Makes the merges that each cost the objective no more than an allowance. The pairs' middles
   * must be the last atoms, in order.
   */
  void merge(List<Pair> pairs, double allowance) {
    int first = gone.length - pairs.size();
    double[][] gram = metric.gram();
    for (int p = 0; p < pairs.size(); p++) {
      int[] atoms = {pairs.get(p).one(), pairs.get(p).other(), first + p};
      double[] products = gram[atoms[2]];
      double[] rows = new double[3 * outputs];
      for (int c = 0; c < outputs && products[atoms[2]] > 0; c++) {
        rows[2 * outputs + c] =
            (products[atoms[0]] * theta[atoms[0] * outputs + c]
                    + products[atoms[1]] * theta[atoms[1] * outputs + c])
                / products[atoms[2]];
      }
      if (cost(atoms, rows) <= allowance) {
        replace(atoms, rows);
      }
    }
  }

  /**
   * Drops the atoms that the others can best make up for, while they are too many or the budget
   * lasts. Near the optimum, dropping atom j costs the objective |a_j|^2 / 2 (G^-1)_jj.
   *
   * @param budget for all drops together, given the cost of the next
   */
  void prune(int most, DoubleUnaryOperator budget) {
    int[] support =
        IntStream.range(0, gone.length)
            .filter(j -> Vectors.rowNorm(theta, j, outputs) > 0)
            .toArray();
    double[][] inverse = inverse(metric.keep(support).gram());
    Arrays.fill(gone, true);
    Arrays.stream(support).forEach(j -> gone[j] = false);
    double[] savings = new double[support.length];
    double spent = 0;
    for (int left = support.length; left > 0; left--) {
      for (int j = 0; j < support.length; j++) {
        double mass = Vectors.rowNorm(theta, support[j], outputs);
        double cost = inverse[j][j] > 0 ? mass * mass / (2 * inverse[j][j]) : 0;
        savings[j] = gone[support[j]] ? Double.NEGATIVE_INFINITY : -cost;
      }
      int worst = Vectors.argMax(savings);
      spent -= savings[worst];
      if (left <= most && spent >= budget.applyAsDouble(-savings[worst])) {
        return;
      }
      double[] column = inverse[worst].clone();
      double[] row = Vectors.row(theta, support[worst], outputs);
      gone[support[worst]] = true;
      Arrays.fill(theta, support[worst] * outputs, (support[worst] + 1) * outputs, 0);
      for (int j = 0; j < support.length && column[worst] > 0; j++) {
        double share = gone[support[j]] ? 0 : column[j] / column[worst];
        Vectors.add(-share, column, inverse[j]);
        for (int c = 0; c < outputs; c++) {
          theta[support[j] * outputs + c] -= share * row[c];
        }
      }
    }
  }

  /** An atom that is a polynomial on the rows has a row of zeros, in the inverse too. */
  private static double[][] inverse(double[][] gram) {
    try (Arena arena = new Arena()) {
      double[][] inverse = Cholesky.inverse(factor(gram, gram.length, arena));
      IntStream.range(0, gram.length)
          .filter(j -> !(gram[j][j] > 0))
          .forEach(j -> inverse[j][j] = 0);
      return inverse;
    }
  }

  /** Returns the Cholesky factor of the first atoms' Gram matrix, damped as little as will do. */
  static Matrix factor(double[][] gram, int atoms, Arena arena) {
    Matrix factor = arena.matrix(Precision.DOUBLE, atoms, atoms);
    for (double damping = DAMPING; damping < 1; damping *= 100) {
      for (int j = 0; j < atoms; j++) {
        factor.write(j, gram[j], 0);
        factor.set(j, j, gram[j][j] > 0 ? (1 + damping) * gram[j][j] : 1);
      }
      if (Cholesky.factor(factor)) {
        return factor;
      }
    }
    throw new ArithmeticException("the fit diverged, and nothing was saved");
  }

  double[] coefficients() {
    return theta;
  }

  int[] kept() {
    return IntStream.range(0, gone.length).filter(j -> !gone[j]).toArray();
  }

  /** Returns the rise in the objective if these atoms had these coefficients. */
  private double cost(int[] atoms, double[] rows) {
    double[] old = Vectors.rows(theta, atoms, outputs);
    double[] change = Vectors.plus(rows, -1, old);
    double cost = Vectors.dot(change, Vectors.rows(gradient, atoms, outputs));
    for (int a = 0; a < atoms.length; a++) {
      cost += lambda * (Vectors.rowNorm(rows, a, outputs) - Vectors.rowNorm(old, a, outputs));
      for (int b = 0; b < atoms.length; b++) {
        double along = Vectors.dot(change, a * outputs, change, b * outputs, outputs);
        cost += metric.gram()[atoms[a]][atoms[b]] * along / 2;
      }
    }
    return cost;
  }

  private void replace(int[] atoms, double[] rows) {
    for (int a = 0; a < atoms.length; a++) {
      double[] products = metric.gram()[atoms[a]];
      for (int c = 0; c < outputs; c++) {
        double change = rows[a * outputs + c] - theta[atoms[a] * outputs + c];
        theta[atoms[a] * outputs + c] = rows[a * outputs + c];
        for (int j = 0; j < gone.length; j++) {
          gradient[j * outputs + c] += change * products[j];
        }
      }
      gone[atoms[a]] = Vectors.rowNorm(rows, a, outputs) == 0;
    }
  }
}

package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.optim.GramLasso;

/** The {@link Quadratic} about one solution, and its solver, kept as atoms come and go. */
final class GramCache {
  /** The most entries of the Gram matrix that one pass sums. */
  static final int MOST_IN_A_PASS = 1 << 22;

  private final LassoProblem lasso;
  private final LassoSolution about;
  private final int outputs;
  private Indices atoms = new Indices(new long[0]);
  private Quadratic quadratic;
  private double[] gradient = {};
  private double[] interceptGradient = {};
  private @Nullable GramLasso solver;

  GramCache(LassoProblem lasso, LassoSolution about, long[] atoms) {
    this.lasso = lasso;
    this.about = about;
    outputs = lasso.outputs();
    quadratic = Quadratic.of(outputs, new double[0][]);
    add(atoms);
  }

  Quadratic quadratic() {
    return quadratic;
  }

  Indices atoms() {
    return atoms;
  }

  /** Returns the correlation of two atoms, or 0 if either is constant. */
  double correlation(int one, int other) {
    double[][] gram = quadratic.gram();
    double product = gram[one][one] * gram[other][other];
    return product > 0 ? gram[one][other] / Math.sqrt(product) : 0;
  }

  /** Takes in new atoms, summing only their rows of the matrix. */
  void add(long[] fresh) {
    int first = atoms.size();
    long[] all = LongStream.concat(Arrays.stream(atoms.numbers()), Arrays.stream(fresh)).toArray();
    atoms = new Indices(all);
    gradient = Arrays.copyOf(gradient, all.length * outputs);
    solver = null;
    List<double[]> rows = new ArrayList<>();
    do {
      int end = Math.min(all.length, first + MOST_IN_A_PASS / (all.length + 1 + outputs));
      double[][] sums =
          lasso
              .rows()
              .run(
                  new DictionaryGramPass(
                      lasso.risk(), lasso.stack(List.of(about)), Arrays.copyOf(all, end), first));
      if (first == 0) {
        // A term whose square is 0 is left out, which holds the intercept at 0.
        quadratic = Quadratic.of(outputs, new double[][] {{lasso.hasIntercept() ? sums[2][0] : 0}});
        interceptGradient = Arrays.copyOfRange(sums[2], 1, 1 + outputs);
      }
      for (int j = first; j < end; j++) {
        int at = (j - first) * (1 + outputs);
        double[] row = new double[j + 2];
        row[0] = sums[1][at];
        System.arraycopy(sums[0], (j - first) * end, row, 1, j + 1);
        System.arraycopy(sums[1], at + 1, gradient, j * outputs, outputs);
        rows.add(row);
      }
      first = end;
    } while (first < all.length);
    quadratic = quadratic.plus(rows, 0);
  }

  /** Keeps the atoms at these places. */
  void keep(int[] places) {
    solver = null;
    atoms = new Indices(Indices.pick(atoms.numbers(), places));
    quadratic = quadratic.keep(places);
    gradient = Vectors.rows(gradient, places, outputs);
  }

  /**
   * Minimises the quadratic, which must be about 0, plus a penalty, from the best of some starts.
   */
  LassoSolution minimum(Subproblem subproblem, List<LassoSolution> starts) {
    // The loss at 0 is a constant of the problem, and is not needed.
    LossEvaluation<LassoSolution> origin =
        new LossEvaluation<>(about.on(atoms), 0, 0, gradient, interceptGradient);
    double[] atOrigin = quadratic.gradient(origin);
    double[] theta = {};
    double[] atTheta = {};
    double least = Double.POSITIVE_INFINITY;
    for (LassoSolution start : starts) {
      double[] own = start.on(atoms).coefficients();
      double[] atOwn = Vectors.plus(atOrigin, 1, times(own));
      double value =
          Vectors.dot(own, Vectors.plus(atOrigin, 1, atOwn)) / 2
              + subproblem.lambda * start.norm(lasso.l1Ratio());
      if (!(value >= least)) {
        least = value;
        theta = own;
        atTheta = atOwn;
      }
    }
    solver().solve(theta, atTheta, subproblem.l1(), subproblem.l2(), subproblem.target / 4);
    return quadratic.move(origin, theta, 1).pruned();
  }

  /** Takes a proximal step from a subproblem's evaluation, whose atoms must include ours. */
  Quadratic.Step<LassoSolution> step(Subproblem subproblem, Indices evaluated, double scale) {
    int[] places = Arrays.stream(atoms.numbers()).mapToInt(evaluated::placeOf).toArray();
    double accuracy = Math.max(subproblem.target / 8, subproblem.certificate().gap(0) / 100);
    return quadratic.step(
        solver(),
        subproblem.evaluation().keep(places),
        subproblem.l1(),
        subproblem.l2(),
        scale,
        accuracy);
  }

  private double[] times(double[] theta) {
    double[][] byOutput = new double[outputs][atoms.size()];
    for (int i = 0; i < theta.length; i++) {
      if (theta[i] != 0) {
        Vectors.add(theta[i], quadratic.gram()[i / outputs], byOutput[i % outputs]);
      }
    }
    double[] product = new double[theta.length];
    Arrays.setAll(product, i -> byOutput[i % outputs][i / outputs]);
    return product;
  }

  private GramLasso solver() {
    if (solver == null) {
      solver = new GramLasso(quadratic.gram(), outputs);
    }
    return solver;
  }
}

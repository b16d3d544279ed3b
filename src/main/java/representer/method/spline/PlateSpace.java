package representer.method.spline;

import java.util.Iterator;
import java.util.Map;
import representer.fit.Collinearity;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.method.sparse.Quadratic;
import representer.model.internal.FittedFunction;
import representer.model.internal.ThinPlate;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;

/** Thin-plate splines of several features, as coordinates in a basis, for each output in turn. */
record PlateSpace(Rows rows, Problem problem, PlateBasis basis) implements Space<double[]> {
  /** Lambda ends at about 1e-13 of the ceiling, where a Gram matrix has no digits left. */
  private static final Spacing SPACING = new Spacing(8, 9, 14, false);

  @Override
  public double[] constant(double[] values) {
    double[] f = new double[values.length * basis.size()];
    for (int c = 0; c < values.length; c++) {
      f[c * basis.size() + basis.penalised()] = values[c];
    }
    return f;
  }

  @Override
  public Quadratic<double[]> expand(double[] f, RowSubset part, double damping) {
    NormalEquations gram = rows.run(new GramPass(basis, problem.loss(), f, damping, part));
    double count = problem.statistics().rows() * gram.weight() / problem.statistics().weight();
    problem.effort().addFlops(count * (2.0 * basis.transform().length + gram.hessian().length));
    return new PlateQuadratic(
        basis, gram, NormalEquations.blocks(problem.loss()), problem.effort());
  }

  /** The duality gap is |grad J|^2 / (2 lambda), over the penalised coordinates. */
  @Override
  public SplineEvaluation evaluate(double[] f, double lambda, int heldOut) {
    GradientSums totals = rows.run(new Gradient(basis.function(f), problem.loss(), heldOut));
    double[] sums = totals.meanSums();
    double reach = Math.sqrt(problem.scaling().squaredReach(problem.statistics().features()));
    double norm = 0;
    double excess = 0;
    boolean balanced = true;
    for (int c = 0; c < problem.loss().outputs(); c++) {
      double[] gradient = basis.pullBack(Vectors.row(sums, c, basis.atoms()));
      for (int j = 0; j < basis.size(); j++) {
        double coordinate = f[c * basis.size() + j];
        if (j < basis.penalised()) {
          norm += coordinate * coordinate / 2;
          excess += Math.pow(gradient[j] + lambda * coordinate, 2) / (2 * lambda);
        } else {
          double unit = j == basis.penalised() ? 1 : reach;
          balanced &= Math.abs(gradient[j]) <= unit * totals.rounding();
        }
      }
    }
    double overall = basis.exact() ? excess : Double.POSITIVE_INFINITY;
    return SplineEvaluation.of(totals, lambda, norm, new Penalty.Excess(excess, overall), balanced);
  }

  @Override
  public double[] blend(double[] from, double[] to, double step) {
    return Vectors.plus(Vectors.times(1 - step, from), step, to);
  }

  @Override
  public Spacing spacing() {
    return SPACING;
  }

  @Override
  public long atoms(double[] f) {
    return basis.centres().length / basis.width();
  }

  @Override
  public FittedFunction function(double[] f, double[] plus) {
    return basis.function(Vectors.plus(f, 1, constant(plus)));
  }

  @Override
  public String span() {
    return "splines on the centres";
  }

  @Override
  public Map<String, Object> details() {
    Map<String, Object> details =
        SplinePlan.approximation(
            basis.exact() ? SplinePlan.EXACT : SplinePlan.CENTRES,
            basis.centres().length / basis.width());
    Collinearity.addTo(details, basis.collinear());
    return details;
  }

  /** Evaluates f. The sums are the gradient in its coefficients. */
  private record Gradient(ThinPlate f, Loss loss, int heldOut) implements Pass<GradientSums> {
    @Override
    public GradientSums sum(Iterator<Block> blocks) {
      double[] coefficients = f.coefficients();
      GradientSums totals = new GradientSums(loss, coefficients.length);
      double[] sums = totals.sums();
      double[] atoms = new double[f.size()];
      double[] values = new double[f.outputs()];
      double[] gradient = new double[f.outputs()];
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i : RowSubset.training(heldOut).rowsOf(block)) {
          ThinPlate.atoms(f.centres(), f.width(), block.x(), i, atoms);
          double terms = 0;
          for (int c = 0; c < values.length; c++) {
            values[c] = Vectors.dot(atoms, 0, coefficients, c * atoms.length, atoms.length);
            for (int j = 0; j < atoms.length; j++) {
              terms += Math.abs(atoms[j] * coefficients[c * atoms.length + j]);
            }
          }
          totals.add(block, i, values, terms, gradient);
          for (int c = 0; c < values.length; c++) {
            for (int j = 0; j < atoms.length; j++) {
              sums[c * atoms.length + j] += gradient[c] * atoms[j];
            }
          }
        }
      }
      return totals;
    }

    @Override
    public GradientSums merge(GradientSums left, GradientSums right) {
      return left.merge(right);
    }

    @Override
    public long bytes() {
      return 1024 + (long) Double.BYTES * f.coefficients().length;
    }
  }
}

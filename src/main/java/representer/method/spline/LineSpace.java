package representer.method.spline;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import representer.loss.Loss;
import representer.method.sparse.Quadratic;
import representer.model.internal.FittedFunction;
import representer.model.internal.PiecewisePolynomial;
import representer.rows.Rows;

/** Splines of one feature, with knots among the edges of a grid. */
record LineSpace(Rows rows, Loss loss, Grid grid, Penalty penalty)
    implements Space<PiecewisePolynomial> {

  private static final int DEEPEST = 64;

  @Override
  public PiecewisePolynomial constant(double[] values) {
    return new PiecewisePolynomial(
        penalty.order(),
        values.length,
        new double[] {grid.edges()[0]},
        Arrays.copyOf(values, penalty.terms() * values.length));
  }

  @Override
  public Quadratic<PiecewisePolynomial> expand(
      PiecewisePolynomial f, RowSubset part, double damping) {
    return new OnCells(
        penalty, rows.run(new CellPass(grid, cellTerms(), loss, f, damping, part)).averaged());
  }

  @Override
  public SplineEvaluation evaluate(PiecewisePolynomial f, double lambda, int heldOut) {
    GradientSums totals = rows.run(new CellGradientPass(grid, cellTerms(), loss, f, heldOut));
    TailSums tail = new TailSums(grid.edges(), totals.meanSums(), cellTerms() * f.outputs(), f);
    Penalty.Excess excess = penalty.excess(f, lambda, tail, totals);
    double rounding =
        totals.rounding()
            + GradientSums.ROUNDING * Taylor.largestTerm(f, grid.edges()[grid.edges().length - 1]);
    boolean balanced =
        IntStream.range(0, penalty.order())
            .allMatch(
                q ->
                    Taylor.length(tail.sums(), q, f.outputs())
                        <= rounding * Math.pow(grid.range(), q));
    return SplineEvaluation.of(totals, lambda, penalty.norm(f), excess, balanced);
  }

  /** Rows at one value of x see only a polynomial's value. */
  private int cellTerms() {
    return grid.binned() ? penalty.terms() : 1;
  }

  @Override
  public PiecewisePolynomial blend(PiecewisePolynomial from, PiecewisePolynomial to, double step) {
    return Taylor.blend(from, to, step);
  }

  @Override
  public Spacing spacing() {
    return new Spacing(
        penalty.stride(), grid.halvings() + 2, DEEPEST, penalty instanceof Variation);
  }

  @Override
  public long atoms(PiecewisePolynomial f) {
    return penalty.atoms(f);
  }

  @Override
  public FittedFunction function(PiecewisePolynomial f, double[] plus) {
    double[] coefficients = f.coefficients().clone();
    for (int piece = 0; piece < f.knots().length; piece++) {
      for (int c = 0; c < plus.length; c++) {
        coefficients[piece * f.stride() + c] += plus[c];
      }
    }
    return new PiecewisePolynomial(f.order(), f.outputs(), f.knots(), coefficients, grid.binned());
  }

  @Override
  public String span() {
    return grid.binned()
        ? "splines with knots at the bins' edges"
        : "splines with knots at the data";
  }

  @Override
  public Map<String, Object> details() {
    return SplinePlan.approximation(
        grid.binned() ? SplinePlan.BINNED : SplinePlan.EXACT, grid.edges().length);
  }

  private record OnCells(Penalty penalty, CellQuadratic cells)
      implements Quadratic<PiecewisePolynomial> {
    @Override
    public double weight() {
      return cells.weight();
    }

    @Override
    public OnCells plus(Quadratic<PiecewisePolynomial> others) {
      return new OnCells(penalty, cells.plus(((OnCells) others).cells));
    }

    @Override
    public double loss(PiecewisePolynomial f) {
      return cells.loss(f);
    }

    @Override
    public double ceiling() {
      return penalty.ceiling(cells);
    }

    @Override
    public PiecewisePolynomial minimise(
        double lambda, PiecewisePolynomial start, Convergence until) {
      return penalty.minimise(cells, lambda, start, until);
    }

    @Override
    public Smooth<PiecewisePolynomial> smooth(
        double lambda, PiecewisePolynomial start, Convergence until) {
      return penalty.smooth(cells, lambda, start, until);
    }
  }
}

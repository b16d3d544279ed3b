package representer.solver.spline;

import java.util.Iterator;
import representer.data.Block;
import representer.data.Pass;
import representer.model.internal.PiecewisePolynomial;
import representer.solver.tuning.Scores;
import representer.space.Loss;

/**
 * Tallies a spline of one feature. For each cell the slopes are the sums of g (x - edge)^q, by
 * power and output, where g is a row's weighted gradient; the sums of |g| follow them all.
 */
record SlopePass(Grid grid, int terms, Loss loss, PiecewisePolynomial f, int heldOut)
    implements Pass<Tally> {

  @Override
  public Tally sum(Iterator<Block> blocks) {
    int outputs = loss.outputs();
    int unknowns = terms * outputs;
    Tally tally = new Tally(loss, length());
    double[] slopes = tally.slopes();
    Locator locator = new Locator(grid, f);
    double[] values = new double[outputs];
    double[] gradient = new double[outputs];
    while (blocks.hasNext()) {
      Block block = blocks.next();
      double[] x = block.x();
      for (int i = 0; i < x.length; i++) {
        int cell = locator.cell(x[i]);
        locator.evaluate(cell, x[i], values);
        if (!tally.add(block, i, heldOut, values, Taylor.length(values, 0, outputs), gradient)) {
          continue;
        }
        double offset = x[i] - grid.edges()[cell];
        for (int c = 0; c < outputs; c++) {
          double term = gradient[c];
          for (int q = c; q < unknowns; q += outputs) {
            slopes[cell * unknowns + q] += term;
            term *= offset;
          }
        }
        if (grid.binned()) {
          slopes[grid.edges().length * unknowns + cell] += Taylor.length(gradient, 0, outputs);
        }
      }
    }
    return tally;
  }

  @Override
  public Tally merge(Tally left, Tally right) {
    return left.merge(right);
  }

  @Override
  public long bytes() {
    return Scores.BYTES + (long) Double.BYTES * length();
  }

  private int length() {
    return grid.edges().length * (terms * loss.outputs() + (grid.binned() ? 1 : 0));
  }
}

package representer.solver.spline;

import java.util.Iterator;
import representer.data.Block;
import representer.data.Pass;
import representer.model.internal.PiecewisePolynomial;
import representer.solver.tuning.Scores;
import representer.space.Loss;

/**
 * Tallies a spline of one feature. For each cell the slopes are the sums of g (x - edge)^q, by
 * power and output, where g is a row's weighted gradient. Binned cells' sums of |g| s and g s
 * follow them all. At even orders s = 4 p (1 - p), for a row a share p of the way across: it counts
 * less the nearer it is to an edge. At odd orders s = 1.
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
      int[] cells = locator.cells(x);
      double[] all = locator.values(x, cells);
      for (int i = 0; i < x.length; i++) {
        int cell = cells[i];
        for (int c = 0; c < outputs; c++) {
          values[c] = all[i * outputs + c];
        }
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
          addLoose(cell, offset, gradient, slopes);
        }
      }
    }
    return tally;
  }

  private void addLoose(int cell, double offset, double[] gradient, double[] slopes) {
    double[] edges = grid.edges();
    int outputs = gradient.length;
    double across = cell + 1 < edges.length ? offset / (edges[cell + 1] - edges[cell]) : 0;
    double shape = f.order() % 2 == 0 ? Math.abs(4 * across * (1 - across)) : 1;
    int at = edges.length * terms * outputs + cell * (1 + outputs);
    slopes[at] += shape * Taylor.length(gradient, 0, outputs);
    for (int c = 0; c < outputs; c++) {
      slopes[at + 1 + c] += shape * gradient[c];
    }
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
    return grid.edges().length
        * (terms * loss.outputs() + (grid.binned() ? 1 + loss.outputs() : 0));
  }
}

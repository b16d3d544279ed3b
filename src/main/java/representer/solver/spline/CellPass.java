package representer.solver.spline;

import java.util.Iterator;
import representer.data.Block;
import representer.data.Pass;
import representer.model.internal.PiecewisePolynomial;
import representer.space.Loss;

/**
 * Reduces rows to cells, with the loss modelled about f.
 *
 * @param terms of the polynomial that a cell's rows can tell apart
 */
record CellPass(Grid grid, int terms, Loss loss, PiecewisePolynomial f, double damping, Part part)
    implements Pass<Cells> {

  @Override
  public Cells sum(Iterator<Block> blocks) {
    int outputs = loss.outputs();
    int unknowns = terms * outputs;
    Triangles triangles = new Triangles(grid.edges().length, unknowns);
    Locator locator = new Locator(grid, f);
    LossModel model = new LossModel(loss, damping);
    double[] values = new double[outputs];
    double[] row = new double[unknowns + 1];
    double scatter = 0;
    double weight = 0;
    while (blocks.hasNext()) {
      Block block = blocks.next();
      double[] x = block.x();
      int[] cells = locator.cells(x);
      double[] all = locator.values(x, cells);
      int labels = block.labels();
      for (int i = 0; i < x.length; i++) {
        if (!part.has(block.folds()[i])) {
          continue;
        }
        int cell = cells[i];
        double offset = x[i] - grid.edges()[cell];
        double root = Math.sqrt(block.weights()[i]);
        weight += block.weights()[i];
        for (int c = 0; c < outputs; c++) {
          values[c] = all[i * outputs + c];
        }
        for (double[] equation : model.at(values, block.y(), i * labels)) {
          for (int q = 0; q < unknowns; q++) {
            row[q] = q < outputs ? root * equation[q] : offset * row[q - outputs];
          }
          row[unknowns] = root * equation[outputs];
          scatter += triangles.add(cell, row);
        }
      }
    }
    return new Cells(grid.edges(), outputs, triangles, scatter, weight);
  }

  @Override
  public Cells merge(Cells left, Cells right) {
    int unknowns = left.triangles().unknowns();
    double[] row = new double[unknowns + 1];
    double scatter = left.scatter() + right.scatter();
    for (int cell = 0; cell < left.edges().length; cell++) {
      for (int i = 0; i < unknowns; i++) {
        if (right.triangles().read(cell, i, 0, row)) {
          scatter += left.triangles().add(cell, row);
        }
      }
    }
    return new Cells(
        left.edges(), left.outputs(), left.triangles(), scatter, left.weight() + right.weight());
  }

  @Override
  public long bytes() {
    return 1024
        + (long) Double.BYTES * grid.edges().length * (Triangles.size(terms * loss.outputs()) + 1);
  }
}

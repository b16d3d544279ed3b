package representer.method.additive;

import java.util.Arrays;
import java.util.Iterator;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.space.additive.Grid;
import representer.space.additive.Stencil;

/**
 * Sums each output's gradient at a grid's nodes, and last the mean loss and the mean squared length
 * of the rows' own gradients.
 *
 * @param values each output's, at the nodes
 */
record GradientPass(EmpiricalRisk risk, Grid grid, double[][] values) implements ArraySums {

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    int outputs = values.length;
    double[][] sums = new double[outputs + 1][];
    Arrays.setAll(sums, c -> new double[c < outputs ? grid.size() : 2]);
    while (blocks.hasNext()) {
      add(blocks.next(), sums);
    }
    return sums;
  }

  private void add(Block block, double[][] sums) {
    Stencil row = grid.stencil();
    double[] f = new double[values.length];
    double[] gradient = new double[f.length];
    double[] totals = sums[f.length];
    for (int i = 0, width = block.width(), labels = block.labels(); i < block.rows(); i++) {
      double share = risk.share(block, i);
      if (share > 0) {
        grid.expand(block.x(), i * width, row);
        for (int c = 0; c < f.length; c++) {
          f[c] = row.dot(values[c], 0);
        }
        totals[0] += share * risk.loss().evaluate(f, block.y(), i * labels, gradient);
        for (int c = 0; c < f.length; c++) {
          row.addTo(share * gradient[c], sums[c], 0);
          totals[1] += share * gradient[c] * gradient[c];
        }
      }
    }
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES * values.length * grid.size();
  }
}

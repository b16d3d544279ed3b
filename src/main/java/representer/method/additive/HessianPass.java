package representer.method.additive;

import java.util.Iterator;
import java.util.List;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.space.additive.Grid;
import representer.space.additive.Stencil;

/**
 * Sums the lower triangle of the mean loss's Hessian in the values at the nodes. A row touches two
 * nodes of a curve and one of a category, however many knots and levels they have. Unless the
 * outputs are classes, only the blocks on the diagonal are kept.
 *
 * @param grids one for each output
 * @param offsets where each output's nodes start, and last their number
 * @param damping see {@link Loss#hessian}
 */
record HessianPass(
    EmpiricalRisk risk, List<Grid> grids, int[] offsets, double[][] values, double damping)
    implements ArraySums {
  /** A class is coupled to others if it has this share of what the likeliest leaves them. */
  private static final double COUPLED = 1e-3;

  /** The least curvature, as a share of the gradient. It bounds the step where the loss is flat. */
  private static final double LEAST_CURVATURE = 1e-6;

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    double[][] lower = new double[offsets[grids.size()]][];
    for (int c = 0; c < grids.size(); c++) {
      for (int node = 0; node < grids.get(c).size(); node++) {
        lower[offsets[c] + node] = new double[column(c) + node + 1];
      }
    }
    while (blocks.hasNext()) {
      add(blocks.next(), lower);
    }
    return lower;
  }

  /** Returns where an output's nodes start in its rows. */
  private int column(int output) {
    return risk.loss().ignoresCommonShift() ? offsets[output] : 0;
  }

  private void add(Block block, double[][] lower) {
    Loss loss = risk.loss();
    double[] spreads = loss.spreads();
    Stencil[] rows = grids.stream().map(Grid::stencil).toArray(Stencil[]::new);
    double[] f = new double[rows.length];
    double[] gradient = new double[f.length];
    double[] h = new double[f.length];
    for (int i = 0, width = block.width(), labels = block.labels(); i < block.rows(); i++) {
      double share = risk.share(block, i);
      if (share == 0) {
        continue;
      }
      for (int c = 0; c < f.length; c++) {
        grids.get(c).expand(block.x(), i * width, rows[c]);
        f[c] = rows[c].dot(values[c], 0);
      }
      loss.evaluate(f, block.y(), i * labels, gradient);
      loss.hessian(f, block.y(), i * labels, gradient, damping, h);
      double least =
          loss.ignoresCommonShift()
              ? COUPLED * (1 - h[Vectors.argMax(h)])
              : Double.POSITIVE_INFINITY;
      for (int c = 0; c < f.length; c++) {
        double own = h[c] < least ? h[c] : h[c] * (1 - h[c]);
        double floor = spreads[c] > 0 ? LEAST_CURVATURE * Math.abs(gradient[c]) / spreads[c] : 0;
        rows[c].addSquare(
            share * (loss.isSquared() ? own : Math.max(own, floor)), lower, offsets[c], column(c));
        for (int d = 0; d < c && h[c] >= least; d++) {
          if (h[d] >= least) {
            rows[c].addOuter(-share * h[c] * h[d], rows[d], lower, offsets[c], offsets[d]);
          }
        }
      }
    }
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES * offsets[grids.size()] * offsets[grids.size()] / 2;
  }
}

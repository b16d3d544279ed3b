package representer.method.additive;

import java.util.Iterator;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.space.additive.Grid;
import representer.space.additive.Stencil;

/** Sums the weight at each node of a grid, and then the rows. */
record WeightPass(Grid grid) implements ArraySums {
  @Override
  public double[][] sum(Iterator<Block> blocks) {
    double[][] sums = new double[2][grid.size()];
    Stencil row = grid.stencil();
    while (blocks.hasNext()) {
      Block block = blocks.next();
      for (int i = 0; i < block.rows(); i++) {
        grid.expand(block.x(), i * block.width(), row);
        row.addTo(block.weights()[i], sums[0], 0);
        row.addTo(1, sums[1], 0);
      }
    }
    return sums;
  }

  @Override
  public long bytes() {
    return 2L * Double.BYTES * grid.size();
  }
}

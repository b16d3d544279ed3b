package representer.method.sparse.measure;

import java.util.Iterator;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.rows.ArraySums;
import representer.rows.Block;

/**
 * The rows' mean Fenchel-Young gap, loss(f) + loss*(t g) - t g . f, where g is the gradient at a
 * measure's f. {@link representer.method.sparse.Certificate} bounds it with no pass, but loosely
 * where the loss is far less curved than it can be.
 *
 * @param scale t, between 0 and 1
 */
record DualPass(TiledRisk tiled, AtomicMeasure measure, double scale) implements ArraySums {
  @Override
  public double[][] sum(Iterator<Block> blocks) {
    Loss loss = tiled.risk().loss();
    double[] f = new double[measure.outputs()];
    double[] gradient = new double[f.length];
    double[] mean = new double[1];
    RowGradients.forEach(
        tiled,
        measure,
        blocks,
        (tile, block) -> {
          for (int i = 0; i < tile.count; i++) {
            double share = tiled.risk().share(block, tile.from + i);
            if (share > 0) {
              int at = (tile.from + i) * block.labels();
              double value = loss.evaluate(tile.outputs(i, f), block.y(), at, gradient);
              double[] dual = Vectors.times(scale, gradient);
              mean[0] +=
                  share * (value + loss.conjugate(dual, block.y(), at) - Vectors.dot(dual, f));
            }
          }
        });
    return new double[][] {mean};
  }

  @Override
  public long bytes() {
    return Double.BYTES;
  }
}

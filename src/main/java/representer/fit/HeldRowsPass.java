package representer.fit;

import java.util.Arrays;
import java.util.Iterator;
import java.util.TreeMap;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.model.internal.Residuals;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.sample.Seeds;

/**
 * Measures a model's errors on the rows that calibrate it, over their scales, by the rows' hashes.
 *
 * @param features those that a scale reads
 * @param sampled the share of the rows that keep a scale's inputs
 */
record HeldRowsPass(
    Fitted fitted,
    CalibrationSplit split,
    Residuals residuals,
    int[] features,
    CrossScales scales,
    double sampled)
    implements Pass<TreeMap<Long, HeldRow>> {

  @Override
  public TreeMap<Long, HeldRow> sum(Iterator<Block> blocks) {
    TreeMap<Long, HeldRow> rows = new TreeMap<>();
    blocks.forEachRemaining(block -> add(block, rows));
    return rows;
  }

  private void add(Block block, TreeMap<Long, HeldRow> rows) {
    long[] hashes = split.hashes().apply(block);
    double[] shares = split.heldShares(block, hashes);
    int[] held = IntStream.range(0, hashes.length).filter(i -> shares[i] > 0).toArray();
    double[] outputs = fitted.outputs(block.select(held));
    double[] x = new double[features.length];
    for (int k = 0; k < held.length; k++) {
      int row = held[k];
      long unit = HeldRow.unit(block, row, hashes[row]);
      double time = block.times().length > 0 ? block.times()[row] : Double.NaN;
      double[] predictions =
          fitted.predictions(Vectors.row(outputs, k, fitted.function().outputs()));
      block.copy(row, features, x, 0);
      double[] inputs = residuals.scaleInputs(predictions, x);
      double[] scale = scales.unseenBy(unit, time).at(inputs, block.labels());
      double[] sizes = residuals.sizes(predictions, block.y(), row * block.labels());
      Arrays.setAll(sizes, c -> sizes[c] / scale[c]);
      boolean keeps = Seeds.combine(hashes[row], 0) >>> 1 < (long) (sampled * 0x1p63);
      rows.merge(
          hashes[row],
          new HeldRow(
              unit,
              time,
              shares[row] * block.weights()[row],
              HeldRow.Draws.of(shares[row]),
              sizes,
              keeps ? inputs : new double[0]),
          HeldRow::plus);
    }
  }

  @Override
  public TreeMap<Long, HeldRow> merge(TreeMap<Long, HeldRow> left, TreeMap<Long, HeldRow> right) {
    right.forEach((hash, row) -> left.merge(hash, row, HeldRow::plus));
    return left;
  }

  @Override
  public long bytes() {
    // All the partitions' sums together are bounded, so there is no gain in merging them early.
    return 1 << 18;
  }
}

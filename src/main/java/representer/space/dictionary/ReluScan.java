package representer.space.dictionary;

import java.util.List;
import representer.linalg.ReluPanels;
import representer.linalg.simd.ReluLoops;
import representer.linalg.simd.ReluLoops.Strided;
import representer.rows.Block;

/**
 * Correlates ReLU atoms with residuals in float. A panel of atoms is made, rectified and used while
 * it is in the first-level cache. Its sums are no longer than those of a {@link TiledDesign}, so
 * the same bound on their error holds.
 */
final class ReluScan {

  /** The rows that are narrowed to float at once, and summed in float. */
  private static final int ROWS = 16 * ReluPanels.TILE_ROWS;

  private final int size;
  private final int inputs;
  private final float[][] weights;

  ReluScan(List<Atom> atoms) {
    size = atoms.size();
    inputs = atoms.get(0).parameters().length;
    double[] all = new double[size * inputs];
    for (int j = 0; j < size; j++) {
      System.arraycopy(atoms.get(j).parameters(), 0, all, j * inputs, inputs);
    }
    weights = ReluPanels.zeros(size, inputs);
    ReluPanels.pack(0.5, all, inputs, weights);
  }

  /**
   * As {@link Design#correlate}.
   *
   * @param scale brings the residuals into the range of a float
   */
  void correlate(Block block, double[] residuals, int columns, double scale, double[] sums) {
    int stride = ReluPanels.padded(columns);
    float[][] products = ReluPanels.zeros(size, columns);
    float[] values = ReluPanels.zeros(1, ReluPanels.TILE_ROWS)[0];
    for (int first = 0; first < block.rows(); first += ROWS) {
      int rows = Math.min(ROWS, block.rows() - first);
      float[] points = new float[ReluPanels.padded(rows) * inputs];
      float[] right = new float[rows * stride];
      for (int i = 0; i < rows; i++) {
        narrow(1, block.x(), (first + i) * (inputs - 1), inputs - 1, points, i * inputs);
        points[(i + 1) * inputs - 1] = 1;
        narrow(1 / scale, residuals, (first + i) * columns, columns, right, i * stride);
      }
      for (int p = 0; p < weights.length; p++) {
        for (int row = 0; row < rows; row += ReluPanels.TILE_ROWS) {
          int count = Math.min(ReluPanels.TILE_ROWS, rows - row);
          ReluLoops.rectify(
              new Strided(points, row * inputs, inputs, 1, ReluPanels.padded(count), inputs),
              weights[p],
              values);
          ReluLoops.addProduct(
              new Strided(right, row * stride, 1, stride, stride, count), values, products[p]);
        }
      }
      ReluPanels.drain(scale, products, columns, sums);
    }
  }

  private static void narrow(
      double factor, double[] from, int at, int count, float[] into, int to) {
    for (int k = 0; k < count; k++) {
      into[to + k] = (float) (factor * from[at + k]);
    }
  }
}

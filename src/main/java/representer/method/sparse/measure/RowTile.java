package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import representer.linalg.Precision;
import representer.linalg.ReluPanels;
import representer.linalg.Vectors;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.Block;

/**
 * Consecutive rows of a block, transposed so that loops run along the rows. Every array has the
 * full length, and rows past the count have gradient 0.
 */
final class RowTile {
  /** So many rows stay in the L1 cache while each of their columns is copied. */
  private static final int TRANSPOSED_AT_ONCE = 128;

  /** The entries of (x, 1, |x|^2) that the atoms read. */
  final double[][] inputs;

  /**
   * The same in float, row-major and padded for {@link ReluPanels}. A tile holds only one of the
   * two.
   */
  final float[] floats;

  final double[][] monomials;

  /** A function's values, an array an output. */
  final double[][] f;

  /** The mean loss's derivatives in those values. */
  final double[][] gradients;

  final int length;
  int from;
  int count;
  private final MeasureSpace space;

  RowTile(MeasureSpace space, int length, Precision precision) {
    this.space = space;
    this.length = length;
    boolean narrow = precision == Precision.FLOAT;
    inputs = new double[narrow ? 0 : space.inputs()][length];
    floats = new float[narrow ? ReluPanels.padded(length) * ReluPanels.padded(space.inputs()) : 0];
    if (!narrow) {
      Arrays.fill(inputs[space.width()], 1);
    }
    monomials = new double[narrow ? 0 : space.free().size()][];
    Arrays.setAll(
        monomials,
        t -> t > space.width() ? new double[length] : inputs[t == 0 ? space.width() : t - 1]);
    f = new double[space.outputs()][length];
    gradients = new double[space.outputs()][length];
  }

  /** Moves over all the rows, calling back with the block that it is on. */
  void forEach(Iterator<Block> blocks, Consumer<Block> visit) {
    while (blocks.hasNext()) {
      Block block = blocks.next();
      for (int start = 0; start < block.rows(); start += length) {
        load(block, start);
        visit.accept(block);
      }
    }
  }

  void load(Block block, int start) {
    from = start;
    count = Math.min(length, block.rows() - start);
    int width = space.width();

    double[] x = block.x();
    if (floats.length > 0) {
      narrow(x, start * width);
      return;
    }
    for (int first = 0; first < count; first += TRANSPOSED_AT_ONCE) {
      int end = Math.min(count, first + TRANSPOSED_AT_ONCE);
      for (int k = 0; k < width; k++) {
        transpose(x, (start + first) * width + k, width, inputs[k], first, end);
      }
    }
    if (inputs.length > width + 1) {
      Arrays.fill(inputs[width + 1], 0);
      for (int k = 0; k < width; k++) {
        addSquares(inputs[k], inputs[width + 1]);
      }
    }
    for (int t = width + 1; t < monomials.length; t++) {
      double[] parent = monomials[space.free().parents()[t]];
      double[] feature = inputs[space.free().features()[t]];
      Arrays.setAll(monomials[t], i -> parent[i] * feature[i]);
    }
  }

  private static void addSquares(double[] values, double[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += values[i] * values[i];
    }
  }

  private void narrow(double[] x, int start) {
    int width = space.width();
    int stride = ReluPanels.padded(width + 1);
    for (int i = 0; i < count; i++) {
      for (int k = 0; k < width; k++) {
        floats[i * stride + k] = (float) x[start + i * width + k];
      }
      floats[i * stride + width] = 1;
    }
  }

  private static void transpose(
      double[] x, int start, int width, double[] column, int first, int end) {
    for (int i = first, at = start; i < end; i++, at += width) {
      column[i] = x[at];
    }
  }

  /** Copies f at one row. */
  double[] outputs(int row, double[] into) {
    for (int c = 0; c < into.length; c++) {
      into[c] = f[c][row];
    }
    return into;
  }

  /** Sets the gradients at f, and returns the tile's totals as {@link EmpiricalRisk} lists them. */
  double[] differentiate(EmpiricalRisk risk, Block block) {
    int outputs = f.length;
    double[] byRow = new double[count * outputs];
    for (int c = 0; c < outputs; c++) {
      for (int i = 0; i < count; i++) {
        byRow[i * outputs + c] = f[c][i];
      }
    }
    double[] totals = risk.noTotals(outputs);
    risk.gradients(block, from, from + count, byRow, totals);
    for (int c = 0; c < outputs; c++) {
      transpose(byRow, c, outputs, gradients[c], 0, count);
      Arrays.fill(gradients[c], count, length, 0);
    }
    return totals;
  }

  /** Adds the gradients' product with each monomial. */
  void addPolynomialGradient(double[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += Vectors.dot(monomials[i / f.length], gradients[i % f.length]);
    }
  }
}

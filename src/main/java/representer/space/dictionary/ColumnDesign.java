package representer.space.dictionary;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.rows.Block;

/**
 * A design whose atoms are some of the features. Its tiles are row-major like the block, so they
 * are copied along the rows, and never transposed. It works in double.
 */
final class ColumnDesign implements Design {
  private static final int TILE_CELLS = 1 << 16;

  /** A product with a Gram matrix's worth of output needs this many rows to be worth writing it. */
  private static final int SQUARE_ROWS = 256;

  private final int[] features;

  /** Whether the features are neighbours in their own order. */
  private final boolean isRun;

  private final Matrix space;
  private final double[] line;

  ColumnDesign(long[] indices, Arena arena) {
    features = Arrays.stream(indices).mapToInt(Math::toIntExact).toArray();
    isRun =
        features.length > 0
            && IntStream.range(0, features.length).allMatch(j -> features[j] == features[0] + j);
    space = arena.matrix(Precision.DOUBLE, SQUARE_ROWS, features.length);
    line = new double[features.length];
  }

  @Override
  public double[] combine(Block block, double[] coefficients, int columns) {
    try (Arena arena = new Arena()) {
      Matrix weights = arena.copyOf(Precision.DOUBLE, coefficients, features.length, columns);
      Matrix f = arena.matrix(Precision.DOUBLE, block.rows(), columns);
      for (int row = 0; row < block.rows() && features.length > 0; row += tileRows()) {
        Matrix tile = tile(block, row, tileRows());
        Products.multiply(1, tile, false, weights, false, 0, f.rowRange(row, tile.rows()));
      }
      return f.toArray();
    }
  }

  @Override
  public void correlate(Block block, double[] residuals, int columns, double[] sums) {
    try (Arena arena = new Arena()) {
      Matrix right = arena.copyOf(Precision.DOUBLE, residuals, block.rows(), columns);
      Matrix products = arena.matrix(Precision.DOUBLE, features.length, columns);
      for (int row = 0; row < block.rows(); row += tileRows()) {
        Matrix tile = tile(block, row, tileRows());
        Products.multiply(1, tile, true, right.rowRange(row, tile.rows()), false, 1, products);
      }
      products.addTo(1, sums, 0);
    }
  }

  @Override
  public void square(Block block, double[] weights, int first, double[] sums) {
    int size = features.length;
    try (Arena arena = new Arena()) {
      Matrix products = arena.matrix(Precision.DOUBLE, size - first, size);
      for (int row = 0; row < block.rows(); row += SQUARE_ROWS) {
        Matrix tile = space.rowRange(0, Math.min(SQUARE_ROWS, block.rows() - row));
        for (int i = 0; i < tile.rows(); i++) {
          gather(block.x(), (row + i) * block.width(), Math.sqrt(weights[row + i]));
          tile.write(i, line, 0);
        }
        Matrix fresh = tile.columnRange(first, size - first);
        Products.multiply(
            1, fresh, true, tile.columnRange(0, first), false, 1, products.columnRange(0, first));
        Products.addSquareHere(fresh, true, products.columnRange(first, size - first));
      }
      products.addTo(1, sums, 0);
    }
  }

  private int tileRows() {
    return Math.min(SQUARE_ROWS, Math.max(64, TILE_CELLS / Math.max(1, features.length)));
  }

  private Matrix tile(Block block, int row, int most) {
    Matrix tile = space.rowRange(0, Math.min(most, block.rows() - row));
    for (int i = 0, at = row * block.width(); i < tile.rows(); i++, at += block.width()) {
      if (isRun) {
        tile.write(i, block.x(), at + features[0]);
      } else {
        gather(block.x(), at, 1);
        tile.write(i, line, 0);
      }
    }
    return tile;
  }

  private void gather(double[] x, int at, double factor) {
    for (int j = 0; j < line.length; j++) {
      line[j] = factor * x[at + features[j]];
    }
  }
}

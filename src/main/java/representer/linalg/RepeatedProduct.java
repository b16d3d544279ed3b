package representer.linalg;

import java.util.ArrayList;
import java.util.List;

/**
 * c = op(a) b + beta c on the calling thread, for operands that stay in place while their elements
 * change. With AVX-512 it is cut into tiles small enough for OpenBLAS's direct kernel, which
 * neither packs the operands nor clears c first. Running it allocates nothing.
 */
public final class RepeatedProduct {
  /** The direct kernel takes up to this many multiplications. */
  private static final int SMALL_PRODUCT = 1_000_000;

  private static final int TILE_COLUMNS = 64;

  /** With a longer inner dimension the tiles would be too low to beat packing. */
  private static final int LONGEST_INNER = 600;

  private record Tile(Matrix a, Matrix b, Matrix c) {}

  private final boolean flipA;
  private final double beta;
  private final Tile[] tiles;

  public RepeatedProduct(Matrix a, boolean flipA, Matrix b, double beta, Matrix c) {
    this.flipA = flipA;
    this.beta = beta;
    boolean whole =
        !Processor.HAS_AVX512
            || b.rows() > LONGEST_INNER
            || (long) c.rows() * c.columns() * b.rows() <= SMALL_PRODUCT;
    int columns = whole ? c.columns() : TILE_COLUMNS;
    int rows = whole ? c.rows() : SMALL_PRODUCT / (TILE_COLUMNS * b.rows());
    List<Tile> all = new ArrayList<>();
    for (int j = 0; j < c.columns(); j += columns) {
      int width = Math.min(columns, c.columns() - j);
      for (int i = 0; i < c.rows(); i += rows) {
        int height = Math.min(rows, c.rows() - i);
        all.add(
            new Tile(
                flipA ? a.columnRange(i, height) : a.rowRange(i, height),
                b.columnRange(j, width),
                c.block(i, j, height, width)));
      }
    }
    tiles = all.toArray(Tile[]::new);
  }

  public void run() {
    for (Tile tile : tiles) {
      Products.multiply(1, tile.a(), flipA, tile.b(), false, beta, tile.c());
    }
  }
}

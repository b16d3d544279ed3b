package representer.space.dictionary;

import static representer.linalg.Precision.FLOAT_RANGE;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Simd;
import representer.linalg.Vectors;
import representer.rows.Block;

/** A design whose values are made in cache-sized tiles, and used at once. */
public final class TiledDesign implements Design {
  private static final int TILE_ROWS = 512;
  private static final int TILE_ATOMS = 96;

  /** Every atom is in a tile of a Gram matrix, so that tile has fewer rows. */
  private static final int SQUARE_ROWS = 256;

  private static final int SQUARE_ATOMS = 192;

  /** Half a unit in the last place of a float. */
  static final double ROUNDING = 0x1p-24;

  private final List<Atom> atoms;
  private final Precision precision;
  private final Arena owner;
  private final boolean fuses;
  private @Nullable Tiler madeTiler;
  private @Nullable ReluScan fused;

  public TiledDesign(List<Atom> atoms, Precision precision, Arena arena) {
    this.atoms = atoms;
    this.precision = precision;
    owner = arena;
    fuses =
        precision == Precision.FLOAT
            && !atoms.isEmpty()
            && atoms.stream().allMatch(atom -> atom.family() instanceof ReluAtoms)
            && Simd.isAvailable();
  }

  private Tiler tiler() {
    if (madeTiler == null) {
      madeTiler = new Tiler(atoms, precision, TILE_ROWS, owner);
    }
    return madeTiler;
  }

  /**
   * Returns {@link Dictionary#floatError}: the error in the atoms, and that of summing a tile.
   *
   * @param size a bound on an atom's root mean square
   * @param error a bound on the root mean square of its error in a float tile
   */
  static double floatError(double size, double error) {
    return size < FLOAT_RANGE && size > 1 / FLOAT_RANGE
        ? error + (TILE_ROWS + 8) * ROUNDING * (size + error)
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public double[] combine(Block block, double[] coefficients, int columns) {
    return combine(block.x(), block.rows(), coefficients, columns);
  }

  /** As for a block, on row-major points. */
  public double[] combine(double[] x, int rows, double[] coefficients, int columns) {
    try (Arena arena = new Arena()) {
      Matrix weights = arena.copyOf(precision, coefficients, atoms.size(), columns);
      Matrix f = arena.matrix(precision, rows, columns);
      Matrix space = arena.matrix(precision, TILE_ATOMS, Math.min(rows, TILE_ROWS));
      for (int row = 0; row < rows; row += TILE_ROWS) {
        int height = tiler().load(x, rows, row, TILE_ROWS);
        for (int atom = 0; atom < atoms.size(); atom += TILE_ATOMS) {
          Matrix tile = tiler().fill(atom, space);
          Products.multiply(
              1,
              tile,
              true,
              weights.rowRange(atom, tile.rows()),
              false,
              1,
              f.rowRange(row, height));
        }
      }
      return f.toArray();
    }
  }

  @Override
  public void correlate(Block block, double[] residuals, int columns, double[] sums) {
    int rows = block.rows();
    // A power of two brings the residuals into the range of a float, and rounds nothing.
    double largest = 0;
    for (double residual : residuals) {
      largest = Math.abs(residual) > largest ? Math.abs(residual) : largest;
    }
    double scale = largest > 0 ? Math.scalb(1.0, Math.getExponent(largest)) : 1;
    if (fuses) {
      fused = fused == null ? new ReluScan(atoms) : fused;
      fused.correlate(block, residuals, columns, scale, sums);
      return;
    }
    try (Arena arena = new Arena()) {
      Matrix right = arena.copyOf(precision, Vectors.times(1 / scale, residuals), rows, columns);
      Matrix space = arena.matrix(precision, TILE_ATOMS, Math.min(rows, TILE_ROWS));
      Matrix products = arena.matrix(precision, TILE_ATOMS, columns);
      for (int row = 0; row < rows; row += TILE_ROWS) {
        int height = tiler().load(block.x(), rows, row, TILE_ROWS);
        for (int atom = 0; atom < atoms.size(); atom += TILE_ATOMS) {
          Matrix tile = tiler().fill(atom, space);
          Matrix product = products.rowRange(0, tile.rows());
          Products.multiplyThin(tile, right.rowRange(row, height), product);
          product.addTo(scale, sums, atom * columns);
        }
      }
    }
  }

  @Override
  public void square(Block block, double[] weights, int first, double[] sums) {
    int rows = block.rows();
    int size = atoms.size();
    try (Arena arena = new Arena()) {
      Matrix space = arena.matrix(precision, size, Math.min(rows, SQUARE_ROWS));
      Matrix weighted = arena.matrix(precision, SQUARE_ATOMS, space.columns());
      Matrix products = arena.matrix(precision, size - first, size);
      for (int row = 0; row < rows; row += SQUARE_ROWS) {
        int height = tiler().load(block.x(), rows, row, SQUARE_ROWS);
        for (int atom = 0; atom < size; atom += TILE_ATOMS) {
          tiler().fill(atom, space.rowRange(atom, Math.min(TILE_ATOMS, size - atom)));
        }
        Matrix tile = space.columnRange(0, height);
        double[] rowWeights = Arrays.copyOfRange(weights, row, row + height);
        for (int atom = first; atom < size; atom += SQUARE_ATOMS) {
          int count = Math.min(SQUARE_ATOMS, size - atom);
          Matrix left = weighted.block(0, 0, count, height);
          weigh(tile.rowRange(atom, count), rowWeights, left);
          Products.multiply(
              1,
              left,
              false,
              tile.rowRange(0, atom + count),
              true,
              1,
              products.block(atom - first, 0, count, atom + count));
        }
      }
      products.addTo(1, sums, 0);
    }
  }

  private static void weigh(Matrix from, double[] weights, Matrix to) {
    double[] line = new double[weights.length];
    for (int j = 0; j < from.rows(); j++) {
      from.read(j, line, 0);
      for (int i = 0; i < line.length; i++) {
        line[i] *= weights[i];
      }
      to.write(j, line, 0);
    }
  }
}

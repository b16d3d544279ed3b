package representer.method.kernel;

import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.rows.Tasks;
import representer.space.Sections;
import representer.space.TileProducts;

/**
 * K v for several v. The points are cut into bands, and a piece is the block of K where two bands
 * meet. K is symmetric, so each tile below the diagonal also serves as its transpose.
 *
 * <p>The result has an array for each band, with a row for each v. It is empty for a band that no
 * piece so far has touched.
 *
 * @param vectors {@code count} of them, one a row
 */
record GramProduct(
    Tasks.Shared<Sections> points,
    int size,
    int bands,
    Precision precision,
    Tasks.Shared<double[]> vectors,
    int count)
    implements Tasks.Work<double[][]> {
  /** What a tile's centres may take of a core's second-level cache. */
  private static final int CENTRE_BYTES = 400_000;

  /** Returns the centres in a tile. */
  static int tileCentres(int inner, Precision precision) {
    int bytes = inner * (precision == Precision.FLOAT ? Float.BYTES : Double.BYTES);
    return Math.max(256, Math.min(1024, CENTRE_BYTES / bytes & -64));
  }

  @Override
  public int pieces() {
    return bands * (bands + 1) / 2;
  }

  /** The blocks on the diagonal are half the work of the others, and so come last. */
  @Override
  public double[][] run(int piece) {
    int below = pieces() - bands;
    int row = piece < below ? (int) ((Math.sqrt(8.0 * piece + 1) + 1) / 2) : piece - below;
    int column = piece < below ? piece - row * (row - 1) / 2 : row;
    double[][] sums = new double[bands][0];
    sums[row] = new double[count * length(row)];
    sums[column] = new double[count * length(column)];
    double[] byRow = Vectors.transpose(part(start(row), length(row)), count, length(row));
    int step = tileCentres(points.get().inner(), precision);
    for (int from = start(column); from < start(column + 1); from += step) {
      int centres = Math.min(step, start(column + 1) - from);
      double[] transposed = addStrip(row, byRow, from, centres, sums[row]);
      for (int at = 0; at < transposed.length; at++) {
        sums[column][at / centres * length(column) + from - start(column) + at % centres] +=
            transposed[at];
      }
    }
    return sums;
  }

  /**
   * Multiplies a band's rows of some columns of K, from the diagonal down.
   *
   * @param byRow the band's part of the vectors, with a row for each point
   * @return the products with the transpose of what lies below the diagonal's block
   */
  private double[] addStrip(int band, double[] byRow, int first, int centres, double[] sums) {
    Sections all = points.get();
    Sections some = all.select(IntStream.range(first, first + centres).toArray());
    int top = start(band);
    int length = length(band);
    int mirrored = Math.max(top, first + centres);
    double[] transposed = new double[count * centres];
    try (Arena arena = new Arena()) {
      TileProducts tile = TileProducts.of(some, arena, precision, part(first, centres), transposed);
      double[] values = new double[tile.rows() * count];
      for (int from = Math.max(top, first), rows; from < top + length; from += rows) {
        rows = Math.min(tile.rows(), (from < mirrored ? mirrored : top + length) - from);
        tile.multiply(all.centres(), from, rows, values);
        for (int c = 0; c < count; c++) {
          for (int i = 0; i < rows; i++) {
            sums[c * length + from - top + i] += values[i * count + c];
          }
        }
        if (from >= mirrored) {
          tile.addTransposed(byRow, (from - top) * count);
        }
      }
      tile.flush();
    }
    return transposed;
  }

  /** Returns some points' entries of each vector. */
  private double[] part(int from, int length) {
    double[] part = new double[count * length];
    for (int c = 0; c < count; c++) {
      System.arraycopy(vectors.get(), c * size + from, part, c * length, length);
    }
    return part;
  }

  private int start(int band) {
    return (int) ((long) size * band / bands);
  }

  private int length(int band) {
    return start(band + 1) - start(band);
  }

  @Override
  public double[][] merge(double[][] left, double[][] right) {
    for (int band = 0; band < bands; band++) {
      if (left[band].length == 0) {
        left[band] = right[band];
      } else {
        Vectors.add(1, right[band], left[band]);
      }
    }
    return left;
  }

  @Override
  public long bytes() {
    return 2L * Double.BYTES * count * size / bands;
  }
}

package representer.linalg;

/** Matrix products. {@code flip} transposes an operand. */
public final class Products {
  /** The fewest rows that {@link #project} does well. Packing b costs as much as 16 of them. */
  public static final int PROJECTED_ROWS = Processor.HAS_AVX512 ? 16 : 64;

  /** Large enough for BLAS to reach its peak, small enough to share among cores. */
  private static final int TILE = 1024;

  private static final int SMALLEST_TILE = 256;
  private static final int LARGEST_TILE = 2304;

  private static final int THIN = 32;
  private static final int STRIP_ROWS = 16;
  private static final int SMALL_PRODUCT = 1_000_000;

  private Products() {}

  /** c = alpha op(a) op(b) + beta c, on the calling thread, as a task should. */
  public static void multiply(
      double alpha, Matrix a, boolean flipA, Matrix b, boolean flipB, double beta, Matrix c) {
    int inner = flipA ? a.rows() : a.columns();
    if ((flipA ? a.columns() : a.rows()) != c.rows()
        || (flipB ? b.rows() : b.columns()) != c.columns()
        || (flipB ? b.columns() : b.rows()) != inner
        || a.precision() != c.precision()
        || b.precision() != c.precision()
        || (inner == 0 && beta != 1)) {
      throw new IllegalArgumentException("the operands of a product do not agree");
    }
    if (inner > 0 && c.rows() > 0 && c.columns() > 0) {
      Backend.blas().gemm(alpha, a, flipA, b, flipB, beta, c);
    }
  }

  /**
   * c = a b, on the calling thread, where a has few columns, as when points are projected. Such a
   * product is all writing. With AVX-512, OpenBLAS does it up to three times faster in pieces small
   * enough for its direct kernel, which neither packs the operands nor clears c first.
   */
  public static void project(Matrix a, Matrix b, Matrix c) {
    if (a.columns() > THIN || !Processor.HAS_AVX512) {
      multiply(1, a, false, b, false, 0, c);
      return;
    }
    int most = SMALL_PRODUCT / (STRIP_ROWS * a.columns()) & -64;
    for (int column = 0; column < c.columns(); column += most) {
      int width = Math.min(most, c.columns() - column);
      for (int row = 0; row < c.rows(); row += STRIP_ROWS) {
        int height = Math.min(STRIP_ROWS, c.rows() - row);
        multiply(
            1,
            a.rowRange(row, height),
            false,
            b.columnRange(column, width),
            false,
            0,
            c.block(row, column, height, width));
      }
    }
  }

  /** c = a b, on the calling thread, where b has few columns: in pieces for the direct kernel. */
  public static void multiplyThin(Matrix a, Matrix b, Matrix c) {
    int most = SMALL_PRODUCT / (b.rows() * b.columns()) & -STRIP_ROWS;
    int step = most > 0 && Processor.HAS_AVX512 ? most : a.rows();
    for (int row = 0; row < a.rows(); row += step) {
      int height = Math.min(step, a.rows() - row);
      multiply(1, a.rowRange(row, height), false, b, false, 0, c.rowRange(row, height));
    }
  }

  /** c = alpha a op(b) + beta c, on all cores. */
  public static void multiplyInParallel(
      double alpha, Matrix a, Matrix b, boolean flipB, double beta, Matrix c) {
    Parallel.ranges(
        c.rows(),
        TILE,
        (row, height) ->
            Parallel.ranges(
                c.columns(),
                TILE,
                (column, width) ->
                    multiply(
                        alpha,
                        a.rowRange(row, height),
                        false,
                        part(b, !flipB, column, width),
                        flipB,
                        beta,
                        c.block(row, column, height, width))));
  }

  /**
   * Adds alpha op(a) op(a)' to the lower triangle of c, on all cores. A float a may be added to a
   * double c: each tile is formed in float and summed in double.
   */
  public static void addSquare(double alpha, Matrix a, boolean flip, Matrix c) {
    int size = c.rows();
    if ((flip ? a.columns() : a.rows()) != size || c.columns() != size) {
      throw new IllegalArgumentException("the operands of a product do not agree");
    }
    // The fewest tiles that keep every core busy: BLAS packs each one's operands afresh.
    int forCores = (int) Math.ceil(Math.sqrt(2.0 * Parallel.cores()));
    int tiles =
        Math.max(
            (size + LARGEST_TILE - 1) / LARGEST_TILE,
            Math.min(forCores, (size + SMALLEST_TILE - 1) / SMALLEST_TILE));
    // The diagonal tiles are half the work of the others, and so come last.
    int below = tiles * (tiles - 1) / 2;
    Parallel.forEach(
        below + tiles,
        index -> {
          int i = index < below ? (int) ((Math.sqrt(8.0 * index + 1) + 1) / 2) : index - below;
          int j = index < below ? index - i * (i - 1) / 2 : i;
          int row = size * i / tiles;
          int column = size * j / tiles;
          Matrix tile =
              c.block(row, column, size * (i + 1) / tiles - row, size * (j + 1) / tiles - column);
          Matrix left = part(a, flip, row, tile.rows());
          Matrix right = part(a, flip, column, tile.columns());
          if (a.precision() == c.precision()) {
            addTile(alpha, left, right, flip, i == j, tile);
          } else {
            try (Arena arena = new Arena()) {
              Matrix product = arena.matrix(a.precision(), tile.rows(), tile.columns());
              addTile(alpha, left, right, flip, i == j, product);
              addFloats(product, tile);
            }
          }
        });
  }

  /** Adds a a' to the lower triangle of c, on the calling thread. */
  public static void addSquareHere(Matrix a, Matrix c) {
    addSquareHere(a, false, c);
  }

  /** The same for op(a) op(a)'. */
  public static void addSquareHere(Matrix a, boolean flip, Matrix c) {
    if ((flip ? a.columns() : a.rows()) != c.rows()
        || c.columns() != c.rows()
        || a.precision() != c.precision()) {
      throw new IllegalArgumentException("the operands of a product do not agree");
    }
    if (a.rows() > 0 && a.columns() > 0) {
      Backend.blas().syrk(1, a, flip, 1, c);
    }
  }

  private static void addTile(
      double alpha, Matrix left, Matrix right, boolean flip, boolean diagonal, Matrix tile) {
    if (diagonal) {
      Backend.blas().syrk(alpha, left, flip, 1, tile);
    } else {
      multiply(alpha, left, flip, right, !flip, 1, tile);
    }
  }

  private static void addFloats(Matrix from, Matrix to) {
    float[] terms = new float[from.columns()];
    double[] sums = new double[from.columns()];
    for (int i = 0; i < from.rows(); i++) {
      from.read(i, terms);
      to.read(i, sums, 0);
      for (int j = 0; j < sums.length; j++) {
        sums[j] += terms[j];
      }
      to.write(i, sums, 0);
    }
  }

  private static Matrix part(Matrix matrix, boolean byColumns, int from, int count) {
    return byColumns ? matrix.columnRange(from, count) : matrix.rowRange(from, count);
  }
}

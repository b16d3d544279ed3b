package representer.linalg;

/**
 * Solves with a lower triangular L, for every row of b in place. Halving L puts nearly all the
 * arithmetic in matrix products, which run about twice as fast as BLAS's own triangular solve.
 */
public final class Triangular {
  private static final int LEAF = 96;
  private static final int ROWS_PER_TASK = 1024;
  private static final int MANY_ROWS = 256;

  private Triangular() {}

  /** Replaces each row r of b by L^-1 r. */
  public static void forward(Matrix lower, Matrix b) {
    solve(lower, true, b);
  }

  /** Replaces each row r of b by L'^-1 r. */
  public static void backward(Matrix lower, Matrix b) {
    solve(lower, false, b);
  }

  private static void solve(Matrix lower, boolean forward, Matrix b) {
    if (lower.rows() != b.columns()
        || lower.columns() != b.columns()
        || lower.precision() != b.precision()) {
      throw new IllegalArgumentException("the operands of a triangular solve do not agree");
    }
    if (b.rows() == 0 || b.columns() == 0) {
      return;
    }
    int most = b.rows() < MANY_ROWS ? MANY_ROWS : Math.min(ROWS_PER_TASK, (b.rows() + 1) / 2);
    Parallel.ranges(
        b.rows(), most, (from, count) -> halve(lower, forward, b.rowRange(from, count)));
  }

  private static void halve(Matrix lower, boolean forward, Matrix b) {
    int size = lower.rows();
    if (size <= LEAF) {
      Backend.blas().trsm(lower, forward, b);
      return;
    }
    int head = (size / 2 + 15) & -16;
    int tail = size - head;
    Matrix corner = lower.block(head, 0, tail, head);
    Matrix first = b.columnRange(0, head);
    Matrix second = b.columnRange(head, tail);
    if (forward) {
      halve(lower.block(0, 0, head, head), true, first);
      Products.multiplyInParallel(-1, first, corner, true, 1, second);
      halve(lower.block(head, head, tail, tail), true, second);
    } else {
      halve(lower.block(head, head, tail, tail), false, second);
      Products.multiplyInParallel(-1, second, corner, false, 1, first);
      halve(lower.block(0, 0, head, head), false, first);
    }
  }
}

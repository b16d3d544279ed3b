package representer.linalg;

/**
 * ReLU and its derivative on whole matrices, in place and without allocating. For one thread.
 *
 * <p>Rows go through arrays several at a time, with the padding between them, since only long loops
 * over arrays are vectorised. So a matrix must not be a view of some columns of another.
 */
public final class Rectifier {
  /** Elements in one go; two such arrays stay in the first-level cache. */
  private static final int PIECE = 2048;

  private final float[] floats;
  private final float[] floatGates;
  private final double[] doubles;
  private final double[] doubleGates;

  /** Makes one for matrices of up to this many columns. */
  public Rectifier(Precision precision, int columns) {
    int length = Math.max(PIECE, columns);
    floats = new float[precision == Precision.FLOAT ? length : 0];
    doubles = new double[length - floats.length];
    floatGates = floats.clone();
    doubleGates = doubles.clone();
  }

  /** Replaces each element by its positive part. */
  public void apply(Matrix values) {
    int step = step(values);
    for (int row = 0; row < values.rows(); row += step) {
      int length = length(values, row, step);
      if (floats.length > 0) {
        values.readRun(row, floats, length);
        rectify(floats, length);
        values.writeRun(row, floats, length);
      } else {
        values.readRun(row, doubles, length);
        rectify(doubles, length);
        values.writeRun(row, doubles, length);
      }
    }
  }

  /** Zeroes the slopes wherever the rectified values, of the same shape, are zero. */
  public void gate(Matrix rectified, Matrix slopes) {
    int step = step(slopes);
    for (int row = 0; row < slopes.rows(); row += step) {
      int length = length(slopes, row, step);
      if (floats.length > 0) {
        rectified.readRun(row, floatGates, length);
        slopes.readRun(row, floats, length);
        gate(floatGates, floats, length);
        slopes.writeRun(row, floats, length);
      } else {
        rectified.readRun(row, doubleGates, length);
        slopes.readRun(row, doubles, length);
        gate(doubleGates, doubles, length);
        slopes.writeRun(row, doubles, length);
      }
    }
  }

  private static void gate(float[] gates, float[] slopes, int length) {
    for (int i = 0; i < length; i++) {
      slopes[i] *= Math.min(1, gates[i] * 1e30f);
    }
  }

  private static void gate(double[] gates, double[] slopes, int length) {
    for (int i = 0; i < length; i++) {
      slopes[i] *= Math.min(1, gates[i] * 1e300);
    }
  }

  private static void rectify(float[] values, int length) {
    for (int i = 0; i < length; i++) {
      values[i] = (values[i] + Math.abs(values[i])) * 0.5f;
    }
  }

  private static void rectify(double[] values, int length) {
    for (int i = 0; i < length; i++) {
      values[i] = (values[i] + Math.abs(values[i])) * 0.5;
    }
  }

  /** A power of two, so that no run of rows straddles two of a storage's buffers. */
  private static int step(Matrix matrix) {
    return Math.max(1, Integer.highestOneBit(PIECE / matrix.stride));
  }

  private static int length(Matrix matrix, int row, int step) {
    return (Math.min(step, matrix.rows() - row) - 1) * matrix.stride + matrix.columns();
  }
}

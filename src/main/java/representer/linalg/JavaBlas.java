package representer.linalg;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * The pure Java BLAS that ships with Spark, on heap arrays. It is column-major, so each call states
 * the transposed problem.
 */
final class JavaBlas implements Blas {
  private final BLAS netlib = JavaBLAS.getInstance();

  @Override
  public String name() {
    return Backend.JAVA;
  }

  @Override
  public Storage allocate(Precision precision, int rows, int stride) {
    // netlib's bounds checks expect a whole stride after a view's last row begins.
    int length = Math.multiplyExact(rows + 1, stride);
    return new HeapStorage(
        precision == Precision.FLOAT ? FloatBuffer.allocate(length) : DoubleBuffer.allocate(length),
        stride);
  }

  @Override
  public void gemm(
      double alpha, Matrix a, boolean flipA, Matrix b, boolean flipB, double beta, Matrix c) {
    int inner = flipA ? a.rows() : a.columns();
    if (c.precision() == Precision.FLOAT) {
      netlib.sgemm(
          op(flipB),
          op(flipA),
          c.columns(),
          c.rows(),
          inner,
          (float) alpha,
          floats(b),
          at(b),
          b.stride,
          floats(a),
          at(a),
          a.stride,
          (float) beta,
          floats(c),
          at(c),
          c.stride);
    } else {
      netlib.dgemm(
          op(flipB),
          op(flipA),
          c.columns(),
          c.rows(),
          inner,
          alpha,
          doubles(b),
          at(b),
          b.stride,
          doubles(a),
          at(a),
          a.stride,
          beta,
          doubles(c),
          at(c),
          c.stride);
    }
  }

  @Override
  public void syrk(double alpha, Matrix a, boolean flip, double beta, Matrix c) {
    int inner = flip ? a.rows() : a.columns();
    if (c.precision() == Precision.FLOAT) {
      netlib.ssyrk(
          "U",
          op(!flip),
          c.rows(),
          inner,
          (float) alpha,
          floats(a),
          at(a),
          a.stride,
          (float) beta,
          floats(c),
          at(c),
          c.stride);
    } else {
      netlib.dsyrk(
          "U",
          op(!flip),
          c.rows(),
          inner,
          alpha,
          doubles(a),
          at(a),
          a.stride,
          beta,
          doubles(c),
          at(c),
          c.stride);
    }
  }

  @Override
  public void trsm(Matrix lower, boolean flip, Matrix b) {
    if (b.precision() == Precision.FLOAT) {
      netlib.strsm(
          "L",
          "U",
          op(flip),
          "N",
          b.columns(),
          b.rows(),
          1,
          floats(lower),
          at(lower),
          lower.stride,
          floats(b),
          at(b),
          b.stride);
    } else {
      netlib.dtrsm(
          "L",
          "U",
          op(flip),
          "N",
          b.columns(),
          b.rows(),
          1,
          doubles(lower),
          at(lower),
          lower.stride,
          doubles(b),
          at(b),
          b.stride);
    }
  }

  private static String op(boolean flip) {
    return flip ? "T" : "N";
  }

  private static int at(Matrix matrix) {
    return Math.toIntExact(matrix.offset());
  }

  private static float[] floats(Matrix matrix) {
    return matrix.storage.floats(0).array();
  }

  private static double[] doubles(Matrix matrix) {
    return matrix.storage.doubles(0).array();
  }

  private record HeapStorage(Buffer buffer, int stride) implements Storage {
    @Override
    public FloatBuffer floats(int row) {
      return (FloatBuffer) buffer;
    }

    @Override
    public DoubleBuffer doubles(int row) {
      return (DoubleBuffer) buffer;
    }

    @Override
    public int start(int row) {
      return row * stride;
    }

    @Override
    public void free() {
      // The garbage collector frees heap arrays.
    }
  }
}

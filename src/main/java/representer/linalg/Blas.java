package representer.linalg;

/** The single-threaded BLAS routines that everything else is built from. Shapes are not checked. */
interface Blas {
  String name();

  Storage allocate(Precision precision, int rows, int stride);

  /** c = alpha op(a) op(b) + beta c. */
  void gemm(double alpha, Matrix a, boolean flipA, Matrix b, boolean flipB, double beta, Matrix c);

  /** The lower triangle of c = alpha op(a) op(a)' + beta c. */
  void syrk(double alpha, Matrix a, boolean flip, double beta, Matrix c);

  /** b = b op(lower)^-1. */
  void trsm(Matrix lower, boolean flip, Matrix b);
}

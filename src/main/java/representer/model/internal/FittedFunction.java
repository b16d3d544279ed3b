package representer.model.internal;

import java.io.Serializable;

/** A function of the scaled features, with one output a label or class. */
public interface FittedFunction extends Serializable {
  int outputs();

  /** Returns the outputs at one point, without BLAS. */
  double[] at(double[] x);

  /** Returns the outputs at row-major points, row-major. */
  double[] atAll(double[] x, int rows);

  /** Returns each output's gradient at a point, one a row. */
  double[] jacobian(double[] x);

  /** Returns the form in which it is saved. */
  Stored store();
}

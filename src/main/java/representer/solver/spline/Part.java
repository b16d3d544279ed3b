package representer.solver.spline;

import java.io.Serializable;
import representer.data.Folds;

/** The rows of one fold, or those outside it. */
record Part(int fold, boolean inside) implements Serializable {
  static Part all() {
    return outside(Folds.NONE);
  }

  static Part outside(int fold) {
    return new Part(fold, false);
  }

  static Part of(int fold) {
    return new Part(fold, true);
  }

  boolean has(int rowFold) {
    return Folds.trains(rowFold, fold) != inside;
  }
}

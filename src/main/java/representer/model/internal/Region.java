package representer.model.internal;

import java.io.Serializable;

/**
 * The box in which a model's intervals hold. Outside it, errors on held-out rows say nothing.
 *
 * @param bounds the least and then the greatest value of each of the scaling's columns in turn, in
 *     their own units
 */
public record Region(double[] bounds) implements Serializable {
  /** Takes the scaling's columns of one row. */
  boolean contains(double[] x) {
    for (int j = 0; 2 * j < bounds.length; j++) {
      if (x[j] < bounds[2 * j] || x[j] > bounds[2 * j + 1]) {
        return false;
      }
    }
    return true;
  }
}

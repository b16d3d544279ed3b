package representer.study;

import java.io.Serializable;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A known function, and the distribution of its inputs. */
public interface Target extends Serializable {
  int dimension();

  double value(double[] x);

  /** Draws the input of the row with this index; by default it is uniform on the unit cube. */
  default double[] draw(long index, SplittableRandom random) {
    double[] x = new double[dimension()];
    Arrays.setAll(x, unused -> random.nextDouble());
    return x;
  }
}

package representer.feature;

import java.util.List;
import representer.rows.BlockMap;
import representer.rows.Rows;
import representer.space.Units;
import representer.store.Storable;

/** A map from features to features. It travels to executors, so it holds only constants. */
public interface Transform extends Storable {
  /** Maps row-major rows, and leaves them untouched. A single row must need no BLAS. */
  double[] apply(double[] x, int rows);

  /** Returns it as a map of dense blocks. */
  default BlockMap onBlocks() {
    return block -> block.withX(apply(block.x(), block.rows()));
  }

  /** Returns J' g, where J is its Jacobian at the point x and g is a gradient in its outputs. */
  double[] pullBack(double[] x, double[] gradient);

  /** Names its outputs, given its inputs. */
  Units outputs(Units inputs);

  /** Returns the training weight of each level of a category that it codes; none of any other. */
  default double[] levelWeights(String column) {
    return new double[0];
  }

  /** Describes how it warps and weighs each input, if it has learned that. */
  default List<ColumnWarp> warps(Units inputs) {
    return List.of();
  }

  /** Fits a transform to rows. */
  interface Learner {
    /**
     * Fits in passes over dense rows that have keys. If it {@link #seesLabels}, the number of
     * outputs must not depend on the rows.
     *
     * @param rows may be none, if it {@link #seesLabels}
     * @param inputs turns the rows' features back into the user's names and units
     */
    Transform fit(Rows rows, Units inputs);

    /** Says whether it reads labels. It is then fitted again for each fold, without that fold. */
    boolean seesLabels();

    /** Fits a learner that sees labels, so that no training row's features hold its own label. */
    default CrossFitting.Result crossFit(Rows rows, Units inputs, CrossFitting parts) {
      return parts.refit(this, rows, inputs);
    }
  }
}

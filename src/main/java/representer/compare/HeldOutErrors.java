package representer.compare;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.loss.Metric;
import representer.model.internal.Fitted;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;

/**
 * One contender's weighted errors on held-out rows, summed in groups. A row's key gives its group,
 * so copies of a row count as one draw, and two contenders' groups pair up.
 */
final class HeldOutErrors implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int GROUPS = 1024;

  private final Loss loss;
  private final double[] weights = new double[GROUPS];
  private final double[] errors = new double[GROUPS];
  private double misses;
  private long rows;

  HeldOutErrors(Loss loss) {
    this.loss = loss;
  }

  /** Makes one pass over rows that are as read, and have keys. */
  static HeldOutErrors of(Fitted fitted, Loss loss, Rows rows) {
    return rows.run(new Score(fitted, loss));
  }

  HeldOutErrors add(HeldOutErrors other) {
    Vectors.add(1, other.weights, weights);
    Vectors.add(1, other.errors, errors);
    misses += other.misses;
    rows += other.rows;
    return this;
  }

  long rows() {
    return rows;
  }

  double error() {
    return loss.family().metric().fromMean(mean());
  }

  double accuracy() {
    return (weight() - misses) / weight();
  }

  double standardError() {
    return spread(influences());
  }

  /** Returns the standard error of this error less another on the same rows. */
  double standardErrorBeside(HeldOutErrors other) {
    return spread(Vectors.plus(influences(), -1, other.influences()));
  }

  private double weight() {
    return Arrays.stream(weights).sum();
  }

  private double mean() {
    return Arrays.stream(errors).sum() / weight();
  }

  /** The delta method: group g moves the mean m by (errors_g - m weights_g) / W. */
  private double[] influences() {
    double derivative = loss.family().metric().isRoot() && error() > 0 ? 0.5 / error() : 1;
    return Vectors.times(derivative / weight(), Vectors.plus(errors, -mean(), weights));
  }

  private double spread(double[] influences) {
    double used = (double) Arrays.stream(weights).filter(weight -> weight > 0).count();
    return Math.sqrt(Vectors.dot(influences, influences) * used / Math.max(1, used - 1));
  }

  private record Score(Fitted fitted, Loss loss) implements Pass<HeldOutErrors> {
    @Override
    public HeldOutErrors sum(Iterator<Block> blocks) {
      HeldOutErrors sums = new HeldOutErrors(loss);
      blocks.forEachRemaining(block -> add(block, sums));
      return sums;
    }

    private void add(Block block, HeldOutErrors sums) {
      double[] all = fitted.outputs(block);
      // The problem's loss is scaled for rows whose weights hold their offsets, and these do not.
      Loss unscaled = fitted.loss();
      double[] gradient = new double[loss.outputs()];
      sums.rows += block.rows();
      for (int i = 0; i < block.rows(); i++) {
        double[] f = Vectors.row(all, i, fitted.function().outputs());
        double[] y = Vectors.row(block.y(), i, block.labels());
        int group = (int) (block.keys()[i] % GROUPS);
        double weight = block.weights()[i];
        sums.weights[group] += weight;
        double rowLoss = unscaled.evaluate(f, y, 0, gradient);
        sums.errors[group] += weight * loss.family().metric().rowError().of(f, y, 0, rowLoss);
        sums.misses += weight * Metric.ERROR_RATE.rowError().of(f, y, 0, rowLoss);
      }
    }

    @Override
    public HeldOutErrors merge(HeldOutErrors left, HeldOutErrors right) {
      return left.add(right);
    }

    @Override
    public long bytes() {
      return 4L * Double.BYTES * GROUPS;
    }
  }
}

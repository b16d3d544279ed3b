package representer.method.sparse;

import java.io.Serializable;
import representer.loss.Loss;
import representer.rows.Block;
import representer.rows.sample.Folds;

/**
 * The mean loss on the rows outside one fold or on all.
 *
 * @param weight of those rows
 */
public record EmpiricalRisk(Loss loss, int heldOut, double weight) implements Serializable {
  /** Keeps a Gram matrix definite where the loss is flat. */
  private static final double LEAST_CURVATURE = 1e-9;

  /** The totals of one solution: these two means, then the intercept's gradient. */
  public static final int LOSS = 0;

  public static final int SQUARED_GRADIENT = 1;
  public static final int INTERCEPT = 2;

  public int outputs() {
    return loss.outputs();
  }

  /** Returns a row's share of the mean, which is 0 if it is held out. */
  public double share(Block block, int row) {
    return Folds.trains(block.folds()[row], heldOut) ? block.weights()[row] / weight : 0;
  }

  /**
   * Returns a row's weight in a Gram matrix: its share times the loss's curvature at f.
   *
   * @param scratch has an entry an output
   */
  public double curvature(Block block, int row, double[] f, double[] scratch) {
    loss.target(block.y(), row * block.labels(), scratch);
    return share(block, row) * Math.max(LEAST_CURVATURE, loss.curvature(f, scratch));
  }

  /**
   * Returns the rows' shares of the Hessian's diagonal, an array for each output of each function.
   *
   * @param gradients as {@link #gradients} makes them of f
   * @param dampings for each function, as {@link Loss#hessian} takes it
   */
  public double[][] hessians(Block block, double[] f, double[] gradients, double... dampings) {
    int outputs = outputs();
    int labels = block.labels();
    double least = LEAST_CURVATURE * loss.curvature();
    double[][] hessians = new double[dampings.length * outputs][block.rows()];
    double[] own = new double[outputs];
    double[] rowGradient = new double[outputs];
    double[] h = new double[outputs];
    for (int i = 0; i < block.rows(); i++) {
      double share = share(block, i);
      for (int s = 0; s < dampings.length && share > 0; s++) {
        for (int c = 0, at = i * hessians.length + s * outputs; c < outputs; c++, at++) {
          own[c] = f[at];
          rowGradient[c] = gradients[at] / share;
        }
        loss.hessian(own, block.y(), i * labels, rowGradient, dampings[s], h);
        for (int c = 0; c < outputs; c++) {
          double diagonal = loss.ignoresCommonShift() ? h[c] * (1 - h[c]) : h[c];
          hessians[s * outputs + c][i] = share * (diagonal > least ? diagonal : least);
        }
      }
    }
    return hessians;
  }

  public double[] noTotals(int columns) {
    return new double[columns / outputs() * (INTERCEPT + outputs())];
  }

  /** Replaces some functions' outputs, a row for each of the block's, by the gradient in them. */
  public double[] gradients(Block block, double[] f, double[] totals) {
    return gradients(block, 0, block.rows(), f, totals);
  }

  /** The same for the rows from one up to another, of which f starts with the first. */
  public double[] gradients(Block block, int from, int to, double[] f, double[] totals) {
    if (loss.isSquared() && outputs() == 1) {
      int columns = totals.length / (INTERCEPT + 1);
      for (int i = from; i < to; i++) {
        addResiduals(share(block, i), block.y()[i], f, (i - from) * columns, totals);
      }
      return f;
    }
    int outputs = outputs();
    int labels = block.labels();
    double[] own = new double[outputs];
    double[] rowGradient = new double[outputs];
    for (int i = from, at = 0; i < to; i++) {
      double share = share(block, i);
      for (int total = 0; total < totals.length; total += INTERCEPT + outputs, at += outputs) {
        System.arraycopy(f, at, own, 0, outputs);
        totals[total + LOSS] += share * loss.evaluate(own, block.y(), i * labels, rowGradient);
        for (int c = 0; c < outputs; c++) {
          f[at + c] = share * rowGradient[c];
          totals[total + SQUARED_GRADIENT] += f[at + c] * rowGradient[c];
          totals[total + INTERCEPT + c] += f[at + c];
        }
      }
    }
    return f;
  }

  /** One row under the commonest loss, without a call for each entry. */
  private static void addResiduals(double share, double y, double[] f, int first, double[] totals) {
    for (int total = 0, at = first; total < totals.length; total += INTERCEPT + 1, at++) {
      double residual = f[at] - y;
      f[at] = share * residual;
      totals[total + LOSS] += f[at] * residual / 2;
      totals[total + SQUARED_GRADIENT] += f[at] * residual;
      totals[total + INTERCEPT] += f[at];
    }
  }
}

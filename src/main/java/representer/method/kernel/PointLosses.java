package representer.method.kernel;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;

/**
 * Every row's loss, as a function of the outputs f at a table's points. The rows of a point keep
 * their own labels, which only squared loss could pool. Weights sum to 1 over the training rows.
 * Vectors have a row for each output and a column for every point.
 */
final class PointLosses {
  private final Loss loss;
  private final Sample sample;
  private final int labels;
  private final double[] y;
  private final double[] weights;
  private final int[] points;

  /**
   * The mean loss on the training rows, with its gradient and its curvature in f.
   *
   * @param curvature as {@link Loss#hessian} gives it
   */
  record Expansion(double value, double[] gradient, double[] curvature) {}

  /**
   * A point u of the dual problem.
   *
   * @param sums each point's weighted sum of u
   * @param gap the mean over the rows of the Fenchel-Young gap, loss(f) + loss*(u) - u . f
   * @param reach the greatest of {@link Loss#interceptReach}
   */
  record Dual(double[] sums, double gap, double reach) {}

  /** Brings the labels to the driver in one pass. The sample has all points, in key order. */
  PointLosses(Problem problem, Sample sample) {
    this.sample = sample;
    loss = problem.loss();
    labels = problem.statistics().labels().width();
    List<Block> blocks = problem.rows().run(new Labels()).blocks();
    y = blocks.stream().flatMapToDouble(block -> Arrays.stream(block.y())).toArray();
    weights = blocks.stream().flatMapToDouble(block -> Arrays.stream(block.weights())).toArray();
    points =
        blocks.stream()
            .flatMapToInt(
                block ->
                    IntStream.range(0, block.rows())
                        .map(i -> point(block.keys()[i], block.folds()[i])))
            .toArray();
  }

  private int point(long key, int fold) {
    int at = Arrays.binarySearch(sample.keys(), key);
    while (sample.folds()[at] != fold) {
      at += sample.folds()[at] < fold ? 1 : -1;
    }
    return at;
  }

  /** Takes the outputs at all points, and the damping of {@link Loss#hessian}. */
  Expansion expand(RidgeSystem system, double[] outputs, double damping) {
    double[] gradient = new double[outputs.length];
    double[] curvature = new double[outputs.length];
    double[] g = new double[loss.outputs()];
    double[] h = new double[g.length];
    double value = 0;
    for (int row : trainingRows(system)) {
      double[] f = column(outputs, row);
      double weight = weights[row] / system.weight();
      value += weight * loss.evaluate(f, y, row * labels, g);
      loss.hessian(f, y, row * labels, g, damping, h);
      addToColumn(weight, g, gradient, row);
      addToColumn(weight, h, curvature, row);
    }
    return new Expansion(value, gradient, curvature);
  }

  /**
   * Gives each row its own gradient, plus a share of what its point lacks of the wanted sum. A row
   * that this would take outside the conjugate's domain keeps its gradient.
   */
  Dual dual(RidgeSystem system, double[] outputs, double[] wanted) {
    Expansion at = expand(system, outputs, 0);
    double[] lack = Vectors.plus(wanted, -1, at.gradient());
    double[] sums = at.gradient().clone();
    double[] g = new double[loss.outputs()];
    double gap = 0;
    double reach = 0;
    for (int row : trainingRows(system)) {
      double[] f = column(outputs, row);
      double weight = weights[row] / system.weight();
      double[] shift =
          Vectors.times(system.weight() / sample.weights()[points[row]], column(lack, row));
      double value = loss.evaluate(f, y, row * labels, g);
      double[] u = Vectors.plus(g, 1, shift);
      double own = value + loss.conjugate(u, y, row * labels) - Vectors.dot(u, f);
      if (Double.isFinite(own)) {
        gap += weight * Math.max(0, own);
        addToColumn(weight, shift, sums, row);
      }
      reach = Math.max(reach, loss.interceptReach(f, y, row * labels));
    }
    return new Dual(sums, gap, reach);
  }

  /** Returns the scores of the rows that a held-out fold validates on. */
  Scores scores(int heldOut, double[] outputs) {
    Scores scores = new Scores(loss);
    for (int row = 0; row < points.length; row++) {
      if (Folds.validatedIn(sample.folds()[points[row]]) == heldOut) {
        scores.add(column(outputs, row), y, row * labels, weights[row]);
      }
    }
    return scores;
  }

  private int[] trainingRows(RidgeSystem system) {
    return IntStream.range(0, points.length)
        .filter(row -> Folds.trains(sample.folds()[points[row]], system.heldOut()))
        .toArray();
  }

  private double[] column(double[] vector, int row) {
    double[] column = new double[loss.outputs()];
    Arrays.setAll(column, c -> vector[c * sample.size() + points[row]]);
    return column;
  }

  private void addToColumn(double factor, double[] terms, double[] vector, int row) {
    for (int c = 0; c < terms.length; c++) {
      vector[c * sample.size() + points[row]] += factor * terms[c];
    }
  }

  private record Blocks(List<Block> blocks) implements Serializable {}

  private record Labels() implements Pass<Blocks> {
    @Override
    public Blocks sum(Iterator<Block> blocks) {
      List<Block> kept = new ArrayList<>();
      blocks.forEachRemaining(block -> kept.add(block.withX(new double[0])));
      return new Blocks(kept);
    }

    @Override
    public Blocks merge(Blocks left, Blocks right) {
      left.blocks().addAll(right.blocks());
      return left;
    }

    /** Merging on executors would not make the total any smaller. */
    @Override
    public long bytes() {
      return 0;
    }
  }
}

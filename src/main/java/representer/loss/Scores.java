package representer.loss;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;

/** Weighted sums of the errors on held-out rows, cheap enough for a solver's inner loop. */
public final class Scores implements Serializable {
  private static final long serialVersionUID = 1;

  /** For the AUC, log odds are counted in bins of 1/128 between -16 and 16. */
  private static final int BINS = 4096;

  private static final double BINS_PER_UNIT = 128;

  private final Loss loss;
  private final double[] histograms;
  private double weight;
  private double lossSum;

  /** The sum of the rows' errors under the loss's metric. Squared loss needs none. */
  private double errorSum;

  private double misses;

  public Scores(Loss loss) {
    this.loss = loss;
    this.histograms = new double[counts(loss)];
  }

  static boolean hasTwoClasses(Loss loss) {
    return loss.family().takesClasses() && loss.outputs() == 1;
  }

  private static int counts(Loss loss) {
    return hasTwoClasses(loss) ? 2 * BINS : 0;
  }

  /** Returns about the size of one under this loss. */
  public static long bytes(Loss loss) {
    return 64 + (long) Double.BYTES * counts(loss);
  }

  /** Adds the row whose labels start at {@code y[at]}. */
  public void add(double[] f, double[] y, int at, double rowWeight) {
    add(f, y, at, rowWeight, loss.evaluate(f, y, at, new double[f.length]));
  }

  /** Adds a row whose loss is known. */
  public void add(double[] f, double[] y, int at, double rowWeight, double rowLoss) {
    addLoss(rowWeight, rowWeight * rowLoss);
    if (loss.isSquared()) {
      return;
    }
    errorSum += rowWeight * metric().rowError().of(f, y, at, rowLoss);
    if (loss.family().takesClasses()) {
      misses += rowWeight * Metric.ERROR_RATE.rowError().of(f, y, at, rowLoss);
    }
    if (histograms.length > 0) {
      int bin = (int) Math.max(0, Math.min(BINS - 1, BINS / 2.0 + f[0] * BINS_PER_UNIT));
      histograms[2 * bin + (int) y[at]] += rowWeight;
    }
  }

  /** Adds rows under squared loss, for which the loss says everything. */
  public void addLoss(double rowsWeight, double weightedLoss) {
    weight += rowsWeight;
    lossSum += weightedLoss;
  }

  /** Returns its sums, as {@link #of} takes them. */
  public double[] toArray() {
    return DoubleStream.concat(
            DoubleStream.of(weight, lossSum, errorSum, misses), Arrays.stream(histograms))
        .toArray();
  }

  public static Scores of(Loss loss, double[] sums) {
    Scores scores = new Scores(loss);
    scores.addLoss(sums[0], sums[1]);
    scores.errorSum = sums[2];
    scores.misses = sums[3];
    System.arraycopy(sums, 4, scores.histograms, 0, scores.histograms.length);
    return scores;
  }

  public Scores merge(Scores other) {
    addLoss(other.weight, other.lossSum);
    errorSum += other.errorSum;
    misses += other.misses;
    Vectors.add(1, other.histograms, histograms);
    return this;
  }

  public double weight() {
    return weight;
  }

  /** Returns what tuning minimises; infinity if no row was scored. */
  public double meanLoss() {
    return weight > 0 && !Double.isNaN(lossSum) ? lossSum / weight : Double.POSITIVE_INFINITY;
  }

  public Metric metric() {
    return loss.family().metric();
  }

  /** Returns the value of the loss's metric. */
  public double error() {
    return metric()
        .fromMean(loss.isSquared() ? 2 * meanLoss() / loss.outputs() : errorSum / weight);
  }

  /** Returns null for numbers. */
  public @Nullable Double accuracy() {
    return loss.family().takesClasses() ? (weight - misses) / weight : null;
  }

  /** Returns null unless there are two classes, and both occur. */
  public @Nullable Double auc() {
    return Ranking.areas(
            IntStream.iterate(histograms.length - 2, at -> at >= 0, at -> at - 2)
                .mapToObj(at -> Arrays.copyOfRange(histograms, at, at + 2))
                .toList())
        .get("auc");
  }
}

package representer.loss;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import representer.rows.stats.Ordering;

/**
 * The weight of each of two classes at each score, or the exposure and the counts at each rate. It
 * is exact up to 65,536 distinct scores; past that, scores lose their last bits until they fit.
 */
final class Ranking implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int MOST_SCORES = 1 << 16;
  private static final double TOP = 0.1;
  static final long MOST_BYTES = 48L * MOST_SCORES;

  /** From a score's leading bits to the weight that is not of positives, and the weight that is. */
  private TreeMap<Long, double[]> weights = new TreeMap<>();

  private int droppedBits;

  /** Takes the row's whole weight or exposure, and its weight as a positive or its count. */
  void add(double score, double exposure, double events) {
    double[] pair =
        weights.computeIfAbsent(Ordering.key(score) >> droppedBits, unused -> new double[2]);
    pair[0] += exposure - events;
    pair[1] += events;
    shrink();
  }

  void merge(Ranking other) {
    coarsen(Math.max(droppedBits, other.droppedBits));
    addAll(other.weights, droppedBits - other.droppedBits);
    shrink();
  }

  private void shrink() {
    while (weights.size() > MOST_SCORES) {
      coarsen(Math.max(droppedBits + 1, 32));
    }
  }

  private void coarsen(int bits) {
    if (bits > droppedBits) {
      Map<Long, double[]> fine = weights;
      weights = new TreeMap<>();
      addAll(fine, bits - droppedBits);
      droppedBits = bits;
    }
  }

  private void addAll(Map<Long, double[]> more, int shift) {
    more.forEach(
        (key, pair) ->
            weights.merge(key >> shift, pair, (a, b) -> new double[] {a[0] + b[0], a[1] + b[1]}));
  }

  /** Returns the rate in the top tenth by score, over the rate of all. Ties share their places. */
  double lift() {
    double top = TOP * weights.values().stream().mapToDouble(pair -> pair[0] + pair[1]).sum();
    double events = 0;
    for (double[] pair : weights.descendingMap().values()) {
      double taken = Math.min(top, pair[0] + pair[1]);
      events += taken > 0 ? pair[1] * taken / (pair[0] + pair[1]) : 0;
      top -= taken;
    }
    return events / (TOP * weights.values().stream().mapToDouble(pair -> pair[1]).sum());
  }

  /** Returns the area under the ROC curve and the average precision, if both classes occur. */
  Map<String, Double> areas() {
    return areas(weights.descendingMap().values());
  }

  /** Takes the weights of negatives and of positives at each score, from the highest down. */
  static Map<String, Double> areas(Iterable<double[]> pairs) {
    double negatives = 0;
    double positives = 0;
    double ordered = 0;
    double precisions = 0;
    for (double[] pair : pairs) {
      ordered += pair[0] * (positives + pair[1] / 2);
      negatives += pair[0];
      positives += pair[1];
      precisions += pair[1] > 0 ? pair[1] * positives / (positives + negatives) : 0;
    }
    return negatives > 0 && positives > 0
        ? new TreeMap<>(
            Map.of("auc", ordered / negatives / positives, "prAuc", precisions / positives))
        : Map.of();
  }
}

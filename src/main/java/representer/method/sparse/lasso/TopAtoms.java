package representer.method.sparse.lasso;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/** The atoms with the highest scores, out of any number, in bounded memory. */
final class TopAtoms implements Serializable {
  private static final long serialVersionUID = 1;

  private final int most;
  private long[] atoms = {};
  private double[] scores = {};
  private int count;
  private double floor;
  private boolean isPartial;

  /** Keeps that many, of those that score above the floor. */
  TopAtoms(int most, double floor) {
    this.most = most;
    this.floor = floor;
  }

  /** Returns a bound on the score of every atom that was offered and is not kept. */
  double floor() {
    return floor;
  }

  void offer(long atom, double score) {
    if (!(score <= floor)) {
      if (!Double.isFinite(score)) {
        throw new ArithmeticException("the fit diverged, and nothing was saved");
      }
      if (count == atoms.length) {
        makeRoom();
      }
      atoms[count] = atom;
      scores[count++] = score;
    }
  }

  private void makeRoom() {
    trim();
    atoms = Arrays.copyOf(atoms, 2 * count + 16);
    scores = Arrays.copyOf(scores, atoms.length);
  }

  /** Drops all but the highest; of equal scores, the earliest stay. */
  TopAtoms trim() {
    if (count > most) {
      double cut = Vectors.select(Arrays.copyOf(scores, count), count - most - 1);
      int ties = most;
      for (int k = 0; k < count; k++) {
        ties -= scores[k] > cut ? 1 : 0;
      }
      int kept = 0;
      for (int k = 0; k < count; k++) {
        if (scores[k] > cut || (scores[k] == cut && ties-- > 0)) {
          atoms[kept] = atoms[k];
          scores[kept++] = scores[k];
        }
      }
      count = kept;
      floor = Math.max(floor, cut);
    }
    atoms = Arrays.copyOf(atoms, count);
    scores = Arrays.copyOf(scores, count);
    return this;
  }

  TopAtoms merge(TopAtoms other) {
    for (int k = 0; k < other.count; k++) {
      offer(other.atoms[k], other.scores[k]);
    }
    floor = Math.max(floor, other.floor);
    return trim();
  }

  /** Takes the scores in double of our best atoms. Those that it did not keep are below its top. */
  void correct(TopAtoms exact) {
    Indices known = new Indices(Arrays.copyOf(exact.atoms, exact.count));
    double top = exact.top();
    for (int k = 0; k < count; k++) {
      scores[k] =
          known.contains(atoms[k])
              ? exact.scores[known.placeOf(atoms[k])]
              : Math.min(scores[k], top);
    }
  }

  /** Returns the most by which our score of an atom differs from that of another list. */
  double furthestFrom(TopAtoms other) {
    Indices known = new Indices(Arrays.copyOf(other.atoms, other.count));
    return IntStream.range(0, count)
        .filter(k -> known.contains(atoms[k]))
        .mapToDouble(k -> Math.abs(scores[k] - other.scores[known.placeOf(atoms[k])]))
        .max()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** Returns a bound on every score offered. */
  double top() {
    return Math.max(floor, Arrays.stream(scores, 0, count).max().orElse(0));
  }

  /** Notes that some atoms were never offered. */
  void leaveUnfinished() {
    isPartial = true;
  }

  /** Returns a bound on every score, of atoms that were never offered too. */
  double bound() {
    return isPartial ? Double.POSITIVE_INFINITY : top();
  }

  /** Returns those above a score, in no order. */
  long[] above(double score) {
    return IntStream.range(0, count)
        .filter(k -> scores[k] > score)
        .mapToLong(k -> atoms[k])
        .toArray();
  }

  /** Returns those above a score, the highest first. */
  long[] ranked(double score) {
    return IntStream.range(0, count)
        .filter(k -> scores[k] > score)
        .boxed()
        .sorted(Comparator.comparingDouble(k -> -scores[k]))
        .mapToLong(k -> atoms[k])
        .toArray();
  }
}

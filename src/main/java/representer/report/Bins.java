package representer.report;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sums of what a model said and what was seen, in fine bins of what it said per exposure. */
final class Bins implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int GROUPS = 10;
  private static final int LEAST_GROUP = 25;

  /**
   * Weighted sums over some rows.
   *
   * @param exposure the rows' weight, if they have no exposure
   * @param squares of the weighted exposures
   * @param misses the squares of the weighted differences between seen and said
   */
  record Sums(double exposure, double said, double seen, double squares, double misses)
      implements Serializable {
    static final Sums NONE = new Sums(0, 0, 0, 0, 0);

    Sums plus(Sums other) {
      return new Sums(
          exposure + other.exposure,
          said + other.said,
          seen + other.seen,
          squares + other.squares,
          misses + other.misses);
    }

    /** Returns the number of equal rows that would be as informative. */
    double rows() {
      return exposure * exposure / squares;
    }

    double meanSaid() {
      return said / exposure;
    }

    double meanSeen() {
      return seen / exposure;
    }

    /** Returns an end of the 95% interval of the mean seen: -1 for the lower, 1 for the upper. */
    double end(int side) {
      return meanSeen() + side * 1.96 * Math.sqrt(misses) / exposure;
    }

    /** The same for a share: Wilson's interval, at the effective number of rows. */
    double shareEnd(int side) {
      double k = 1.96 * 1.96 / rows();
      double p = meanSeen();
      return (p + k / 2 + side * Math.sqrt(k * Math.max(0, p * (1 - p)) + k * k / 4)) / (1 + k);
    }
  }

  private final double[] edges;
  private final Sums[] sums;

  /** Takes the upper edge of each bin but the last, ascending. */
  Bins(double[] edges) {
    this.edges = edges;
    sums = new Sums[edges.length + 1];
    Arrays.fill(sums, Sums.NONE);
  }

  void add(double rate, double seen, double exposure, double weight) {
    int found = Arrays.binarySearch(edges, edge(rate));
    int bin = found < 0 ? -found - 1 : found;
    double said = rate * exposure;
    double size = weight * exposure;
    double miss = weight * (seen - said);
    sums[bin] =
        sums[bin].plus(new Sums(size, weight * said, weight * seen, size * size, miss * miss));
  }

  /** Drops a prediction's last bits, which depend on the batch that it was made in. */
  static double edge(double said) {
    return Double.longBitsToDouble(Double.doubleToLongBits(said + 0.0) & -(1L << 10));
  }

  void merge(Bins other) {
    Arrays.setAll(sums, bin -> sums[bin].plus(other.sums[bin]));
  }

  Sums total() {
    return Arrays.stream(sums).reduce(Sums.NONE, Sums::plus);
  }

  /**
   * Joins the bins into about ten groups of equal exposure.
   *
   * @param widest the most by which what was said may differ within a group that is not too small
   */
  List<Sums> groups(double widest) {
    Sums total = total();
    int count = (int) Math.max(2, Math.min(GROUPS, total.rows() / LEAST_GROUP));
    List<Sums> groups = new ArrayList<>();
    double before = 0;
    List<Double> last = null;
    for (Sums bin : sums) {
      if (bin.exposure() > 0) {
        List<Double> place =
            List.of(
                Math.floor(count * (before + bin.exposure() / 2) / total.exposure()),
                Math.floor(bin.meanSaid() / widest * (1 - 1e-9)) + 0.0);
        boolean joins =
            place.equals(last)
                || (last != null && groups.get(groups.size() - 1).rows() < LEAST_GROUP / 2.0);
        groups.add(joins ? groups.remove(groups.size() - 1).plus(bin) : bin);
        last = place;
        before += bin.exposure();
      }
    }
    return groups;
  }

  /** Returns the sums over all rows above each edge, from none to all. */
  List<Sums> fromTheTop() {
    List<Sums> running = new ArrayList<>(List.of(Sums.NONE));
    for (int bin = sums.length - 1; bin >= 0; bin--) {
      running.add(running.get(running.size() - 1).plus(sums[bin]));
    }
    return running;
  }
}

package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The lambdas that a full scan serves. Under squared loss a path is piecewise linear, so the dual
 * points of two lambdas often prove those between them, and the scan needs fewer columns.
 *
 * @param all in falling lambda, evaluated on the same atoms
 * @param places of the anchors among them, the first and the last included
 */
record Anchors(List<Subproblem> all, int[] places) {
  /** The share of the tolerance that a gap may use if the scan finds nothing new. */
  private static final double PLANNED = 0.7;

  static Anchors everyOne(List<Subproblem> all) {
    return new Anchors(all, IntStream.range(0, all.size()).toArray());
  }

  /** Takes each anchor as far from the last as it can be. */
  static Anchors fewest(List<Subproblem> all, double tolerance) {
    List<Integer> places = new ArrayList<>(List.of(0));
    for (int from = 0, to = 1; to < all.size(); to++) {
      if (to + 1 == all.size() || !spans(all.subList(from, to + 2), PLANNED * tolerance)) {
        places.add(to);
        from = to;
      }
    }
    return new Anchors(all, places.stream().mapToInt(Integer::intValue).toArray());
  }

  private static boolean spans(List<Subproblem> run, double gap) {
    return run.subList(1, run.size() - 1).stream()
        .allMatch(each -> each.certificate().gapTo(bound(run, 0, 0, each)) <= gap);
  }

  private static double bound(List<Subproblem> run, double first, double last, Subproblem each) {
    return run.get(0)
        .certificate()
        .boundWith(first, run.get(run.size() - 1).certificate(), last, each.l1());
  }

  List<Subproblem> scanned() {
    return IntStream.of(places).mapToObj(all::get).toList();
  }

  /**
   * Proves what it can of the others, and returns those whose gap is still above the tolerance.
   *
   * @param outside for each anchor, a bound on the score of every atom outside the working set
   */
  List<Subproblem> proveBetween(double[] outside, double tolerance) {
    List<Subproblem> unproved = new ArrayList<>();
    for (int a = 1; a < places.length; a++) {
      List<Subproblem> run = all.subList(places[a - 1], places[a] + 1);
      for (Subproblem each : run.subList(1, run.size() - 1)) {
        if (each.raiseBound(bound(run, outside[a - 1], outside[a], each)) > tolerance) {
          unproved.add(each);
        }
      }
    }
    return unproved;
  }
}

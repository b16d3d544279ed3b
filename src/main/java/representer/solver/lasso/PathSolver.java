package representer.solver.lasso;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import representer.data.Seeds;

/**
 * Solves lambdas by working sets. Each round solves them on the set, scans other atoms, and admits
 * the violators. Only a scan of the whole dictionary proves a gap, so between two such scans the
 * rounds look only at a shortlist: at first an even sample of the atoms, and then the last leaders.
 */
final class PathSolver {
  /** The most outputs, over all lambdas, in one scan. */
  static final int MOST_COLUMNS = 64;

  /** Fewer pairs of a row and an atom than this are scanned whole every time. */
  private static final double SHORTLIST_PAIRS = 2e7;

  private static final int SAMPLE_PARTS = 8;
  private static final int LEAST_SAMPLE = 512;
  private static final int MOST_SAMPLE = 1 << 16;
  private static final int LEAST_ADMITTED = 64;

  private final Setup setup;
  private final Scanner scanner;
  private final Consumer<String> report;
  private boolean overflowed;

  PathSolver(Setup setup, Scanner scanner, Consumer<String> report) {
    this.setup = setup;
    this.scanner = scanner;
    this.report = report;
  }

  /** Says whether a path has needed more atoms than a working set can hold. */
  boolean hasOverflowed() {
    return overflowed;
  }

  /** Returns the least lambda at which no atom is used, and the solution there. */
  Point allZero(Lasso lasso) {
    Candidate candidate = new Candidate(lasso, Double.MAX_VALUE, setup.constant());
    candidate.target = Math.min(lasso.tolerance(), 1e-10);
    new WorkingSet(lasso, new long[0]).solve(List.of(candidate));
    double level = Grid.top(scanner.highest(lasso, candidate) / lasso.l1Ratio());
    return new Point(
        level, candidate.solution(), candidate.reading().loss(), 0, candidate.certificate().gap(0));
  }

  /**
   * Solves falling lambdas, a stretch at a time. It returns fewer if the atoms grow too many.
   *
   * @param starts a solution to start from for each lambda, or for the first few
   */
  List<Point> solve(Lasso lasso, double[] lambdas, List<Solution> starts) {
    int most = setup.lambdasInAScan();
    int stretches = (lambdas.length + most - 1) / most;
    List<Point> points = new ArrayList<>();
    for (int stretch = 1; stretch <= stretches; stretch++) {
      Solution before =
          points.isEmpty()
              ? starts.get(Math.min(starts.size(), lambdas.length) - 1)
              : points.get(points.size() - 1).solution();
      List<Candidate> candidates =
          IntStream.range(points.size(), lambdas.length * stretch / stretches)
              .mapToObj(
                  k -> new Candidate(lasso, lambdas[k], k < starts.size() ? starts.get(k) : before))
              .toList();
      boolean fitted = solve(lasso, candidates);
      candidates.forEach(candidate -> points.add(candidate.toPoint()));
      if (!fitted) {
        overflowed = true;
        break;
      }
    }
    return points;
  }

  /** Returns false if the working set filled up. */
  private boolean solve(Lasso lasso, List<Candidate> candidates) {
    WorkingSet set =
        new WorkingSet(
            lasso, Indices.union(candidates.stream().map(each -> each.solution().atoms())));
    List<Candidate> open = candidates;
    long[] shortlist = sample(lasso);
    List<Candidate> pending = shortlist.length > 0 ? open : List.of();
    for (int round = 0; ; round++) {
      boolean whole = pending.isEmpty();
      List<Candidate> active = whole ? open : pending;
      if (whole && shortlist.length > 0) {
        active.forEach(candidate -> candidate.target = lasso.tolerance() / 2);
      }
      set.solve(active);
      report.accept(
          "%s of %s lambdas proved, %s atoms"
              .formatted(candidates.size() - open.size(), candidates.size(), set.atoms().size()));
      if (round > 0 && (round >= lasso.mostIterations() || lasso.outOfTime().getAsBoolean())) {
        return true;
      }

      boolean floats = scanner.usesFloats();
      List<Scanner.Finding> findings =
          whole ? scanner.whole(lasso, active) : scanner.shortlist(lasso, active, shortlist);
      List<Candidate> unsettled = new ArrayList<>();
      List<Leaders> leaders = new ArrayList<>();
      for (int k = 0; k < active.size(); k++) {
        if (isUnsettled(
            lasso, active.get(k), findings.get(k), whole, floats != scanner.usesFloats())) {
          unsettled.add(active.get(k));
          leaders.add(findings.get(k).leaders());
        }
      }
      if (whole) {
        open = unsettled;
        shortlist =
            shortlist.length > 0
                ? Indices.union(leaders.stream().map(own -> own.above(0)))
                : shortlist;
      }
      pending = shortlist.length > 0 ? unsettled : List.of();
      if (open.isEmpty()
          || (!unsettled.isEmpty() && !admit(lasso, set, open, unsettled, leaders))) {
        return open.isEmpty();
      }
    }
  }

  /** Says whether a candidate is short of the tolerance, and another round could help it. */
  private static boolean isUnsettled(
      Lasso lasso, Candidate candidate, Scanner.Finding finding, boolean whole, boolean sharper) {
    if (whole) {
      candidate.prove(finding.top());
    }
    double gap = whole ? candidate.provedGap() : candidate.certificate().gap(finding.top());
    boolean violated = finding.leaders().top() > candidate.l1();
    boolean loose = candidate.target > lasso.tolerance() / 2;
    candidate.target =
        Math.max(lasso.tolerance() / 2, violated ? Math.min(candidate.target, gap / 10) : 0);
    return gap > lasso.tolerance() && (violated || loose || sharper);
  }

  /** Returns false if there are violators, and no room for them. */
  private boolean admit(
      Lasso lasso,
      WorkingSet set,
      List<Candidate> open,
      List<Candidate> unsettled,
      List<Leaders> leaders) {
    List<long[]> violators =
        IntStream.range(0, leaders.size())
            .mapToObj(k -> leaders.get(k).ranked(unsettled.get(k).l1()))
            .filter(own -> own.length > 0)
            .toList();
    if (violators.isEmpty()) {
      return true;
    }
    int wanted = Math.max(LEAST_ADMITTED, set.atoms().size() / 2);
    set.prune(open, set.atoms().size() + wanted > setup.mostAtoms());
    int room = setup.mostAtoms() - set.atoms().size();
    if (room < setup.mostAtoms() / 32) {
      return false;
    }
    set.add(Admission.choose(violators, Math.min(wanted, room), setup.onSample(lasso)));
    return true;
  }

  /** Returns the first shortlist, or none if whole scans are cheap. */
  private long[] sample(Lasso lasso) {
    long size = lasso.dictionary().size();
    long count = Math.min(MOST_SAMPLE, size / SAMPLE_PARTS);
    return lasso.dictionary().isLocal()
            || count < LEAST_SAMPLE
            || (double) size * setup.rowCount() < SHORTLIST_PAIRS
        ? new long[0]
        : LongStream.range(0, count)
            .map(k -> size * k / count + Math.floorMod(Seeds.combine(0, k), size / count))
            .toArray();
  }
}

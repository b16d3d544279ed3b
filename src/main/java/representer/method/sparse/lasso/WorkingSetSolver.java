package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import representer.fit.tuning.PathPoint;

/**
 * Solves a batch of lambdas by working sets. Only a scan of the whole dictionary proves a gap, and
 * it is expensive. So rounds scan a shortlist until that has no violators; the top atoms of the
 * full scan that follows are the next shortlist.
 */
final class WorkingSetSolver {
  private static final int LEAST_ADMITTED = 96;

  /** A fit that is late before it has any atom still takes so many. */
  private static final int LATE_ADMITTED = 24;

  /** Scouting takes the atoms that score this share of l1, in rounds that multiply the set. */
  private static final double SCOUTED = 0.85;

  private static final int SCOUT_GROWTH = 8;
  private static final int MOST_SCOUTS = 3;

  private static final int FEWEST_INTERPOLATED = 10;

  private final LassoSetup setup;
  private final AtomScanner scanner;
  private final LassoProblem lasso;
  private final int capacity;
  private final LassoWorkingSet set;
  private List<Subproblem> subproblems;
  private Shortlist shortlist;
  private Shortlist seen = Shortlist.NONE;
  private int rounds;
  private int fullScans;

  /** The subproblems whose gap is not yet proved. */
  private List<Subproblem> open;

  /** Those of them that the shortlist may still help. If there are none, a full scan is due. */
  private List<Subproblem> pending;

  WorkingSetSolver(
      LassoSetup setup,
      AtomScanner scanner,
      LassoProblem lasso,
      List<Subproblem> subproblems,
      Shortlist shortlist) {
    this.setup = setup;
    this.scanner = scanner;
    this.lasso = lasso;
    this.shortlist = shortlist;
    capacity = setup.sizes().mostAtoms();
    open = subproblems;
    while (open.size() > 1 && used(open).length > capacity * 3 / 4) {
      open = open.subList(0, open.size() / 2);
    }
    this.subproblems = open;
    long size = lasso.dictionary().size();
    boolean takesAll = size <= Math.min(LEAST_ADMITTED, capacity);
    if (takesAll) {
      open.forEach(subproblem -> subproblem.target = lasso.tolerance() / 2);
    }
    set =
        new LassoWorkingSet(
            lasso,
            takesAll ? LongStream.range(0, size).toArray() : used(open),
            setup.sizes().hasDenseColumns());
    pending = shortlist.isEmpty() ? List.of() : open;
  }

  /**
   * Returns false if one lambda alone filled the working set.
   *
   * @param stop is asked, with the round's number, after each solve on the working set
   */
  boolean solve(int mostFullScans, IntPredicate stop) {
    if (setup.sizes().growsInLeaps()
        && lasso.risk().loss().isSquared()
        && set.atoms().size() == 0) {
      scout();
    }
    for (; !open.isEmpty() && (!pending.isEmpty() || fullScans < mostFullScans); rounds++) {
      List<Subproblem> active = nextActive();
      set.solve(active);
      if (stop.test(rounds)) {
        break;
      }
      if (screenIsDue()) {
        renewShortlist(scanner.screen(lasso, open));
        fullScans++;
        pending = open;
        continue;
      }
      List<long[]> violators = scan(active);
      if (!violators.isEmpty() && !admit(violators)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Grows the set for the last lambda alone, which costs a fraction of a round for all. Of plain
   * columns, those that it uses or nearly does are most often all that the others need.
   */
  private void scout() {
    Subproblem last = open.get(open.size() - 1);
    boolean isCrowded = true;
    for (int round = 0;
        round < MOST_SCOUTS && isCrowded && !lasso.outOfTime().getAsBoolean();
        round++) {
      set.solve(List.of(last));
      long[] near =
          scanner.fullScan(lasso, List.of(last)).get(0).topAtoms().ranked(SCOUTED * last.l1());
      int size = set.atoms().size();
      int wanted = Math.min(Math.max(LEAST_ADMITTED, SCOUT_GROWTH * size), capacity / 8);
      isCrowded = near.length > wanted;
      set.add(Arrays.copyOf(near, Math.min(near.length, wanted)));
    }
    open.forEach(subproblem -> subproblem.target = lasso.tolerance() / 2);
  }

  /** Returns the points of the first lambdas, leaving out any that had to wait for room. */
  List<PathPoint<LassoSolution>> points() {
    return subproblems.stream().map(each -> each.toPoint(rounds)).toList();
  }

  /** Returns the shortlist from the last full scan that served every lambda. */
  Shortlist seen() {
    return seen;
  }

  String status() {
    return "%s of %s lambdas proved, %s atoms"
        .formatted(subproblems.size() - open.size(), subproblems.size(), set.atoms().size());
  }

  private static long[] used(List<Subproblem> subproblems) {
    return Indices.union(subproblems.stream().map(each -> each.solution().atoms()));
  }

  /** The first look at the whole dictionary seldom proves anything, so a screen stands in. */
  private boolean screenIsDue() {
    return pending.isEmpty()
        && shortlist.isBlind()
        && setup.sizes().screens()
        && !setup.sizes().hasFewRows();
  }

  /** Before an expensive full scan, the open lambdas are solved closely enough for it to prove. */
  private List<Subproblem> nextActive() {
    if (pending.isEmpty() && !shortlist.isEmpty() && !screenIsDue()) {
      open.forEach(subproblem -> subproblem.target = closeGap() / 2);
    }
    return pending.isEmpty() ? open : pending;
  }

  /** Settles the subproblems that it can, and returns the violators of each of the rest. */
  private List<long[]> scan(List<Subproblem> active) {
    boolean full = pending.isEmpty();
    boolean floats = scanner.usesFloats();
    Anchors anchors =
        full && interpolates()
            ? Anchors.fewest(active, lasso.tolerance())
            : Anchors.everyOne(active);
    List<Subproblem> scanned = anchors.scanned();
    List<AtomScanner.ScanResult> results =
        full
            ? scanner.fullScan(lasso, scanned)
            : scanner.shortlist(lasso, scanned, shortlist.atoms());
    double wanted = full ? lasso.tolerance() : closeGap();
    Set<Subproblem> unsettled =
        new HashSet<>(
            anchors.proveBetween(
                results.stream().mapToDouble(AtomScanner.ScanResult::top).toArray(), wanted));
    List<long[]> violators = new ArrayList<>();
    for (int k = 0; k < scanned.size(); k++) {
      Subproblem subproblem = scanned.get(k);
      AtomScanner.ScanResult result = results.get(k);
      double gap =
          full ? subproblem.prove(result.top()) : subproblem.certificate().gap(result.top());
      boolean violated = result.topAtoms().top() > subproblem.l1();
      boolean loose = subproblem.target > closeGap() / 2;
      subproblem.target =
          Math.max(closeGap() / 2, violated ? Math.min(subproblem.target, gap / 10) : 0);
      if (gap > wanted && (violated || loose || floats != scanner.usesFloats())) {
        unsettled.add(subproblem);
        violators.add(result.topAtoms().ranked(subproblem.l1()));
      }
    }
    List<Subproblem> inOrder = active.stream().filter(unsettled::contains).toList();
    if (full) {
      fullScans++;
      renewShortlist(results.stream().map(AtomScanner.ScanResult::topAtoms).toList());
      open = inOrder;
    }
    pending = shortlist.isEmpty() ? List.of() : inOrder;
    return violators.stream().filter(own -> own.length > 0).toList();
  }

  /** Says whether a full scan is costly, and {@link Anchors} can spare it some lambdas. */
  private boolean interpolates() {
    return !shortlist.isEmpty()
        && !shortlist.isBlind()
        && lasso.risk().loss().isSquared()
        && lasso.l1Ratio() == 1
        && open.size() >= FEWEST_INTERPOLATED;
  }

  /** Returns the gap to reach before a full scan. An anchor must leave some for its neighbours. */
  private double closeGap() {
    return lasso.tolerance() / (interpolates() ? 4 : 1);
  }

  private void renewShortlist(List<TopAtoms> results) {
    if (!shortlist.isEmpty()) {
      Stream<long[]> top = results.stream().map(each -> each.above(0));
      shortlist =
          new Shortlist(
              Indices.union(Stream.concat(Stream.of(set.atoms().numbers()), top)),
              /* isBlind= */ false);
      seen = open.size() == subproblems.size() ? shortlist : seen;
    }
  }

  /** Returns false if there is no way to make room for violators. */
  private boolean admit(List<long[]> violators) {
    int wanted = wanted();
    set.prune(open, set.atoms().size() + wanted > capacity);
    int room = capacity - set.atoms().size();
    if (room < capacity / 32) {
      return deferLower();
    }
    set.add(ViolatorSelection.choose(violators, Math.min(wanted, room), setup.onSample(lasso)));
    return true;
  }

  /** Most violators among plain columns stay in use, whereas similar atoms displace each other. */
  private int wanted() {
    if (lasso.outOfTime().getAsBoolean()) {
      return LATE_ADMITTED;
    }
    int size = set.atoms().size();
    return Math.max(
        LEAST_ADMITTED, setup.sizes().growsInLeaps() ? Math.min(3 * size, capacity / 8) : size / 2);
  }

  /** Leaves the lower half of the open lambdas to a later batch, unless there is only one. */
  private boolean deferLower() {
    boolean several = open.size() > 1;
    open = open.subList(0, (open.size() + 1) / 2);
    subproblems = subproblems.subList(0, subproblems.indexOf(open.get(open.size() - 1)) + 1);
    pending = pending.stream().filter(open::contains).toList();
    return several;
  }
}

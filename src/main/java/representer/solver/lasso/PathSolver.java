package representer.solver.lasso;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Solves falling lambdas, each from a warm start, in stretches that can share their scans. */
final class PathSolver {
  /** The most outputs, over all lambdas, in one scan. */
  static final int MOST_COLUMNS = 64;

  /** The outputs of a draft, which finds most of a stretch's atoms for a part of the cost. */
  private static final int DRAFT_COLUMNS = 8;

  /** A correlation below this share of the most that it could be may be rounding alone. */
  private static final double LEAST_LEVEL = 1e-11;

  private final Setup setup;
  private final Scanner scanner;
  private final Consumer<String> report;
  private Shortlist latest = Shortlist.NONE;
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
    Candidate candidate = new Candidate(lasso, Candidate.ALL_ZERO, setup.constant());
    candidate.target = Math.min(lasso.tolerance(), 1e-10);
    new WorkingSet(lasso, new long[0]).solve(List.of(candidate));
    double noise =
        LEAST_LEVEL * lasso.dictionary().reach() * Math.sqrt(candidate.reading().squaredSlope());
    double level = Grid.top(Math.max(noise, scanner.highest(lasso, candidate)) / lasso.l1Ratio());
    return new Point(
        level, candidate.solution(), candidate.reading().loss(), 0, candidate.certificate().gap(0));
  }

  /**
   * Returns a point for each lambda, or fewer if the atoms grow too many or the time runs out.
   *
   * @param starts a solution to start from for each lambda, or for the first few
   */
  List<Point> solve(Lasso lasso, double[] lambdas, List<Solution> starts) {
    List<Point> points = new ArrayList<>();
    int most = setup.lambdasInAScan();
    boolean full;
    do {
      int first = points.size();
      int left = lambdas.length - first;
      int end = first + left / ((left + most - 1) / most);
      Solution before =
          first == 0
              ? starts.get(Math.min(starts.size(), lambdas.length) - 1)
              : points.get(first - 1).solution();
      List<Candidate> candidates =
          IntStream.range(first, end)
              .mapToObj(
                  k -> new Candidate(lasso, lambdas[k], k < starts.size() ? starts.get(k) : before))
              .toList();
      Shortlist sample = Shortlist.sample(lasso.dictionary(), setup.rowCount());
      Rounds rounds =
          end <= starts.size() && candidates.size() > 1
              ? rounds(lasso, candidates, sample.with(latest))
              : afterDraft(lasso, candidates, sample);
      full = !rounds.run(Integer.MAX_VALUE);
      latest = rounds.seen();
      rounds.candidates().forEach(candidate -> points.add(candidate.toPoint()));
      most = points.size() < end ? points.size() - first : most;
    } while (points.size() < lambdas.length && !full && !lasso.outOfTime().getAsBoolean());
    overflowed |= full;
    return points;
  }

  /** Drafts some of the lambdas through one full scan, and starts each from the nearest. */
  private Rounds afterDraft(Lasso lasso, List<Candidate> candidates, Shortlist sample) {
    int size = candidates.size();
    int count = DRAFT_COLUMNS / lasso.outputs();
    if (count == 0 || size < 2 * count || sample.isEmpty()) {
      return rounds(lasso, candidates, sample);
    }
    List<Candidate> drafts =
        IntStream.rangeClosed(1, count)
            .mapToObj(k -> candidates.get(size * k / count - 1))
            .toList();
    Rounds draft = rounds(lasso, drafts, sample);
    draft.run(1);
    return rounds(
        lasso,
        IntStream.range(0, size)
            .mapToObj(
                k ->
                    new Candidate(
                        lasso, candidates.get(k).lambda, drafts.get(k * count / size).solution()))
            .toList(),
        sample.with(draft.seen()));
  }

  private Rounds rounds(Lasso lasso, List<Candidate> candidates, Shortlist shortlist) {
    return new Rounds(setup, scanner, lasso, candidates, shortlist, report);
  }
}

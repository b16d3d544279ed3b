package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;
import representer.fit.tuning.PathPoint;

/**
 * Ends a solve whose gap is small enough, whose budget is spent, or whose rounds gain little. A
 * full solve by local search ends only after a {@linkplain SearchDepth#FINAL much larger search},
 * and goes on if that finds atoms worth adding.
 */
final class StoppingRule {

  /** A draft ends with a round that gains under this share of the penalty term. */
  private static final double DRAFT_GAIN = 0.02;

  /** A full solve goes on while so many rounds lower the objective, or the gap by this factor. */
  private static final int WINDOW = 3;

  private static final int EXACT_WINDOW = 25;
  private static final double NARROWING = 0.7;

  /** A local search must gain tol J a round, plus this many times tol lambda R in the window. */
  private static final double TOLERANCES = 30;

  /** The same for rows on executors. */
  private static final double DISTANT_TOLERANCES = 100;

  /** A round may take this many times as long as the last, since it has more atoms. */
  private static final double SLOWING = 1.5;

  /** The gain of a round, in tol J, that is too little once the gap is acceptable. */
  private static final double SETTLED = 5;

  private final SolveBudget budget;
  private final DoublePredicate lacksTime;
  private final boolean textbook;
  private final boolean exact;
  private final boolean isLocal;
  private final boolean endsWithFinalSearch;
  private final double acceptedGap;
  private final int window;
  private final List<PathPoint<AtomicMeasure>> points = new ArrayList<>();

  /** Whether the rounds up to the current search gained little, and whether that is a final one. */
  private boolean stalled;

  private boolean isFinal;

  /** When the last search or step began, and the seconds that each kind last took. */
  private long began = System.nanoTime();

  private double stepSeconds;
  private double searchSeconds;

  /** Whether the time limit leaves room for only this search, and a light one. */
  private boolean isLast;

  /** The objective at the last final search that followed a stall. */
  private double lastFinal = Double.POSITIVE_INFINITY;

  /**
   * @param isLocal whether the rows are on the driver
   * @param lacksTime says whether so many seconds more would pass the time limit
   */
  StoppingRule(MeasureSetup setup, SolveBudget budget, boolean isLocal, DoublePredicate lacksTime) {
    this.budget = budget;
    this.isLocal = isLocal;
    this.lacksTime = lacksTime;
    textbook = setup.isTextbook();
    exact = setup.oracle().isExact();
    endsWithFinalSearch = !exact && !budget.isDraft();
    acceptedGap = setup.acceptedGap();
    // A round on executors is expensive, and over so many rows its gain is steady.
    int full = isLocal ? WINDOW : 1;
    window = budget.isDraft() ? 1 : exact ? EXACT_WINDOW : full;
  }

  /** Takes the state before each round's search, whose gap is not yet known. */
  SearchDepth nextSearch(PathPoint<AtomicMeasure> now) {
    stalled = !textbook && (hasStalled(now) || hasSettled(now));
    boolean seemsSolved =
        !points.isEmpty() && points.get(points.size() - 1).gap() <= budget.tolerance();
    stepSeconds = lap();
    boolean isDue = endsWithFinalSearch && (stalled || seemsSolved || isSpent(now));
    boolean late = lacksTime.test(searchSeconds * (isDue ? SearchDepth.FINAL.repeats() : 1));
    isFinal = isDue && !late;
    isLast = late;
    return isFinal ? SearchDepth.FINAL : late ? SearchDepth.DRAFT : budget.depth();
  }

  /** Takes the same state of a draft, and says whether a search could only report its gap. */
  boolean endsWhateverTheGap(PathPoint<AtomicMeasure> now) {
    return isLast || isSpent(now) || stalled;
  }

  /** Takes the same state with its gap. */
  boolean isReached(PathPoint<AtomicMeasure> now) {
    points.add(now);
    searchSeconds = lap() / (isFinal ? SearchDepth.FINAL.repeats() : 1);
    return isLast
        || isSpent(now)
        || isSolved(now)
        || lacksTime.test(SLOWING * (stepSeconds + searchSeconds));
  }

  private boolean isSolved(PathPoint<AtomicMeasure> now) {
    if (!isFinal) {
      return !endsWithFinalSearch && (stalled || now.gap() <= budget.tolerance());
    }
    if (!stalled) {
      return now.gap() <= budget.tolerance();
    }
    boolean helped = lastFinal - now.objective() > leastGain(now) / window;
    lastFinal = now.objective();
    return now.gap() <= acceptedGap
        || !helped
        || !isLocal
        || now.function().size() >= budget.mostAtoms();
  }

  private double lap() {
    long before = began;
    began = System.nanoTime();
    return (began - before) / 1e9;
  }

  private boolean isSpent(PathPoint<AtomicMeasure> now) {
    return now.rounds() >= budget.mostRounds()
        || (textbook && now.function().size() >= budget.mostAtoms());
  }

  private boolean hasStalled(PathPoint<AtomicMeasure> now) {
    int back = points.size() - window;
    if (back < 0 || points.get(back).objective() - now.objective() > leastGain(now)) {
      return false;
    }
    return budget.isDraft()
        || !(exact || isLocal)
        || leastGap(points.size()) >= NARROWING * leastGap(Math.max(1, back));
  }

  /** Once the gap seems good enough, one round of little gain is enough to look harder. */
  private boolean hasSettled(PathPoint<AtomicMeasure> now) {
    if (!endsWithFinalSearch || points.isEmpty()) {
      return false;
    }
    PathPoint<AtomicMeasure> last = points.get(points.size() - 1);
    return last.gap() <= acceptedGap
        && last.objective() - now.objective() <= SETTLED * budget.tolerance() * now.objective();
  }

  /** Returns what the rounds of a window must gain together. */
  private double leastGain(PathPoint<AtomicMeasure> now) {
    double penalty = now.objective() - now.loss();
    if (budget.isDraft()) {
      return DRAFT_GAIN * penalty;
    }
    double tolerances = isLocal ? TOLERANCES : DISTANT_TOLERANCES;
    return budget.tolerance()
        * (exact ? now.objective() / 100 : window * now.objective() + tolerances * penalty);
  }

  private double leastGap(int count) {
    return points.stream().limit(count).mapToDouble(PathPoint::gap).min().orElseThrow();
  }
}

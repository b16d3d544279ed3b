package representer.method.sparse.measure;

import representer.fit.FitOptions;
import representer.fit.Problem;

/**
 * How far one solve goes.
 *
 * @param tolerance the gap at which it stops
 * @param slideIterations of L-BFGS in each round
 */
record SolveBudget(
    double tolerance, int mostRounds, int mostAtoms, int slideIterations, Kind kind) {

  enum Kind {
    /** Searches lightly, and may stop once a round gains little. */
    DRAFT,

    /** A few full rounds, of which validation wants to know the effect. */
    STAGE,

    /** Ends with the gap that the fit reports. */
    FULL
  }

  private static final double DRAFT_TOLERANCE = 0.01;
  private static final int DRAFT_ROUNDS = 2;
  private static final int STAGE_ROUNDS = 2;

  /** On so few rows even the optimum is small, so drafts can afford to come near it. */
  private static final int FEW_ROWS = 2048;

  private static final int DRAFT_SLIDE = 40;
  private static final int FULL_SLIDE = 60;

  /** Enough where the oracle is exact. */
  private static final int SHORT_SLIDE = 20;

  static SolveBudget full(MeasureSetup setup) {
    Problem problem = setup.problem();
    return new SolveBudget(
        problem.tolerance(),
        problem.settings().get(FitOptions.MAX_ITER),
        setup.mostAtoms(),
        FULL_SLIDE,
        Kind.FULL);
  }

  boolean isDraft() {
    return kind != Kind.FULL;
  }

  SearchDepth depth() {
    return kind == Kind.DRAFT ? SearchDepth.DRAFT : SearchDepth.ROUND;
  }

  /** Returns the budget that validation and warm starts need. */
  SolveBudget draft() {
    return new SolveBudget(
        Math.max(tolerance, DRAFT_TOLERANCE),
        Math.min(mostRounds, DRAFT_ROUNDS),
        mostAtoms,
        DRAFT_SLIDE,
        Kind.DRAFT);
  }

  /** Returns the budget of a stage of {@link Growth}. */
  SolveBudget stage() {
    return new SolveBudget(
        draft().tolerance(),
        Math.min(mostRounds, STAGE_ROUNDS),
        mostAtoms,
        slideIterations,
        Kind.STAGE);
  }

  /** Returns the budget that only re-solves the coefficients, and finds the gap. */
  SolveBudget coefficientsOnly() {
    return new SolveBudget(draft().tolerance(), 0, mostAtoms, 0, Kind.DRAFT);
  }

  SolveBudget withAtMost(int rounds, int atoms) {
    return new SolveBudget(
        tolerance, Math.min(rounds, mostRounds), Math.min(atoms, mostAtoms), slideIterations, kind);
  }

  /**
   * Says whether rounds add many atoms and drop few, which reaches the optimum soonest. Elsewhere a
   * small model matters more: it is a draft on many rows, or must suit other rows.
   */
  boolean growsFreely(RowSet rowSet, AtomOracle oracle) {
    return (kind != Kind.DRAFT || rowSet.size() <= FEW_ROWS)
        && !rowSet.isSample()
        && !oracle.isExact();
  }

  int slideIterations(AtomOracle oracle) {
    return oracle.isFinite()
        ? 0
        : Math.min(oracle.isExact() ? SHORT_SLIDE : slideIterations, slideIterations);
  }
}

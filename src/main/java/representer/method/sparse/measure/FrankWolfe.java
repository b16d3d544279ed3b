package representer.method.sparse.measure;

import java.util.List;
import java.util.function.Consumer;
import representer.fit.tuning.PathPoint;
import representer.method.sparse.Certificate;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.rows.sample.Folds;
import representer.rows.sample.Seeds;

/**
 * Conditional gradient at one lambda, on one set of rows.
 *
 * @param corrector holds those rows and that lambda
 */
record FrankWolfe(MeasureSetup setup, Corrector corrector, Step step, SolveBudget budget) {
  /** A round adds up to this many atoms, or this share of those in use. */
  static final int FEWEST_ADDED = 8;

  private static final double SHARE_ADDED = 0.33;

  /** A model that grows freely adds twice as many, up to this, out of more that are found. */
  private static final int MOST_ADDED = 384;

  /** How a round uses the atoms that were found. No move raises the objective. */
  interface Step {
    MeasureIterate start(LossEvaluation<AtomicMeasure> start);

    /**
     * Returns the iterate after a search's atoms are added.
     *
     * @param gap the one estimated at the start, or 0 if the re-solves must be exact
     */
    MeasureIterate take(MeasureIterate from, Search search, double gap);
  }

  /**
   * What a round's search found.
   *
   * @param evaluation on the atoms in use, and then on the new ones
   * @param found what the oracle returned
   * @param wanted how many of the new atoms may be added
   * @param hasCandidates whether they are to be chosen as {@link CandidateAtoms}, and not by score
   */
  record Search(
      LossEvaluation<AtomicMeasure> evaluation,
      AtomOracle.SearchResult found,
      int wanted,
      boolean hasCandidates) {}

  /**
   * Where a solve ended.
   *
   * @param starts of the local search behind its gap
   */
  record End(PathPoint<AtomicMeasure> point, long starts) {}

  /**
   * @param listener hears of the state before each round, and at the end
   */
  End solve(AtomicMeasure start, StoppingRule rule, Consumer<PathPoint<AtomicMeasure>> listener) {
    boolean exact = setup.oracle().isExact();
    MeasureIterate at = step.start(corrector.rowSet().evaluate(start));
    double bound = 0;
    for (int round = 0; ; round++) {
      at =
          exact || isFarFromBestPolynomial(at) || isNeverSlid(at)
              ? corrector.refitPolynomial(at)
              : at;
      PathPoint<AtomicMeasure> unsearched =
          at.function().toPoint(lambda(), at.evaluation().loss(), 1, round);
      SearchDepth depth = rule.nextSearch(unsearched);
      if (!needsGap() && rule.endsWhateverTheGap(unsearched)) {
        return new End(unsearched, 0);
      }
      Search search = search(at.function(), round, depth);
      double dual = dualValue(at, search, depth);
      double polynomialGain = blockingGain(at, dual);
      // A proved bound stays true, whereas an estimate is only as good as the latest search.
      bound = Math.max(exact ? bound : 0, dual - polynomialGain);
      PathPoint<AtomicMeasure> point =
          at.function().toPoint(lambda(), at.evaluation().loss(), gap(at, bound), round);
      listener.accept(point);
      if (rule.isReached(point)) {
        return new End(point, search.found().starts());
      }
      if (polynomialGain > 0) {
        at = corrector.refitPolynomial(at);
      } else if (!(point.gap() <= budget.tolerance())) {
        at = step.take(at, search, exact ? 0 : point.gap());
      }
    }
  }

  /** A draft on only some of the rows is reported with the gap that it has on all. */
  private boolean needsGap() {
    RowSet rowSet = corrector.rowSet();
    return !budget.isDraft()
        || (!rowSet.isSample() && rowSet.tiled().risk().heldOut() == Folds.NONE);
  }

  private Search search(AtomicMeasure measure, int round, SearchDepth depth) {
    RowSet rowSet = corrector.rowSet();
    boolean freely = budget.growsFreely(rowSet, setup.oracle()) && !setup.isTextbook();
    int usual = Math.max(FEWEST_ADDED, (int) (SHARE_ADDED * measure.size()));
    int wanted = freely ? Math.min(2 * usual, MOST_ADDED) : usual;
    int sought = freely && rowSet.isLocal() ? 2 * wanted : wanted;
    long seed = Seeds.combine(setup.seed(rowSet, lambda(), round), measure.size());
    AtomOracle.SearchResult found = setup.oracle().search(rowSet, measure, sought, seed, depth);
    List<double[]> candidates =
        setup.oracle().isExact() || setup.isTextbook() || round >= budget.mostRounds()
            ? List.of()
            : CandidateAtoms.draw(rowSet, measure, wanted, seed);
    return new Search(
        rowSet.evaluate(measure.plus(found.positions()).plus(candidates)),
        found,
        wanted,
        freely || !candidates.isEmpty());
  }

  /** The dual point is feasible only if the polynomial is at its optimum. If not, this is 0. */
  private double dualValue(MeasureIterate at, Search search, SearchDepth depth) {
    LossEvaluation<AtomicMeasure> evaluation = at.evaluation();
    Quadratic metric = at.metric();
    boolean feasible =
        metric.droppedGradient(evaluation)
            <= Corrector.NEGLIGIBLE * Math.sqrt(evaluation.squaredGradient());
    if (setup.oracle().isExact()) {
      feasible &=
          Corrector.hasBestPolynomial(evaluation, metric)
              && metric.free().rank() >= setup.oracle().leastRank();
    }
    if (!feasible) {
      return 0;
    }
    double bound =
        Certificate.of(search.evaluation(), setup.loss(), lambda()).bound(search.found().bound());
    boolean isWorthAPass =
        depth == SearchDepth.FINAL || (depth == SearchDepth.ROUND && corrector.rowSet().isLocal());
    if (setup.oracle().isExact() || setup.loss().isSquared() || !isWorthAPass) {
      return bound;
    }
    double scale = Math.min(1, lambda() / search.evaluation().bestScore());
    double exact = corrector.rowSet().dual(evaluation, scale);
    // Rounding can take a gradient out of the conjugate's domain.
    return exact > bound ? exact : bound;
  }

  /**
   * Returns what Newton's step in the polynomial would gain, if only that keeps the estimated gap
   * of a full solve above the tolerance, and else 0.
   */
  private double blockingGain(MeasureIterate at, double dual) {
    if (setup.oracle().isExact() || budget.isDraft()) {
      return 0;
    }
    double gain = at.polynomialGain();
    return gap(at, dual) <= budget.tolerance() && gap(at, dual - gain) > budget.tolerance()
        ? gain
        : 0;
  }

  /**
   * After a sample with separable classes, the polynomial needs more steps than a re-solve takes.
   */
  private static boolean isFarFromBestPolynomial(MeasureIterate at) {
    return at.polynomialGain() > at.evaluation().loss();
  }

  /** With no atoms there is no slide, and under many classes re-solves alone get nowhere. */
  private boolean isNeverSlid(MeasureIterate at) {
    return at.function().size() == 0 && corrector.rowSet().isLocal();
  }

  private double gap(MeasureIterate at, double bound) {
    return Certificate.relativeGap(at.evaluation().objective(lambda()), bound);
  }

  private double lambda() {
    return corrector.lambda();
  }
}

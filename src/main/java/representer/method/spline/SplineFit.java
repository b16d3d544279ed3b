package representer.method.spline;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.tuning.PathSearch;
import representer.loss.LabelShift;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.rows.sample.Folds;

/** One fit: chooses lambda, solves on all rows, and proves the result by a pass over them. */
final class SplineFit<F> {
  /** For classes, an objective this low may mean that the polynomial separates the classes. */
  private static final double SEPARATED = 1e-7;

  /** Drafts of separated classes stop at this share of the loss of a constant. */
  private static final double DRAFT_SEPARATED = 1e-5;

  /** This many times the ceiling leaves only the unpenalised polynomial. */
  private static final double RIGID = 1e12;

  private final SplinePlan plan;
  private final Problem problem;
  private final Space<F> space;
  private final Schedule schedule;
  private final F start;
  private final Map<String, Object> details;

  /** About the loss of a constant. */
  private final double scale;

  private Space.@Nullable Quadratic<F> allRows;

  SplineFit(SplinePlan plan, Space<F> space, Schedule schedule) {
    this.plan = plan;
    this.problem = plan.problem();
    this.space = space;
    this.schedule = schedule;
    start = space.constant(problem.loss().centred().firstIntercept());
    scale = problem.loss().constantLoss();
    details = plan.details(space.details());
  }

  Outcome run(LabelShift centring) {
    Optional<Double> given = problem.settings().find(FitOptions.LAMBDA);
    if (!plan.validates()) {
      return finish(given.orElseThrow(), start, null, centring);
    }
    schedule.begin(SplinePlan.TUNING);
    Criterion<F> criterion = criterion();
    SplinePath<F> path = new SplinePath<>(space, criterion, start, problem.loss(), schedule);
    PathSearch.Trial best;
    if (given.isPresent()) {
      best = new PathSearch(path, () -> false).validate(given.get()).get(0);
    } else {
      PathSearch search = path.search(ceiling());
      search.addTo(details);
      best = search.best();
    }
    // Too few rows leave nothing to validate on.
    Summary.Validation validation =
        Double.isFinite(best.loss()) ? criterion.report(best.heldOut().scores()) : null;
    return finish(best.lambda(), path.start(best.lambda()), validation, centring);
  }

  private Criterion<F> criterion() {
    Convergence draft = until(true, () -> schedule.isOutOfTime(0));
    double floor = floor(DRAFT_SEPARATED);
    if (plan.holdsOut()) {
      FoldCriterion<F> folds = new FoldCriterion<>(problem, space, start, draft, floor);
      allRows = folds.allRows();
      return folds;
    }
    double observations = Observations.count(problem);
    return problem.loss().isSquared()
        ? new Criterion.Gcv<>(problem.loss(), allRows(), start, observations, draft)
        : new Criterion.Aic<>(problem.loss(), space, observations, draft, floor);
  }

  private Outcome finish(
      double lambda, F draft, Summary.@Nullable Validation validation, LabelShift centring) {
    schedule.begin(SplinePlan.FITTING);
    Convergence until = until(false, schedule::isPastLimit);

    Newton.Point<F> point;
    boolean separated = false;
    if (problem.loss().isSquared()) {
      Space.Smooth<F> smooth = allRows().smooth(lambda, draft, until);
      details.put("degreesOfFreedom", smooth.freedom());
      point = new Newton.Point<>(smooth.f(), space.evaluate(smooth.f(), lambda, Folds.NONE));
    } else {
      Newton<F> newton = new Newton<>(space, lambda, Folds.NONE, until);
      point = newton.minimise(draft, floor(SEPARATED));
      if (point.evaluation().objective() <= floor(SEPARATED)) {
        separated = polynomialSeparates();
        point = separated ? point : newton.minimise(point.f(), Newton.NO_FLOOR);
      }
    }

    SplineEvaluation reached = point.evaluation();
    boolean full = reached.fullGap() <= Math.max(problem.tolerance(), reached.spanGap());
    SummaryKey.GAP_OVER.put(details, full ? SummaryKey.ALL_FUNCTIONS : space.span());
    if (!full && reached.fullGap() < 1) {
      details.put("fullGap", reached.fullGap());
    }
    double gap = full ? reached.fullGap() : reached.spanGap();
    List<Message> warnings = new ArrayList<>(plan.warnings());
    if (separated) {
      warnings.add(
          Message.of(
              "the unpenalised polynomial separates the classes, so no fit is best and the probabilities are too sure"));
    }
    return new Outcome(
        space.function(point.f(), centring.shift()),
        lambda,
        reached.objective(),
        reached.norm(),
        space.atoms(point.f()),
        separated ? 1 : gap,
        reached.balanced() || separated ? Outcome.PROVED : Outcome.ESTIMATED,
        details,
        validation,
        schedule.wasCutShort(),
        warnings);
  }

  /** If so, the scores can grow for ever at no penalty: min J is 0, and is not attained. */
  private boolean polynomialSeparates() {
    Newton<F> rigid =
        new Newton<>(space, RIGID * ceiling(), Folds.NONE, until(true, schedule::isPastLimit));
    return rigid.minimise(start, floor(SEPARATED)).evaluation().objective() <= floor(SEPARATED);
  }

  private double floor(double share) {
    return problem.loss().family().takesClasses() ? share * scale : Newton.NO_FLOOR;
  }

  private Convergence until(boolean draft, BooleanSupplier outOfTime) {
    return new Convergence(
        problem.tolerance(), problem.settings().get(FitOptions.MAX_ITER), draft, outOfTime);
  }

  /** Under other losses the quadratic is of no further use, and so is not kept. */
  private double ceiling() {
    return (problem.loss().isSquared() ? allRows() : space.expand(start, RowSubset.all(), 1))
        .ceiling();
  }

  private Space.Quadratic<F> allRows() {
    if (allRows == null) {
      allRows = space.expand(start, RowSubset.all(), 1);
    }
    return allRows;
  }
}

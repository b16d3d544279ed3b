package representer.method.spline;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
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
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.sample.Folds;

/** One fit: chooses lambda, solves on all rows, and proves the result by a pass over them. */
final class SplineFit<F> {
  /** For classes, an objective this low may mean that the polynomial separates the classes. */
  private static final double SEPARATED = 1e-7;

  /** This many times the ceiling leaves only the unpenalised polynomial. */
  private static final double RIGID = 1e12;

  private final SplinePlan plan;
  private final Problem problem;
  private final Function<Rows, Space<F>> spaceOn;
  private final LabelShift centring;
  private final Space<F> space;
  private final Schedule schedule;
  private final F start;
  private final Map<String, Object> details;

  /** About the loss of a constant. */
  private final double scale;

  private Space.@Nullable Quadratic<F> allRows;

  /** The search may go on until this time even if its passes have spent the limit. */
  private double searchesUntil;

  SplineFit(SplinePlan plan, Function<Rows, Space<F>> spaceOn, Schedule schedule) {
    this.plan = plan;
    this.problem = plan.problem();
    this.spaceOn = spaceOn;
    centring = LabelShift.of(problem.loss());
    space = spaceOn.apply(problem.rows().map(centring));
    this.schedule = schedule;
    start = space.constant(problem.loss().centred().firstIntercept());
    scale = problem.loss().constantLoss();
    details = plan.details(space.details());
  }

  Outcome run() {
    Optional<Double> given = problem.settings().find(FitOptions.LAMBDA);
    if (!plan.validates()) {
      return finish(given.orElseThrow(), start, null);
    }
    schedule.begin(SplinePlan.TUNING);
    Rows rows = tuningRows();
    Space<F> tuning = spaceOn.apply(rows.map(centring));
    Criterion<F> criterion = criterion(rows, tuning);
    searchesUntil = schedule.now() + SplineCost.grace(problem);
    SplinePath<F> path = new SplinePath<>(space, criterion, start, problem.loss(), schedule);
    PathSearch.Trial best;
    if (given.isPresent()) {
      best = new PathSearch(path, () -> false).validate(given.get()).get(0);
    } else {
      PathSearch search = path.search(ceiling(tuning), this::searchIsLate);
      search.addTo(details);
      best = search.best();
    }
    // Too few rows leave nothing to validate on.
    Summary.Validation validation =
        Double.isFinite(best.loss()) ? criterion.report(best.heldOut().scores()) : null;
    return finish(best.lambda(), path.start(best.lambda()), validation);
  }

  private boolean searchIsLate() {
    return schedule.now() > searchesUntil && schedule.isOutOfTime(0);
  }

  private Rows tuningRows() {
    double share = (double) plan.tuningRows() / problem.statistics().rows();
    return share < 1
        ? LocalRows.gather(problem.sampler().thin(problem.rows(), share))
        : problem.rows();
  }

  private Criterion<F> criterion(Rows rows, Space<F> tuning) {
    Convergence draft = until(true, this::searchIsLate);
    double floor = floor();
    if (plan.holdsOut()) {
      FoldCriterion<F> folds = new FoldCriterion<>(problem, rows, tuning, start, draft, floor);
      allRows = folds.allRows();
      return folds;
    }
    double observations = Observations.count(problem);
    return problem.loss().isSquared()
        ? new Criterion.Gcv<>(problem.loss(), allRows(), start, observations, draft)
        : new Criterion.Aic<>(problem.loss(), space, observations, draft, floor);
  }

  private Outcome finish(double lambda, F draft, Summary.@Nullable Validation validation) {
    schedule.begin(SplinePlan.FITTING);
    Convergence until = until(false, nextStepIsLate());

    Newton.Point<F> point;
    boolean separated = false;
    if (problem.loss().isSquared()) {
      Space.Smooth<F> smooth = allRows().smooth(lambda, draft, until);
      details.put("degreesOfFreedom", smooth.freedom());
      point = new Newton.Point<>(smooth.f(), space.evaluate(smooth.f(), lambda, Folds.NONE));
    } else {
      Newton<F> newton = new Newton<>(space, lambda, Folds.NONE, until);
      point = newton.minimise(draft, floor());
      if (point.evaluation().objective() <= floor()) {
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
        schedule.wasCutShort() || plan.isHurried(),
        warnings);
  }

  /** If so, the scores can grow for ever at no penalty: min J is 0, and is not attained. */
  private boolean polynomialSeparates() {
    Newton<F> rigid =
        new Newton<>(space, RIGID * ceiling(space), Folds.NONE, until(true, schedule::isPastLimit));
    return rigid.minimise(start, floor()).evaluation().objective() <= floor();
  }

  /** Returns a test that takes the next step to last as long as the one since it was last asked. */
  private BooleanSupplier nextStepIsLate() {
    double[] asked = {schedule.now()};
    return () -> {
      double before = asked[0];
      asked[0] = schedule.now();
      return schedule.isOutOfTime(asked[0] - before);
    };
  }

  private double floor() {
    return problem.loss().family().takesClasses() ? SEPARATED * scale : Newton.NO_FLOOR;
  }

  private Convergence until(boolean draft, BooleanSupplier outOfTime) {
    return new Convergence(
        problem.tolerance(), problem.settings().get(FitOptions.MAX_ITER), draft, outOfTime);
  }

  /** Under other losses the quadratic is of no further use, and so is not kept. */
  private double ceiling(Space<F> on) {
    return (problem.loss().isSquared() ? allRows() : on.expand(start, RowSubset.all(), 1))
        .ceiling();
  }

  private Space.Quadratic<F> allRows() {
    if (allRows == null) {
      allRows = space.expand(start, RowSubset.all(), 1);
    }
    return allRows;
  }
}

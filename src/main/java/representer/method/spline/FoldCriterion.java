package representer.method.spline;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import representer.fit.Problem;
import representer.fit.tuning.Baseline;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.Predictor;
import representer.loss.LabelShift;
import representer.loss.Scores;
import representer.model.internal.Summary;
import representer.rows.Rows;
import representer.study.rate.Estimate;

/** Validation on the scheme's folds. Squared loss takes two passes a fold, whatever is tried. */
final class FoldCriterion<F> implements Criterion<F> {
  private final Problem problem;
  private final Rows rows;
  private final Space<F> space;
  private final Convergence draft;
  private final double floor;
  private final List<Space.Quadratic<F>> training = new ArrayList<>();
  private final List<Space.Quadratic<F>> heldOut = new ArrayList<>();

  /**
   * @param rows the space's, with their labels as they were
   * @param floor see {@link Newton#minimise}
   */
  FoldCriterion(
      Problem problem, Rows rows, Space<F> space, F constant, Convergence draft, double floor) {
    this.problem = problem;
    this.rows = rows;
    this.space = space;
    this.draft = draft;
    this.floor = floor;
    for (int fold = 0; fold < problem.scheme().folds() && problem.loss().isSquared(); fold++) {
      if (fold == 0 || !draft.outOfTime().getAsBoolean()) {
        training.add(space.expand(constant, RowSubset.training(fold), 1));
        heldOut.add(space.expand(constant, RowSubset.heldOut(fold), 1));
      }
    }
  }

  /** Returns the loss of all rows if it is squared and a fold uses them all, without a pass. */
  Space.@Nullable Quadratic<F> allRows() {
    return training.isEmpty() || problem.scheme().runsForward()
        ? null
        : training.get(0).plus(heldOut.get(0));
  }

  @Override
  public Estimate<F> estimate(double lambda, Estimate<F> warm) {
    return problem.loss().isSquared() ? onSums(lambda, warm) : byPasses(lambda, warm);
  }

  private Estimate<F> onSums(double lambda, Estimate<F> warm) {
    Scores scores = new Scores(problem.loss());
    List<F> fits = new ArrayList<>();
    for (int fold = 0; fold < training.size(); fold++) {
      fits.add(training.get(fold).minimise(lambda, warm.fit(fold), draft));
      Space.Quadratic<F> held = heldOut.get(fold);
      scores.addLoss(held.weight(), held.weight() * held.loss(fits.get(fold)));
    }
    return new Estimate<>(lambda, fits, List.of(), scores, false);
  }

  private Estimate<F> byPasses(double lambda, Estimate<F> warm) {
    List<F> fits = new ArrayList<>();
    Scores scores = new Scores(problem.loss());
    double[] shift = LabelShift.of(problem.loss()).shift();
    List<SplineEvaluation> evaluations = new ArrayList<>();
    boolean separated = true;
    for (int fold = 0; fold < problem.scheme().folds(); fold++) {
      Newton<F> newton = new Newton<>(space, lambda, fold, draft);
      Newton.Point<F> point =
          warm.evaluations().isEmpty()
              ? newton.minimise(warm.fit(fold), floor)
              : newton.resume(
                  new Newton.Point<>(
                      warm.fit(fold), warm.evaluations().get(fold).shifted(lambda - warm.lambda())),
                  floor);
      evaluations.add(point.evaluation());
      fits.add(point.f());
      Predictor predictor = Predictor.of(space.function(point.f(), shift));
      scores.merge(HeldOutLoss.score(rows, problem.loss(), predictor, fold));
      separated &= point.evaluation().objective() <= floor;
    }

    return new Estimate<>(lambda, fits, evaluations, scores, separated);
  }

  @Override
  public Summary.Validation report(Scores scores) {
    Scores baseline = Baseline.of(rows, problem.loss(), problem.scheme()).onFolds();
    return Summary.Validation.of(scores, baseline, problem.scheme().name());
  }
}

package representer.method.spline;

import java.util.List;
import org.jspecify.annotations.Nullable;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.model.internal.Summary;
import representer.rows.sample.Folds;

/** A way to estimate a lambda's loss on new rows. */
interface Criterion<F> {
  /**
   * What one lambda gave.
   *
   * @param fits one for each fold, or the one fit to all rows
   * @param evaluations of the folds' fits on their training rows, if passes made them
   * @param separated whether each all but separates the classes, so that a smaller lambda has
   *     nothing to gain
   */
  record Estimate<F>(
      double lambda,
      List<F> fits,
      List<SplineEvaluation> evaluations,
      Scores scores,
      boolean separated) {
    static <F> Estimate<F> of(double lambda, F fit, Scores scores, boolean separated) {
      return new Estimate<>(lambda, List.of(fit), List.of(), scores, separated);
    }

    /** A lone fit serves every fold. */
    F fit(int fold) {
      return fits.get(Math.min(fold, fits.size() - 1));
    }
  }

  Estimate<F> estimate(double lambda, Estimate<F> warm);

  /** Returns the scores beside those of a constant, if they are errors that a summary can give. */
  Summary.@Nullable Validation report(Scores scores);

  /**
   * Generalised cross-validation, for squared loss: the mean loss over (1 - freedom / N)^2.
   *
   * @param observations N; see {@link Observations}
   */
  record Gcv<F>(
      Loss loss, Space.Quadratic<F> all, F constant, double observations, Convergence draft)
      implements Criterion<F> {
    static final String NAME = "GCV";

    /** Nearer to interpolation than this, the estimate is a ratio of two rounding errors. */
    private static final double MOST_FREEDOM = 0.99;

    @Override
    public Estimate<F> estimate(double lambda, Estimate<F> warm) {
      Space.Smooth<F> smooth = all.smooth(lambda, warm.fit(0), draft);
      boolean interpolates = !(smooth.freedom() / observations <= MOST_FREEDOM);
      return Estimate.of(
          lambda, smooth.f(), interpolates ? new Scores(loss) : score(smooth), false);
    }

    @Override
    public Summary.Validation report(Scores scores) {
      return Summary.Validation.of(scores, score(new Space.Smooth<>(constant, 1)), NAME);
    }

    private Scores score(Space.Smooth<F> smooth) {
      Scores scores = new Scores(loss);
      scores.addLoss(1, all.loss(smooth.f()) / Math.pow(1 - smooth.freedom() / observations, 2));
      return scores;
    }
  }

  /**
   * Akaike's criterion, for any loss but squared: the mean loss plus dispersion times freedom / (N
   * - freedom). The freedom is that of the least-squares model of the loss at the fit.
   *
   * @param observations N; see {@link Observations}
   * @param floor see {@link Newton#minimise}
   */
  record Aic<F>(Loss loss, Space<F> space, double observations, Convergence draft, double floor)
      implements Criterion<F> {
    static final String NAME = "AIC";

    @Override
    public Estimate<F> estimate(double lambda, Estimate<F> warm) {
      Newton.Point<F> point =
          new Newton<>(space, lambda, Folds.NONE, draft).minimise(warm.fit(0), floor);
      SplineEvaluation at = point.evaluation();
      double freedom =
          space.expand(point.f(), RowSubset.all(), 1).smooth(lambda, point.f(), draft).freedom();
      Scores scores = new Scores(loss);
      scores.addLoss(
          1,
          at.objective()
              - lambda * at.norm()
              + at.dispersion() * freedom / (observations - freedom));
      return Estimate.of(lambda, point.f(), scores, at.objective() <= floor);
    }

    @Override
    public Summary.@Nullable Validation report(Scores scores) {
      return null;
    }
  }
}

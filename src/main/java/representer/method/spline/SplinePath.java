package representer.method.spline;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import representer.fit.Schedule;
import representer.fit.tuning.EarlyStopping;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.PathSearch;
import representer.fit.tuning.Validator;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.space.Units;

/**
 * A spline's fits as {@link PathSearch} sees them. A fit can be as large as the table, so only the
 * best and the latest are kept, and each new one starts from the nearer of the two.
 */
final class SplinePath<F> implements Validator {
  /** Errors under this share of a constant's are rounding. */
  private static final double NEGLIGIBLE = 1e-24;

  /** The stride is halved this often about the best lambda. */
  private static final int HALVINGS = 3;

  /** A sparse fit overfits with three times the atoms of the best, and this many more. */
  private static final int SPARE_ATOMS = 100;

  private final Space<F> space;
  private final Criterion<F> criterion;
  private final Schedule schedule;
  private final double constantLoss;
  private Criterion.Estimate<F> best;
  private Criterion.Estimate<F> latest;

  SplinePath(Space<F> space, Criterion<F> criterion, F constant, Loss loss, Schedule schedule) {
    this.space = space;
    this.criterion = criterion;
    this.schedule = schedule;
    constantLoss = loss.constantLoss();
    best = Criterion.Estimate.of(Double.POSITIVE_INFINITY, constant, new Scores(loss), false);
    latest = best;
  }

  /**
   * Descends from the ceiling, and then halves the stride about the best lambda. The error can stay
   * level for a long way before fine detail comes into reach.
   */
  PathSearch search(double ceiling, BooleanSupplier isLate) {
    Space.Spacing spacing = space.spacing();
    // The ceiling is rounded so that the order of the sums cannot show in any lambda.
    double top = rounded(ceiling, 3);
    double[] lambdas =
        IntStream.rangeClosed(0, spacing.deepest())
            .mapToDouble(k -> rounded(top / Math.pow(spacing.stride(), k), 6))
            .toArray();
    PathSearch search = new PathSearch(this, () -> isExhausted() || isLate.getAsBoolean());
    search.descend(lambdas, new EarlyStopping(2, 2, spacing.depth()), solved -> 1);
    double stride = spacing.stride();
    for (int halving = 0; halving < HALVINGS; halving++) {
      stride = Math.sqrt(stride);
      double centre = search.best().lambda();
      for (double lambda : new double[] {centre * stride, centre / stride}) {
        if (search.best().lambda() == centre && !isExact() && !isLate.getAsBoolean()) {
          search.validate(rounded(lambda, 6));
        }
      }
    }
    return search;
  }

  @Override
  public List<HeldOutLoss> validate(double[] lambdas) {
    double lambda = lambdas[0];
    schedule.report("lambda " + Units.text(lambda));
    latest = criterion.estimate(lambda, nearest(lambda));
    best = latest.scores().meanLoss() < best.scores().meanLoss() ? latest : best;
    return List.of(HeldOutLoss.of(latest.scores()));
  }

  /** Returns a start for the fit to all rows. */
  F start(double lambda) {
    return nearest(lambda).fit(0);
  }

  private Criterion.Estimate<F> nearest(double lambda) {
    return Math.abs(Math.log(latest.lambda() / lambda)) < Math.abs(Math.log(best.lambda() / lambda))
        ? latest
        : best;
  }

  private boolean isExact() {
    return best.scores().meanLoss() <= NEGLIGIBLE * constantLoss;
  }

  /** Says whether a smaller lambda has nothing to gain, or would only spend knots on noise. */
  private boolean isExhausted() {
    boolean twoPastBest = best.lambda() > 1.5 * space.spacing().stride() * latest.lambda();
    boolean overgrown =
        space.spacing().sparse()
            && twoPastBest
            && space.atoms(latest.fit(0)) > 3 * space.atoms(best.fit(0)) + SPARE_ATOMS;
    return isExact() || latest.separated() || overgrown;
  }

  private static double rounded(double lambda, int digits) {
    return BigDecimal.valueOf(lambda).round(new MathContext(digits)).doubleValue();
  }
}

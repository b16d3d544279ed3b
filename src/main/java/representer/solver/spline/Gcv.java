package representer.solver.spline;

import java.util.List;
import representer.data.Block;
import representer.data.Sampler;
import representer.data.Seeds;
import representer.model.internal.Summary;
import representer.solver.Problem;
import representer.solver.tuning.Scores;

/**
 * Generalised cross-validation, for squared loss: the mean loss over (1 - freedom / N)^2.
 *
 * @param observations N, the distinct rows. A weight is then the same as that many copies, the unit
 *     of the weights is immaterial, and repeated rows do not pass for a lack of noise.
 */
record Gcv<F>(Problem problem, Space.Quadratic<F> all, F start, long observations, Goal goal)
    implements Judge<F> {

  static final String NAME = "GCV";

  /** Nearer to interpolation than this, the estimate is a ratio of two rounding errors. */
  private static final double MOST_FREEDOM = 0.99;

  /** Counts the rows that differ in a feature or a label, in one pass. */
  static long observations(Problem problem) {
    return Sampler.of(problem.rows().map(Gcv::withLabelsInKeys), 0).distinctPoints();
  }

  private static Block withLabelsInKeys(Block block) {
    long[] keys = block.keys().clone();
    int labels = block.labels();
    for (int i = 0; i < keys.length; i++) {
      for (int c = 0; c < labels; c++) {
        long bits = Double.doubleToRawLongBits(block.y()[i * labels + c] + 0.0);
        keys[i] = Seeds.combine(keys[i], bits) >>> 1;
      }
    }
    return block.withKeys(keys);
  }

  @Override
  public double ceiling() {
    return all.ceiling();
  }

  @Override
  public List<F> starts() {
    return List.of(start);
  }

  @Override
  public Trial<F> judge(double lambda, List<F> starts) {
    Space.Smooth<F> smooth = all.smooth(lambda, starts.get(0), goal);
    double used = smooth.freedom() / observations;
    Scores scores = new Scores(problem.loss());
    if (used <= MOST_FREEDOM) {
      scores.addLoss(1, all.loss(smooth.f()) / ((1 - used) * (1 - used)));
    }
    return new Trial<>(lambda, List.of(smooth.f()), scores);
  }

  @Override
  public Summary.Validation report(Trial<F> trial) {
    Scores baseline = new Scores(problem.loss());
    baseline.addLoss(1, all.loss(start) / Math.pow(1 - 1.0 / observations, 2));
    return trial.scores().beside(baseline, NAME);
  }
}

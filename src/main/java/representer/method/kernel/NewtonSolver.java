package representer.method.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.checkpoint.Checkpoint;
import representer.linalg.Precision;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.loss.Scores;
import representer.method.kernel.NewtonSystem.Trial;
import representer.method.kernel.PointLosses.Dual;
import representer.method.kernel.PointLosses.Expansion;
import representer.optim.ConjugateGradient;
import representer.optim.Descent;
import representer.optim.Evaluation;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;
import representer.space.Combination;

/**
 * Fits with every row as a centre under any loss, by Newton's method. Conjugate gradient solves
 * each {@link NewtonSystem} roughly, and a line search on the driver then needs no pass.
 */
final class NewtonSolver implements KernelSolver {
  /** Validation needs only enough accuracy to rank lambdas. */
  private static final double VALIDATION_TOLERANCE = 1e-3;

  /** A step is solved until what it leaves is this share of what it gains. */
  private static final double FORCING = 0.05;

  private static final int MOST_STEP_PASSES = 60;
  private static final int MOST_HALVINGS = 30;

  /** The share of the gain that the derivative promises, which a step must make. */
  private static final double SUFFICIENT = 1e-4;

  /** A change in the objective of this share may be its rounding. */
  private static final double ROUNDING = 1e-14;

  /** A solve has stalled once so many proofs have not halved the gap. */
  private static final int MOST_IDLE_PROOFS = 4;

  /** Float serves while the least ridge is this many times the rounding of K, in norm. */
  private static final double FLOAT_MARGIN = 15;

  private static final double LEAST_DAMPING = 1e-6;

  private final Problem problem;
  private final Schedule schedule;
  private final Sample sample;
  private final PointLosses losses;
  private final PreconditionedGram gram;
  private final double squaredRadius;
  private final Checkpoint checkpoint;

  /** Each held-out fold's latest fit, which its next starts from. */
  private final Map<Integer, Iterate> found = new HashMap<>();

  private int passesLeft;

  /**
   * A function, or a step from one to another.
   *
   * @param values K times the coefficients
   */
  private record Iterate(double[] coefficients, double[] values, double[] intercept) {
    Iterate plus(double share, Iterate step) {
      return new Iterate(
          Vectors.plus(coefficients, share, step.coefficients),
          Vectors.plus(values, share, step.values),
          Vectors.plus(intercept, share, step.intercept));
    }

    double[] outputs() {
      return shifted(values, intercept);
    }

    double norm() {
      return Math.max(0, Vectors.dot(coefficients, values) / 2);
    }
  }

  /** A Newton step, with the objective's derivative along it. */
  private record Step(Iterate change, double derivative) {}

  /** Closing it closes the Gram matrix. */
  NewtonSolver(
      Problem problem,
      Schedule schedule,
      Sample sample,
      PointLosses losses,
      PreconditionedGram gram,
      Checkpoint checkpoint) {
    this.problem = problem;
    this.schedule = schedule;
    this.sample = sample;
    this.losses = losses;
    this.gram = gram;
    this.checkpoint = checkpoint;
    squaredRadius = Arrays.stream(gram.sections().diagonal()).max().orElseThrow();
  }

  /** Adds to each output's row its intercept. */
  static double[] shifted(double[] values, double[] intercept) {
    int size = values.length / intercept.length;
    double[] shifted = new double[values.length];
    Arrays.setAll(shifted, k -> values[k] + intercept[k / size]);
    return shifted;
  }

  @Override
  public List<Scores> validate(double[] lambdas) {
    List<Scores> scores = new ArrayList<>();
    for (int i = 0; i < lambdas.length && (i == 0 || !schedule.isOutOfTime(0)); i++) {
      Scores sum = new Scores(problem.loss());
      for (int fold : RidgeSystem.usableFolds(sample)) {
        solve(lambdas[i], fold);
        sum.merge(losses.scores(fold, start(fold).outputs()));
      }
      scores.add(sum);
    }
    return scores;
  }

  /** Only a fit to all rows has its gap proved. Any other gives it as 1. */
  @Override
  public Solution solve(double lambda, int heldOut) {
    RidgeSystem system = RidgeSystem.of(problem, sample, heldOut);
    boolean proves = heldOut == Folds.NONE;
    double tolerance = Math.max(problem.tolerance(), proves ? 0 : VALIDATION_TOLERANCE);
    Checkpoint saved = checkpoint.at(lambda, heldOut);
    Iterate at = saved.resume(Iterate.class).orElseGet(() -> start(heldOut));
    passesLeft = problem.settings().get(FitOptions.MAX_ITER);
    double damping = 1;
    double leastGap = 1;
    for (int steps = 1, idle = 0; ; steps++) {
      Expansion here = losses.expand(system, at.outputs(), damping);
      double objective = here.value() + lambda * at.norm();
      Step step = step(system, lambda, at, here);
      double share = lineSearch(system, lambda, at, objective, step);
      at = remember(heldOut, at.plus(share, step.change()), saved);
      damping = share < 1 ? Math.min(1, 10 * damping) : Math.max(LEAST_DAMPING, damping / 10);
      double decrement = -step.derivative() / 2 / objective;
      schedule.report(String.format(Locale.ROOT, "Newton step %d, gain %.1e", steps, decrement));
      boolean spent = mustStop(proves);
      if (!spent && share > 0 && FORCING * decrement > tolerance) {
        continue;
      }
      if (!proves) {
        return solution(at, objective(system, lambda, at), 1, Precision.FLOAT);
      }
      double[] values = gram.times(at.coefficients(), Precision.DOUBLE);
      at = new Iterate(at.coefficients(), values, at.intercept());
      objective = objective(system, lambda, at);
      double gap = Solution.relative(excess(system, lambda, at), objective);
      idle = gap < leastGap / 2 ? 0 : idle + 1;
      leastGap = Math.min(leastGap, gap);
      if (gap <= tolerance || spent || idle >= MOST_IDLE_PROOFS) {
        return solution(at, objective, gap, Precision.DOUBLE);
      }
    }
  }

  /** A fit to all rows may start from that without the first fold. */
  private Iterate start(int heldOut) {
    Iterate earlier = found.getOrDefault(heldOut, heldOut == Folds.NONE ? found.get(0) : null);
    double[] zeros = new double[sample.outputs() * sample.size()];
    double[] intercept =
        problem.hasIntercept() ? problem.loss().firstIntercept() : new double[sample.outputs()];
    return earlier != null ? earlier : new Iterate(zeros, zeros, intercept);
  }

  private Iterate remember(int heldOut, Iterate at, Checkpoint saved) {
    found.put(heldOut, at);
    saved.offer(() -> at);
    return at;
  }

  /** Leaves time for one more pass, and for a proof, which takes two in double. */
  private boolean mustStop(boolean proves) {
    double passes = 1 + (proves ? 2 * PreconditionedGram.DOUBLE_PASS : 0);
    return passesLeft <= 0 || schedule.isOutOfTime(passes * gram.passSeconds());
  }

  private Step step(RidgeSystem system, double lambda, Iterate at, Expansion here) {
    double leastRidge = lambda / Arrays.stream(here.curvature()).max().orElseThrow();
    Precision precision =
        leastRidge > FLOAT_MARGIN * gram.floatError() * Math.sqrt(sample.size())
            ? Precision.FLOAT
            : Precision.DOUBLE;
    try (NewtonSystem newton = new NewtonSystem(gram, system, lambda, at.coefficients(), here)) {
      Descent descent = new ConjugateGradient();
      double[] step = new double[at.values().length];
      Trial trial = newton.judge(step, step);
      Iterate best = new Iterate(step, step, new double[sample.outputs()]);
      double mostGain = Double.NEGATIVE_INFINITY;
      for (int pass = 1; ; pass++) {
        step = descent.next(new Evaluation(step, 0, trial.error(), trial.scaled()));
        double[] values = gram.times(step, precision);
        passesLeft--;
        trial = newton.judge(step, values);
        double enough = Math.max(FORCING * trial.gain(), ROUNDING * ROUNDING * here.value());
        if (trial.gain() > mostGain || trial.gap() <= enough) {
          best = new Iterate(step, values, trial.intercept());
          mostGain = trial.gain();
        }
        if (trial.gap() <= enough
            || pass == MOST_STEP_PASSES
            || mustStop(system.heldOut() == Folds.NONE)) {
          return new Step(best, newton.derivative(best.outputs()));
        }
      }
    }
  }

  /** Returns the share of the step to take, which is 0 if none gains. */
  private double lineSearch(
      RidgeSystem system, double lambda, Iterate at, double objective, Step step) {
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      double share = Math.scalb(1.0, -halvings);
      double wanted = SUFFICIENT * share * Math.min(0, step.derivative()) + ROUNDING * objective;
      if (objective(system, lambda, at.plus(share, step.change())) <= objective + wanted) {
        return share;
      }
    }
    return 0;
  }

  private double objective(RidgeSystem system, double lambda, Iterate at) {
    return losses.expand(system, at.outputs(), 0).value() + lambda * at.norm();
  }

  /**
   * Bounds the objective less its minimum over the RKHS, E. For any dual point u, with e = u +
   * lambda a, E is at most the rows' mean Fenchel-Young gap + e'K e / (2 lambda) + sum(u) . (b -
   * b*). The intercept b is within reach + R |f - f*| of its optimum, and lambda |f - f*|^2 / 2 is
   * at most E. Most points take u = -lambda a, which makes their e 0.
   */
  private double excess(RidgeSystem system, double lambda, Iterate at) {
    double[] wanted = Vectors.times(-lambda, at.coefficients());
    Dual dual = losses.dual(system, at.outputs(), wanted);
    double[] e = Vectors.plus(dual.sums(), -1, wanted);
    double squares = Math.abs(Vectors.dot(e, gram.times(e, Precision.DOUBLE)));
    double imbalance =
        problem.hasIntercept()
            ? Arrays.stream(RowMajor.rowSums(dual.sums(), sample.size())).map(Math::abs).sum()
            : 0;
    double drift = imbalance * Math.sqrt(squaredRadius / (2 * lambda));
    double rest = dual.gap() + squares / (2 * lambda) + imbalance * dual.reach();
    return Math.pow(drift + Math.sqrt(drift * drift + rest), 2);
  }

  private Solution solution(Iterate at, double objective, double gap, Precision precision) {
    Combination function = new Combination(gram.sections(), at.coefficients(), at.intercept());
    return new Solution(function, objective, at.norm(), gap, true, precision);
  }

  @Override
  public void close() {
    gram.close();
  }
}

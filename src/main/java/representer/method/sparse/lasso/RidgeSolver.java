package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import representer.fit.tuning.PathPoint;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.MetricScale;
import representer.method.sparse.Quadratic;
import representer.method.sparse.path.PathGrid;
import representer.optim.Descent;
import representer.optim.Evaluation;
import representer.optim.QuasiNewton;
import representer.optim.Whitening;

/**
 * Solves lambdas that have no l1 term, in shared passes. Every atom is then in use, so there is no
 * working set to find, and L-BFGS moves them all.
 */
final class RidgeSolver {

  /** Up to so many atoms the preconditioner is their Gram matrix, and above that its diagonal. */
  private static final int FEW_ATOMS = 512;

  private static final int MOST_INTERCEPT_STEPS = 8;

  /** A path starts where the first gradient step would gain this share of the loss. */
  private static final double FIRST_GAIN = 0.01;

  private final LassoSetup setup;
  private final LassoProblem lasso;
  private final Indices atoms;
  private int steps;

  RidgeSolver(LassoSetup setup, LassoProblem lasso) {
    this.setup = setup;
    this.lasso = lasso;
    atoms = new Indices(LongStream.range(0, lasso.dictionary().size()).toArray());
  }

  /** No lambda leaves every coefficient at 0, so this returns one at which they do little. */
  double top() {
    LossEvaluation<LassoSolution> at = lasso.evaluate(List.of(setup.constant()), atoms).get(0);
    return PathGrid.top(Vectors.dot(at.gradient(), at.gradient()) / (2 * FIRST_GAIN * at.loss()));
  }

  /** Takes subproblems in falling lambda. Each round solves more closely those not yet proved. */
  List<PathPoint<LassoSolution>> solve(List<Subproblem> subproblems) {
    List<LossEvaluation<LassoSolution>> starts =
        lasso.evaluate(subproblems.stream().map(Subproblem::solution).toList(), atoms);
    IntStream.range(0, starts.size()).forEach(k -> subproblems.get(k).moveTo(starts.get(k)));
    GramCache metric =
        new GramCache(
            lasso,
            subproblems.get(subproblems.size() / 2).solution(),
            atoms.size() <= FEW_ATOMS ? atoms.numbers() : new long[0]);
    List<Subproblem> open = new ArrayList<>(subproblems);
    for (double target = lasso.tolerance() / 2; target > Math.ulp(1.0); target /= 16) {
      double close = target;
      descend(
          open,
          each -> preconditioner(metric.quadratic(), each.lambda),
          each -> excess(each) <= close,
          lasso.mostIterations() - steps);
      // The bound is charged for the intercept's gradient itself, and not for its square.
      descend(
          open,
          each -> at -> interceptStep(metric.quadratic(), at),
          each -> !lasso.hasIntercept() || each.prove(0) <= lasso.tolerance(),
          MOST_INTERCEPT_STEPS);
      open.removeIf(each -> each.prove(0) <= lasso.tolerance());
      if (open.isEmpty() || steps >= lasso.mostIterations()) {
        break;
      }
    }
    return subproblems.stream().map(each -> each.toPoint(steps)).toList();
  }

  /** Returns the gap if the intercept were at its best: |grad J|^2 / 2 lambda, over J. */
  private static double excess(Subproblem subproblem) {
    double[] gradient = penalised(subproblem.evaluation(), subproblem.lambda).gradient();
    return Vectors.dot(gradient, gradient)
        / (2 * subproblem.lambda * subproblem.certificate().objective());
  }

  /** Gives the objective's gradient times the inverse of a stand-in for its Hessian. */
  private interface Preconditioner {
    double[] apply(LossEvaluation<LassoSolution> at);
  }

  private record Iterate(Subproblem subproblem, Preconditioner preconditioner, Descent descent) {

    LassoSolution next(LossEvaluation<LassoSolution> latest) {
      LossEvaluation<LassoSolution> at = penalised(latest, subproblem.lambda);
      LassoSolution function = at.function();
      double[] next =
          descent.next(
              new Evaluation(
                  join(function.coefficients(), function.intercept()),
                  at.loss(),
                  join(at.gradient(), at.freeGradient()),
                  preconditioner.apply(at)));
      int split = at.gradient().length;
      return function.with(
          Arrays.copyOf(next, split), Arrays.copyOfRange(next, split, next.length));
    }
  }

  private void descend(
      List<Subproblem> subproblems,
      Function<Subproblem, Preconditioner> preconditioner,
      Predicate<Subproblem> isDone,
      int mostSteps) {
    Map<Iterate, LassoSolution> trials = new LinkedHashMap<>();
    for (Subproblem each : subproblems) {
      if (!isDone.test(each)) {
        Iterate iterate = new Iterate(each, preconditioner.apply(each), new QuasiNewton());
        trials.put(iterate, iterate.next(each.evaluation()));
      }
    }
    for (int step = 0;
        step < mostSteps && !trials.isEmpty() && !lasso.outOfTime().getAsBoolean();
        step++, steps++) {
      Iterator<LossEvaluation<LassoSolution>> evaluations =
          lasso.evaluate(List.copyOf(trials.values()), atoms).iterator();
      for (Map.Entry<Iterate, LassoSolution> trial : trials.entrySet()) {
        LossEvaluation<LassoSolution> at = evaluations.next();
        Subproblem subproblem = trial.getKey().subproblem();
        if (at.objective(0, subproblem.lambda)
            <= (1 + MetricScale.ROUNDING) * subproblem.certificate().objective()) {
          subproblem.moveTo(at);
        }
        trial.setValue(trial.getKey().next(at));
      }
      trials.keySet().removeIf(iterate -> isDone.test(iterate.subproblem()));
    }
  }

  /** Returns the objective and its gradient in place of the loss's. */
  private static LossEvaluation<LassoSolution> penalised(
      LossEvaluation<LassoSolution> at, double lambda) {
    return new LossEvaluation<>(
        at.function(),
        at.objective(0, lambda),
        at.squaredGradient(),
        Vectors.plus(at.gradient(), lambda, at.function().coefficients()),
        at.freeGradient());
  }

  private Preconditioner preconditioner(Quadratic metric, double lambda) {
    int outputs = lasso.outputs();
    if (atoms.size() > FEW_ATOMS) {
      double curvature = lasso.risk().loss().curvature();
      return at -> {
        double[] step = new double[at.gradient().length];
        Arrays.setAll(
            step, i -> at.gradient()[i] / (curvature * setup.variance(i / outputs) + lambda));
        return join(step, metric.freeStep(at));
      };
    }
    double[][] hessian = Arrays.stream(metric.gram()).map(double[]::clone).toArray(double[][]::new);
    IntStream.range(0, hessian.length).forEach(j -> hessian[j][j] += lambda);
    Whitening factor = new Whitening(hessian);
    return at -> {
      double[] gradients = Vectors.transpose(metric.gradient(at), atoms.size(), outputs);
      double[] steps =
          IntStream.range(0, outputs)
              .mapToObj(c -> factor.restore(factor.whiten(Vectors.row(gradients, c, atoms.size()))))
              .flatMapToDouble(Arrays::stream)
              .toArray();
      double[] step = Vectors.transpose(steps, outputs, atoms.size());
      LassoSolution from = at.function();
      LassoSolution to = metric.move(at, Vectors.plus(from.coefficients(), -1, step), 1);
      return join(step, Vectors.plus(from.intercept(), -1, to.intercept()));
    };
  }

  private static double[] interceptStep(Quadratic metric, LossEvaluation<LassoSolution> at) {
    return join(new double[at.gradient().length], metric.freeStep(at));
  }

  private static double[] join(double[] coefficients, double[] intercept) {
    double[] both = Arrays.copyOf(coefficients, coefficients.length + intercept.length);
    System.arraycopy(intercept, 0, both, coefficients.length, intercept.length);
    return both;
  }
}

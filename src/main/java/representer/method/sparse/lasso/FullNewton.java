package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.MetricScale;
import representer.method.sparse.Quadratic;

/**
 * Solves lambdas on the working set in shared passes, each with Hessians of its own at every step.
 * It takes far fewer steps than {@link ProximalNewton} where a few rows hold all the curvature, as
 * with a rare class or a quantile.
 */
final class FullNewton {
  /** Steps in a row that may lower neither the least gap nor the objective. */
  private static final int PATIENCE = 20;

  private FullNewton() {}

  /** Returns how many lambdas' Hessians one pass can sum, which may be 0. */
  static int capacity(LassoProblem lasso, Indices atoms) {
    long side = atoms.size() + 2L;
    return (int) (GramCache.MOST_IN_A_PASS / (side * side * lasso.outputs()));
  }

  /** Takes subproblems to their targets, and evaluates them on these atoms. */
  static void solve(LassoProblem lasso, List<Subproblem> subproblems, Indices atoms) {
    List<LassoSolution> starts = subproblems.stream().map(Subproblem::solution).distinct().toList();
    double[] dampings = starts.stream().mapToDouble(start -> Damping.FIRST.share()).toArray();
    List<SecondOrderModel> first = SecondOrderModel.about(lasso, starts, dampings, atoms);
    List<Iterate> open = new ArrayList<>();
    subproblems.forEach(subproblem -> open.add(new Iterate(subproblem, first)));
    for (int iteration = 0; iteration < lasso.mostIterations(); iteration++) {
      open.removeIf(Iterate::hasEnded);
      if (open.isEmpty() || (iteration > 0 && lasso.outOfTime().getAsBoolean())) {
        return;
      }
      List<Quadratic.Step<LassoSolution>> steps = open.parallelStream().map(Iterate::step).toList();
      List<SecondOrderModel> trials =
          SecondOrderModel.about(
              lasso,
              steps.stream().map(step -> step.function().pruned()).toList(),
              open.stream().mapToDouble(each -> each.damping.share()).toArray(),
              atoms);
      boolean isExact = !lasso.risk().loss().ignoresCommonShift();
      IntStream.range(0, open.size())
          .forEach(k -> open.get(k).offer(trials, k, steps.get(k).squaredLength(), isExact));
    }
  }

  private static final class Iterate {
    private final Subproblem subproblem;
    private SecondOrderModel model;
    private Damping damping = Damping.FIRST;
    private MetricScale scale = new MetricScale();
    private double leastGap = Double.POSITIVE_INFINITY;
    private int idle;

    Iterate(Subproblem subproblem, List<SecondOrderModel> starts) {
      this.subproblem = subproblem;
      model = best(starts);
      subproblem.moveTo(model.evaluation());
    }

    /** One lambda's trial may be the best point yet for another. */
    private SecondOrderModel best(List<SecondOrderModel> models) {
      return Collections.min(models, Comparator.comparingDouble(this::objective));
    }

    private double objective(SecondOrderModel at) {
      return at.evaluation().objective(subproblem.l1(), subproblem.l2());
    }

    boolean hasEnded() {
      return idle >= PATIENCE || subproblem.isOnTarget();
    }

    Quadratic.Step<LassoSolution> step() {
      double accuracy = Math.max(subproblem.target / 8, subproblem.certificate().gap(0) / 30);
      return model.step(subproblem.l1(), subproblem.l2(), scale.value(), accuracy);
    }

    /**
     * @param isExact whether a model has the whole Hessian, so that a new one needs no scale
     */
    void offer(List<SecondOrderModel> trials, int own, double squaredLength, boolean isExact) {
      double before = objective(model);
      LossEvaluation<LassoSolution> trial = trials.get(own).evaluation();
      double curvature = trial.curvatureFrom(model.evaluation()) / squaredLength;
      boolean accepted = scale.accepts(objective(trials.get(own)), before, curvature);
      damping = damping.after(accepted);
      SecondOrderModel best = best(trials);
      boolean fell = objective(best) < (1 - MetricScale.ROUNDING) * before;
      idle++;
      if (fell || accepted) {
        model = fell ? best : trials.get(own);
        scale = isExact || scale.value() < 1 ? new MetricScale() : scale;
        subproblem.moveTo(model.evaluation());
        double gap = subproblem.certificate().gap(0);
        idle = fell || gap < leastGap ? 0 : idle;
        leastGap = Math.min(leastGap, gap);
      }
    }
  }
}

package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.method.sparse.Certificate;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.MetricScale;
import representer.method.sparse.Quadratic;

/**
 * Solves neighbouring lambdas on the working set, in shared passes, under any loss. They share one
 * Gram matrix as their metric. Each scales it by the curvature along its last step (Barzilai and
 * Borwein), and accepts a step that is below the highest of its last few objectives.
 */
final class ProximalNewton {

  /** The metric includes atoms whose score is at least this share of l1. */
  private static final double NEAR = 0.85;

  private static final int MEMORY = 5;

  /** Steps in a row that may lower neither the least gap nor the least objective. */
  private static final int PATIENCE = 20;

  private ProximalNewton() {}

  /**
   * Takes subproblems that have been evaluated on the working set to their targets.
   *
   * @param exact the loss itself, if it is quadratic
   */
  static void solve(
      LassoProblem lasso,
      List<Subproblem> subproblems,
      Indices atoms,
      @Nullable GramCache exact,
      int mostSteps) {
    List<Iterate> iterates = new ArrayList<>(subproblems.stream().map(Iterate::new).toList());
    GramCache metric = exact;
    for (int iteration = 0; iteration < Math.min(mostSteps, lasso.mostIterations()); iteration++) {
      iterates.removeIf(Iterate::hasEnded);
      if (iterates.isEmpty() || (iteration > 0 && lasso.outOfTime().getAsBoolean())) {
        return;
      }
      if (metric == null
          || (exact == null && (isDue(iteration) || lacksViolators(metric, iterates)))) {
        LassoSolution middle = iterates.get(iterates.size() / 2).subproblem.solution();
        metric = new GramCache(lasso, middle, near(iterates, NEAR));
        iterates.forEach(iterate -> iterate.scale = new MetricScale());
      }
      step(lasso, iterates, atoms, metric);
    }
  }

  /** The metric is summed anew after 3, 9, 27... steps. */
  private static boolean isDue(int iteration) {
    return iteration == 3 || (iteration > 3 && iteration % 3 == 0 && isDue(iteration / 3));
  }

  /** Takes a step for each, and evaluates them all in one pass. */
  private static void step(
      LassoProblem lasso, List<Iterate> iterates, Indices atoms, GramCache metric) {
    List<Quadratic.Step<LassoSolution>> steps =
        iterates.stream()
            .map(each -> metric.step(each.subproblem, atoms, each.scale.value()))
            .toList();
    List<LossEvaluation<LassoSolution>> evaluations =
        lasso.evaluate(steps.stream().map(step -> step.function().pruned()).toList(), atoms);
    for (int k = 0; k < iterates.size(); k++) {
      iterates.get(k).offer(evaluations.get(k), steps.get(k).squaredLength());
    }
  }

  private static boolean lacksViolators(GramCache metric, List<Iterate> iterates) {
    return !Arrays.stream(near(iterates, 1)).allMatch(metric.atoms()::contains);
  }

  /** Returns the atoms that any of them uses, or scores above a share of its l1. */
  private static long[] near(List<Iterate> iterates, double share) {
    return Indices.union(
        iterates.stream()
            .map(iterate -> iterate.subproblem)
            .flatMap(
                subproblem ->
                    Stream.of(subproblem.solution().atoms(), subproblem.scoringAbove(share))));
  }

  private static final class Iterate {
    final Subproblem subproblem;
    MetricScale scale = new MetricScale();
    private final double[] objectives = new double[MEMORY];
    private int accepted;
    private double leastGap = Double.POSITIVE_INFINITY;
    private double leastObjective;
    private int idle;

    Iterate(Subproblem subproblem) {
      this.subproblem = subproblem;
      leastObjective = subproblem.certificate().objective();
      Arrays.fill(objectives, leastObjective);
    }

    boolean hasEnded() {
      return idle >= PATIENCE || subproblem.isOnTarget();
    }

    void offer(LossEvaluation<LassoSolution> next, double squaredLength) {
      LossEvaluation<LassoSolution> last = subproblem.evaluation();
      double curvature = next.curvatureFrom(last) / squaredLength;
      Certificate offered = subproblem.certify(next);
      idle++;
      if (!scale.accepts(
          offered.objective(), Arrays.stream(objectives).max().orElseThrow(), curvature)) {
        return;
      }
      subproblem.moveTo(next);
      objectives[accepted++ % MEMORY] = offered.objective();

      if (offered.gap(0) < leastGap
          || offered.objective() < (1 - MetricScale.ROUNDING) * leastObjective) {
        idle = 0;
      }
      leastGap = Math.min(leastGap, offered.gap(0));
      leastObjective = Math.min(leastObjective, offered.objective());
    }
  }
}

package representer.method.kernel;

import java.util.Arrays;
import java.util.Iterator;
import representer.BadInputException;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.checkpoint.Checkpoint;
import representer.linalg.Arena;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.sample.Sample;
import representer.space.FeatureMetric;
import representer.space.KernelSpec;
import representer.space.Tangent;
import representer.space.TangentSections;

/** Opens solvers on the rows as one metric sees them. */
record KernelSolvers(Schedule schedule, FeatureMetric metric) {
  /** Kernel values, squared and summed, must stay inside the range of a double. */
  private static final double LARGEST_KERNEL = 1e120;

  /** Names a step on the rows as this metric sees them. */
  Checkpoint step(KernelCostModel cost, String name, Object kernel) {
    return cost.problem()
        .checkpoint()
        .unless(schedule::wasCutShort)
        .at(
            name,
            kernel,
            cost.approximation(),
            cost.size(),
            cost.solver(),
            Arrays.hashCode(metric.matrix()));
  }

  /** Draws a sample, with targets, in one pass. */
  Sample sample(Problem problem, int size) {
    return problem.sampler().draw(problem.map(metric).rows(), size, problem.loss());
  }

  KernelSolver onSample(Problem problem, Sample sample, KernelSpec kernel) {
    squaredRadius(problem, kernel);
    return new ExactSolver(problem, schedule, sample, kernel);
  }

  /** Opens a solver on all rows. */
  KernelSolver open(KernelCostModel cost, KernelSpec spec) {
    if (cost.direct()) {
      return onSample(cost.problem(), sample(cost.problem(), cost.size()), spec);
    }
    Problem problem = cost.problem().map(metric);
    boolean exact = cost.approximation().equals(KernelOptions.EXACT);
    // An odd number of random features has a cosine without its sine.
    double radius = cost.isFourier() ? 1 + 1.0 / cost.size() : squaredRadius(problem, spec);
    if (cost.isIterative()) {
      return onEveryRow(cost, problem, spec);
    }
    Arena arena = new Arena();
    try {
      Basis basis =
          cost.isFourier()
              ? Basis.fourier(problem, spec, cost.size())
              : Basis.nystrom(problem, schedule, arena, spec, cost.size(), exact);
      return new SpanSolver(
          new SpanObjective(problem, basis, radius),
          schedule,
          cost,
          arena,
          step(cost, problem.loss().isSquared() ? "squares" : "passes", spec));
    } catch (Throwable failure) {
      arena.close();
      throw failure;
    }
  }

  private KernelSolver onEveryRow(KernelCostModel cost, Problem problem, KernelSpec spec) {
    Sample drawn = sample(cost.problem(), Integer.MAX_VALUE);
    PointLosses losses = problem.loss().isSquared() ? null : new PointLosses(problem, drawn);
    // A learned kernel's fit without the fold is solved beside its fit to all rows.
    boolean shares = spec.isLearned() && losses == null && problem.scheme().folds() == 1;
    Sample all = shares ? drawn.heldOutLast() : drawn;
    PreconditionedGram gram =
        new PreconditionedGram(
            problem, schedule, spec.sections(all.x(), all.width()), cost.iterative().rank());
    return losses == null
        ? new IterativeSolver(
            problem, schedule, cost.lambdasPerPass(), all, gram, step(cost, "every row", spec))
        : new NewtonSolver(problem, schedule, all, losses, gram, step(cost, "Newton", spec));
  }

  /** Returns a bound on k(x, x) over the rows, and refuses a kernel that would overflow. */
  private double squaredRadius(Problem problem, KernelSpec kernel) {
    Tangent tangent = kernel.tangent();
    double bound =
        tangent != null
            ? problem.rows().run(new LargestDiagonal(tangent))
            : kernel.diagonal(
                metric.stretch() * problem.scaling().squaredReach(problem.statistics().features()));
    if (!(bound < LARGEST_KERNEL)) {
      throw new BadInputException(
          "the kernel %s overflows on this table: %s"
              .formatted(
                  kernel.name(),
                  tangent != null
                      ? "give the features in the units that the network was trained on"
                      : "lower its degree, or standardize the features"));
    }
    return bound;
  }

  private record LargestDiagonal(Tangent tangent) implements Pass<Double> {
    @Override
    public Double sum(Iterator<Block> blocks) {
      double most = 0;
      while (blocks.hasNext()) {
        Block block = blocks.next();
        most =
            Arrays.stream(new TangentSections(tangent, block.x(), block.width()).diagonal())
                .reduce(most, Math::max);
      }
      return most;
    }

    @Override
    public Double merge(Double left, Double right) {
      return Math.max(left, right);
    }
  }
}

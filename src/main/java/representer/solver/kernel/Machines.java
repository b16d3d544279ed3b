package representer.solver.kernel;

import representer.BadInputException;
import representer.data.Sample;
import representer.linalg.Arena;
import representer.solver.Problem;
import representer.solver.Schedule;
import representer.space.Kernel;
import representer.space.KernelSpec;
import representer.space.Metric;

/** Opens machines on the rows as one metric sees them. */
record Machines(Schedule schedule, Metric metric) {
  /** Kernel values, squared and summed, must stay inside the range of a double. */
  private static final double LARGEST_KERNEL = 1e120;

  /** Draws a sample, with targets, in one pass. */
  Sample sample(Problem problem, int size) {
    return problem.sampler().draw(problem.map(metric).rows(), size, problem.loss());
  }

  Machine onSample(Problem problem, Sample sample, KernelSpec kernel) {
    squaredRadius(problem, kernel);
    return new ExactMachine(problem, schedule, sample, kernel.build());
  }

  /** Opens a machine on all rows. */
  Machine open(Shape shape, KernelSpec spec) {
    if (shape.direct()) {
      return onSample(shape.problem(), sample(shape.problem(), shape.size()), spec);
    }
    Problem problem = shape.problem().map(metric);
    Kernel kernel = spec.build();
    boolean exact = shape.approximation().equals(KernelOptions.EXACT);
    // An odd number of random features has a cosine without its sine.
    double radius = shape.isFourier() ? 1 + 1.0 / shape.size() : squaredRadius(problem, spec);
    Arena arena = new Arena();
    try {
      Basis basis =
          shape.isFourier()
              ? Basis.fourier(problem, kernel, shape.size())
              : Basis.nystrom(problem, schedule, arena, kernel, shape.size(), exact);
      return new SpanMachine(new SpanObjective(problem, basis, radius), schedule, shape, arena);
    } catch (Throwable failure) {
      arena.close();
      throw failure;
    }
  }

  /** Returns a bound on k(x, x) over the rows, and refuses a kernel that would overflow. */
  private double squaredRadius(Problem problem, KernelSpec kernel) {
    double bound =
        kernel
            .build()
            .diagonal(
                metric.stretch() * problem.scaling().squaredReach(problem.census().features()));
    if (!(bound < LARGEST_KERNEL)) {
      throw new BadInputException(
          "the kernel %s overflows on this table: lower its degree, or standardize the features"
              .formatted(kernel.name()));
    }
    return bound;
  }
}

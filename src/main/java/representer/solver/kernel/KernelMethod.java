package representer.solver.kernel;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import representer.data.Table;
import representer.model.internal.Fitted;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.solver.InterceptOnly;
import representer.solver.Method;
import representer.solver.Outcome;
import representer.solver.Plan;
import representer.solver.Problem;
import representer.solver.Progress;

/** Kernel machines: the least mean loss plus lambda |f|^2 / 2 over an RKHS. */
public final class KernelMethod implements Method {
  @Override
  public String name() {
    return "kernel";
  }

  @Override
  public String description() {
    return "Fit a kernel machine: exactly, on sampled centres, or on random features.";
  }

  @Override
  public List<Option<?>> options() {
    return KernelOptions.ALL;
  }

  @Override
  public void check(Settings settings) {
    KernelPlan.check(settings);
  }

  @Override
  public Plan plan(Table table, Settings settings) {
    Problem problem = prepare(table, settings);
    return InterceptOnly.suits(problem)
        ? Plan.of(name(), problem, Map.of(), "none", List.of("fitting an intercept"), 0, 0)
        : KernelPlan.of(problem).describe(name());
  }

  @Override
  public Fitted fit(Table table, Settings settings, Progress progress) {
    long start = System.nanoTime();
    DoubleSupplier clock = () -> (System.nanoTime() - start) / 1e9;
    Problem problem = prepare(table, settings);
    Outcome outcome =
        InterceptOnly.suits(problem)
            ? InterceptOnly.fit(problem)
            : new KernelFit(KernelPlan.of(problem), clock, progress).run();
    return outcome.toFitted(name(), problem, clock.getAsDouble());
  }

  private Problem prepare(Table table, Settings settings) {
    check(settings);
    boolean intercept = settings.get(FitOptions.INTERCEPT);
    return Problem.of(
        table, settings, KernelPlan.kernels(settings).get(0).ignoresShifts(intercept));
  }
}

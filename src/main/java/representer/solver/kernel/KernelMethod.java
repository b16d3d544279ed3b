package representer.solver.kernel;

import java.util.List;
import java.util.function.DoubleSupplier;
import representer.data.Table;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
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
  public Problem prepare(Table table, Settings settings) {
    boolean intercept = settings.get(FitOptions.INTERCEPT);
    return Problem.of(
        table, settings, KernelPlan.kernels(settings).get(0).ignoresShifts(intercept));
  }

  @Override
  public Plan describe(Problem problem) {
    return KernelPlan.of(problem).describe(name());
  }

  @Override
  public Outcome solve(Problem problem, DoubleSupplier clock, Progress progress) {
    return new KernelFit(KernelPlan.of(problem), clock, progress).run();
  }
}

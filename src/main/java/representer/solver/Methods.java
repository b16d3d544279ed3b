package representer.solver;

import java.util.List;
import java.util.Optional;
import representer.solver.kernel.KernelMethod;
import representer.solver.lasso.LassoMethod;
import representer.solver.measure.MeasureMethod;
import representer.solver.network.NetworkMethod;
import representer.solver.spline.SplineMethod;
import representer.solver.wavelet.WaveletMethod;

/** Every way to fit. */
public final class Methods {
  public static final List<Method> ALL =
      List.of(
          new KernelMethod(),
          new LassoMethod(),
          new SplineMethod(),
          new WaveletMethod(),
          new MeasureMethod(),
          new NetworkMethod());

  private Methods() {}

  public static Optional<Method> named(String name) {
    return ALL.stream().filter(method -> method.name().equals(name)).findFirst();
  }
}

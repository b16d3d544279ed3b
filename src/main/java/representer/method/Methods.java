package representer.method;

import java.util.List;
import java.util.Optional;
import representer.fit.Method;
import representer.method.additive.AdditiveMethod;
import representer.method.auto.AutoMethod;
import representer.method.kernel.KernelMethod;
import representer.method.network.NetworkMethod;
import representer.method.sparse.lasso.LassoMethod;
import representer.method.sparse.measure.MeasureMethod;
import representer.method.spline.SplineMethod;
import representer.method.wavelet.WaveletMethod;

/** Every way to fit. */
public final class Methods {
  public static final List<Method> ALL =
      List.of(
          new AutoMethod(),
          new KernelMethod(),
          new LassoMethod(),
          new AdditiveMethod(),
          new SplineMethod(),
          new WaveletMethod(),
          new MeasureMethod(),
          new NetworkMethod());

  private Methods() {}

  public static Optional<Method> named(String name) {
    return ALL.stream().filter(method -> method.name().equals(name)).findFirst();
  }
}

package representer.method.kernel;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Contract;
import representer.fit.Method;

@ParameterizedClass
@MethodSource("cases")
class KernelContractTest extends Contract {
  static List<Case> cases() {
    Method kernel = new KernelMethod();
    return List.of(
        new Case(kernel, 3, 0, "loss=poisson kernel=laplace bandwidth=2 size=50"),
        new Case(kernel, 3, 0, ""),
        new Case(kernel, 3, 3, "folds=2"),
        new Case(kernel, 3, 0, "loss=huber folds=2 size=50"),
        new Case(kernel, 3, 0, "loss=poisson folds=2 size=50 lambda=1e-3"),
        new Case(kernel, 3, 0, "folds=3 kernel=matern metric-rounds=1"),
        new Case(kernel, 3, 0, "approximation=nystrom size=60 kernel=gaussian"),
        new Case(kernel, 3, 0, "approximation=features size=81 kernel=laplace bandwidth=3"),
        new Case(kernel, 3, 0, "loss=huber kernel=ntk size=50 lambda=1e-3"),
        new Case(kernel, 3, 2, "kernel=laplace bandwidth=2"),
        new Case(kernel, 3, 3, "approximation=features size=64 bandwidth=1.5 lambda=1e-3"));
  }
}

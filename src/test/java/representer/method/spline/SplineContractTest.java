package representer.method.spline;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Contract;
import representer.fit.Method;

@ParameterizedClass
@MethodSource("cases")
class SplineContractTest extends Contract {
  static List<Case> cases() {
    Method spline = new SplineMethod();
    return List.of(
        new Case(spline, 1, 0, "loss=poisson lambda=1e-3"),
        new Case(spline, 1, 0, "loss=poisson penalty=tv lambda=0.01"),
        new Case(spline, 2, 0, "loss=poisson size=30 lambda=1e-3"),
        new Case(spline, 1, 0, ""),
        new Case(spline, 1, 0, "order=4 bins=20 folds=3"),
        new Case(spline, 1, 0, "order=1 loss=huber huber-corner=0.1 lambda=1e-3"),
        new Case(spline, 1, 2, "lambda=1e-5"),
        new Case(spline, 1, 0, "penalty=tv"),
        new Case(spline, 1, 0, "penalty=tv order=1"),
        new Case(spline, 1, 0, "penalty=tv order=3 bins=40 lambda=1e-4"),
        new Case(spline, 1, 0, "penalty=tv loss=huber huber-corner=0.1 lambda=1e-3"),
        new Case(spline, 1, 3, "penalty=tv lambda=1e-3"),
        new Case(spline, 2, 0, ""),
        new Case(spline, 3, 0, "size=40 folds=3"),
        new Case(spline, 2, 3, "size=30 lambda=1e-3"));
  }
}

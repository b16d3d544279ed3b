package representer.method.sparse.measure;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Contract;
import representer.fit.Method;

/** Fits whose gap is proved. */
@ParameterizedClass
@MethodSource("cases")
class MeasureContractTest extends Contract {
  static List<Case> cases() {
    Method measure = new MeasureMethod();
    return List.of(
        new Case(measure, 1, 0, "loss=poisson lambda=0.01 tol=1e-7"),
        new Case(measure, 1, 0, "path-length=6 min-ratio=0.003 folds=2"),
        new Case(measure, 1, 0, "power=2 loss=huber lambda=0.002 tol=1e-8"),
        new Case(measure, 1, 3, "lambda=0.01 tol=1e-7"),
        new Case(measure, 2, 0, "lambda=0.03 tol=1e-8"));
  }
}

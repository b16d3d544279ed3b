package representer.method.additive;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Contract;
import representer.fit.Method;

@ParameterizedClass
@MethodSource("cases")
class AdditiveContractTest extends Contract {
  static List<Case> cases() {
    Method additive = new AdditiveMethod();
    return List.of(
        new Case(additive, 3, 0, "knots=32"),
        new Case(additive, 3, 0, "pairs=1 lambda=0.002"),
        new Case(additive, 3, 0, "loss=huber lambda=0.003 store-rows=false"),
        new Case(additive, 3, 0, "loss=poisson lambda=0.01"),
        new Case(additive, 3, 2, "lambda=0.005 knots=20"),
        new Case(additive, 2, 3, "lambda=0.005 knots=20"));
  }
}

package representer.method.network;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Contract;
import representer.fit.Method;

/** Rows are shuffled by their values, so any layout gives the same batches and the same model. */
@ParameterizedClass
@MethodSource("cases")
class EmbeddedContractTest extends Contract {
  static List<Case> cases() {
    Method network = new NetworkMethod();
    String brief = "embed=true hidden=8,8 epochs=12 folds=2 members=3 ";
    return List.of(
        new Case(network, 3, 0, brief),
        new Case(network, 2, 0, brief + "loss=poisson"),
        new Case(network, 3, 3, brief + "workers=2"),
        new Case(network, 3, 2, brief));
  }
}

package representer.method.network;

import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.LocalSearchContract;
import representer.fit.Method;

@ParameterizedClass
@MethodSource("cases")
class NetworkContractTest extends LocalSearchContract {
  static List<Case> cases() {
    Method network = new NetworkMethod();
    String brief = "lambda=0.01 epochs=100 max-iter=30 ";
    return List.of(
        new Case(network, 2, 0, brief + "hidden=16 skip=true loss=poisson"),
        new Case(network, 3, 0, brief + "hidden=16,16"),
        new Case(network, 3, 3, brief + "hidden=16,16 bottlenecks=4 workers=3 local-steps=25"),
        new Case(network, 3, 2, brief + "hidden=16 skip=true"),
        new Case(
            network, 2, 0, brief + "hidden=16 loss=huber workers=2 local-steps=50 grow=false"));
  }
}

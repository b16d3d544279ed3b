package representer.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import representer.fit.Method;
import representer.method.Methods;

/** Who enters a comparison, and in what order. */
public final class Lineup {
  private Lineup() {}

  /**
   * Returns every method, some in a second setting too. Time that one leaves passes to those after
   * it, so the quick ones come first. The two that the verdict is likely to rest on come next, with
   * half of the time between them.
   */
  public static List<Contender> of(Method boosting) {
    List<Contender> all =
        new ArrayList<>(
            List.of(
                ours(Contender.LINEAR, "lasso", Map.of(), 1),
                ours("wavelet", "wavelet", Map.of(), 1),
                ours("spline-tv", "spline", Map.of("penalty", "tv"), 1),
                ours("auto", "auto", Map.of(), 8),
                new Contender(Contender.BOOSTING, boosting, Map.of(), 8),
                ours("kernel", "kernel", Map.of(), 3),
                ours("spline", "spline", Map.of(), 1),
                ours("additive", "additive", Map.of(), 1),
                ours(
                    "lasso",
                    "lasso",
                    Map.of("dictionary", "linear,hinge", "interactions", "true", "size", "2000"),
                    1),
                ours("measure", "measure", Map.of(), 2),
                ours("kernel-metric", "kernel", Map.of("metric-rounds", "2"), 3)));
    for (Method method : Methods.ALL) {
      if (all.stream().noneMatch(contender -> contender.name().equals(method.name()))) {
        all.add(new Contender(method.name(), method, Map.of(), 2));
      }
    }
    return List.copyOf(all);
  }

  private static Contender ours(
      String name, String method, Map<String, String> options, double share) {
    return new Contender(name, Methods.named(method).orElseThrow(), options, share);
  }
}

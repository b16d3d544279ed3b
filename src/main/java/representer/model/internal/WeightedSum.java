package representer.model.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.feature.ColumnWarp;
import representer.feature.Transform;
import representer.linalg.Vectors;
import representer.space.Units;
import representer.store.Npy;
import representer.store.Storable;
import representer.store.Stored;

/**
 * A weighted mean of functions.
 *
 * @param weights not negative, and with sum 1
 * @param ofProbabilities whether the outputs are classes' scores, whose probabilities are averaged
 */
public record WeightedSum(List<FittedFunction> members, double[] weights, boolean ofProbabilities)
    implements FittedFunction {
  static final String KIND = "sum";
  private static final String PROBABILITIES = "probabilities";

  public WeightedSum {
    members = List.copyOf(members);
  }

  /** Returns the plain mean of the outputs, or a lone member as it is. */
  public static FittedFunction meanOf(List<FittedFunction> members) {
    double[] equal =
        DoubleStream.generate(() -> 1.0 / members.size()).limit(members.size()).toArray();
    return members.size() == 1
        ? members.get(0)
        : new WeightedSum(members, equal, /* ofProbabilities= */ false);
  }

  static WeightedSum restore(Stored stored) {
    double[] weights = stored.array("weights").values();
    return new WeightedSum(
        IntStream.range(0, weights.length)
            .mapToObj(m -> stored.part("member" + m, FittedFunction.class))
            .toList(),
        weights,
        stored.field("of").equals(PROBABILITIES));
  }

  @Override
  public Stored store() {
    Map<String, Storable> parts = new HashMap<>();
    members.forEach(member -> parts.put("member" + parts.size(), member));
    return new Stored(
        KIND,
        Map.of("of", ofProbabilities ? PROBABILITIES : "outputs"),
        Map.of("weights", new Npy(weights, 1)),
        parts);
  }

  @Override
  public int outputs() {
    return members.get(0).outputs();
  }

  @Override
  public double[] at(double[] x) {
    return mixture().mix(members.stream().map(member -> member.at(x)).toList());
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    return mixture().mix(members.stream().map(member -> member.atAll(x, rows)).toList());
  }

  private Mixture mixture() {
    return new Mixture(weights, outputs(), ofProbabilities);
  }

  @Override
  public double[] jacobian(double[] x) {
    return jacobians(x, 1);
  }

  @Override
  public double[] jacobians(double[] x, int rows) {
    double[] all = new double[x.length * outputs()];
    List<double[]> outputs =
        ofProbabilities
            ? members.stream().map(member -> member.atAll(x, rows)).toList()
            : List.of();
    for (int m = 0; m < weights.length; m++) {
      double[] own = members.get(m).jacobians(x, rows);
      for (int row = 0; row < rows && ofProbabilities; row++) {
        mixture().addJacobian(outputs, row, m, own, all, x.length / rows);
      }
      Vectors.add(ofProbabilities ? 0 : weights[m], own, all);
    }
    return all;
  }

  @Override
  public List<ColumnWarp> warps(Units units) {
    return members.stream().flatMap(member -> member.warps(units).stream()).toList();
  }

  @Override
  public int heldRows() {
    return members.stream().mapToInt(FittedFunction::heldRows).max().orElseThrow();
  }

  @Override
  public FittedFunction withNetworks(
      List<Transform> before, BiFunction<List<Transform>, Network, Network> change) {
    return new WeightedSum(
        members.stream().map(member -> member.withNetworks(before, change)).toList(),
        weights,
        ofProbabilities);
  }
}

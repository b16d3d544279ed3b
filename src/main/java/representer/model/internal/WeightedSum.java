package representer.model.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.feature.ColumnWarp;
import representer.feature.Transform;
import representer.linalg.Vectors;
import representer.loss.Softmax;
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
    return mix(members.stream().map(member -> member.at(x)).toList());
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    return mix(members.stream().map(member -> member.atAll(x, rows)).toList());
  }

  /** Returns its outputs at some rows, given each member's. */
  public double[] mix(List<double[]> outputs) {
    double[] mixed = new double[outputs.get(0).length];
    if (!ofProbabilities) {
      IntStream.range(0, weights.length)
          .forEach(m -> Vectors.add(weights[m], outputs.get(m), mixed));
      return mixed;
    }
    int width = outputs();
    for (int row = 0; row < mixed.length / width; row++) {
      double[][] logs = weightedLogs(outputs, row);
      double[] shares = new double[weights.length];
      for (int c = 0; c < width; c++) {
        mixed[row * width + c] =
            width > 1
                ? Softmax.softmax(logs[c], shares)
                : Softmax.softmax(logs[1], shares) - Softmax.softmax(logs[0], shares);
      }
    }
    return mixed;
  }

  /** Returns log(weight x probability) at a row, by class and member. Logs do not underflow. */
  private double[][] weightedLogs(List<double[]> outputs, int row) {
    int classes = Math.max(2, outputs());
    double[][] logs = new double[classes][weights.length];
    for (int m = 0; m < weights.length; m++) {
      double[] scores = Softmax.scores(Vectors.row(outputs.get(m), row, outputs()), classes);
      double shift = Math.log(weights[m]) - Softmax.softmax(scores, new double[classes]);
      for (int c = 0; c < classes; c++) {
        logs[c][m] = scores[c] + shift;
      }
    }
    return logs;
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
        addThroughMixture(outputs, row, m, own, all, x.length / rows);
      }
      Vectors.add(ofProbabilities ? 0 : weights[m], own, all);
    }
    return all;
  }

  /**
   * The gradient of a class's log probability is the members' own, each times its share of that
   * probability. A member's own is that of its score, less the mean of those under its softmax.
   */
  private void addThroughMixture(
      List<double[]> outputs, int row, int member, double[] own, double[] all, int width) {
    double[][] logs = weightedLogs(outputs, row);
    double[] p = new double[logs.length];
    Softmax.softmax(Arrays.stream(logs).mapToDouble(each -> each[member]).toArray(), p);
    double[] shares = Arrays.stream(logs).mapToDouble(each -> share(each, member)).toArray();
    int count = outputs();
    for (int j = row * count * width; j < (row * count + 1) * width; j++) {
      double mean = 0;
      for (int c = 0; c < count; c++) {
        mean += p[c] * own[j + c * width];
      }
      for (int c = 0; c < count; c++) {
        all[j + c * width] +=
            count > 1
                ? shares[c] * (own[j + c * width] - mean)
                : (shares[1] * p[0] + shares[0] * p[1]) * own[j];
      }
    }
  }

  private static double share(double[] logs, int member) {
    return Math.exp(logs[member] - Softmax.softmax(logs, new double[logs.length]));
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

package representer.method.network;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.loss.LabelShift;
import representer.loss.Loss;
import representer.model.internal.Network;
import representer.rows.stats.Moments;
import representer.rows.stats.Scaling;

/**
 * The units that training uses, in which features and labels have size 1, so that one step size
 * suits any table. With t = input and s = output, the problem's function is centres + s g(x / t).
 * Each layer takes an equal share of the gain s / t, so the objective changes only by a factor.
 *
 * @param curvature see {@link Problem#curvatureUnit}
 */
record TrainingUnits(double input, double output, double curvature, double[] centres, int depth)
    implements Serializable {

  static TrainingUnits of(Problem problem, int depth) {
    Moments features = problem.statistics().features();
    Scaling scaling = problem.scaling();
    double input =
        size(
            problem.width(),
            j ->
                Math.hypot(
                        features.deviation(scaling.columns()[j]),
                        features.mean(scaling.columns()[j]) - scaling.centres()[j])
                    / scaling.spreads()[j]);
    Loss loss = problem.loss();
    double[] none = new double[loss.outputs()];
    double[] centres = problem.hasIntercept() ? loss.firstIntercept() : none;
    // Without an intercept, the network must also span the labels' distance from 0.
    double[] offsets = problem.hasIntercept() ? none : LabelShift.of(loss).shift();
    double[] spreads = loss.spreads();
    double output = size(spreads.length, c -> Math.hypot(spreads[c], offsets[c]));
    return new TrainingUnits(
        input,
        output,
        problem.curvatureUnit(),
        Arrays.stream(centres).map(c -> Scaling.round(c, output)).toArray(),
        depth);
  }

  /** Returns a root mean square, or 1 for 0, rounded so that it does not depend on the layout. */
  private static double size(int count, IntToDoubleFunction each) {
    double size =
        Math.sqrt(IntStream.range(0, count).mapToDouble(each).map(x -> x * x).sum() / count);
    return size > 0 ? Scaling.round(size, size) : 1;
  }

  /** Returns the problem's weights of any layer, over ours. */
  double gain() {
    return Math.pow(output / input, 1.0 / depth);
  }

  /** Returns the problem's loss or objective, over ours. */
  double lossUnit() {
    return curvature * output * output;
  }

  double normUnit() {
    return gain() * gain();
  }

  double lambdaUnit() {
    return lossUnit() / normUnit();
  }

  /** Returns the problem's biases of a layer, over ours. */
  double biasUnit(int layer) {
    return layer + 1 == depth ? output : input * Math.pow(gain(), layer + 1);
  }

  /** Returns the function in the problem's units. One without neurons is a single affine layer. */
  Network toNetwork(Weights weights) {
    Architecture shape = weights.shape();
    double[][][] parts = weights.unpack();
    List<Network.Layer> layers = new ArrayList<>();
    for (int l = 0; l < depth; l++) {
      layers.add(
          new Network.Layer(
              linearPart(parts[l], gain()), biases(parts[l], biasUnit(l)), shape.part(l).isRelu()));
    }
    double[] intercept = layers.get(depth - 1).biases();
    Vectors.add(1, centres, intercept);
    double[] skip = {};
    if (shape.hasSkip()) {
      skip = linearPart(parts[depth], output / input);
      Vectors.add(1, biases(parts[depth], output), intercept);
    }
    if (weights.neurons() > 0) {
      return new Network(layers, skip, null);
    }
    double[] linearPart = Arrays.copyOf(skip, shape.outputs() * shape.features());
    return new Network(
        List.of(new Network.Layer(linearPart, intercept, /* isRelu= */ false)),
        new double[0],
        null);
  }

  private static double[] linearPart(double[][] part, double unit) {
    return Arrays.stream(part)
        .flatMapToDouble(row -> Arrays.stream(row, 0, row.length - 1))
        .map(weight -> unit * weight)
        .toArray();
  }

  private static double[] biases(double[][] part, double unit) {
    return Arrays.stream(part).mapToDouble(row -> unit * row[row.length - 1]).toArray();
  }

  /** Returns a network in our units. It must have the layers and skip of a shape, at any widths. */
  Weights toWeights(Network network, Architecture like) {
    double[][][] parts = new double[like.parts().size()][][];
    for (int l = 0; l < depth; l++) {
      Network.Layer layer = network.layers().get(l);
      double[] biases = l + 1 < depth ? layer.biases() : Vectors.plus(layer.biases(), -1, centres);
      parts[l] =
          rows(Vectors.times(1 / gain(), layer.weights()), Vectors.times(1 / biasUnit(l), biases));
    }
    if (like.hasSkip()) {
      double[] skip = Arrays.copyOf(network.skip(), like.outputs() * like.features());
      parts[depth] = rows(Vectors.times(input / output, skip), new double[like.outputs()]);
    }
    return Weights.pack(like, parts);
  }

  private static double[][] rows(double[] linearPart, double[] biases) {
    int inputs = linearPart.length / biases.length;
    double[][] rows = new double[biases.length][inputs + 1];
    for (int j = 0; j < rows.length; j++) {
      System.arraycopy(linearPart, j * inputs, rows[j], 0, inputs);
      rows[j][inputs] = biases[j];
    }
    return rows;
  }
}

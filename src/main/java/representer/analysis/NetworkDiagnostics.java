package representer.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;
import representer.space.Backprop;

/**
 * A network's diagnostics. Component names here and below are JSON keys that users rely on.
 *
 * @param depth L, the number of weight matrices
 * @param weightDecay R, from the weights as they are
 * @param pathNorm sum |v| |w| over the neurons of one ReLU layer; null without a ReLU
 * @param imbalance sum of ||v|^2 - |w|^2| over hidden units, as a share of the sum of |v|^2 + |w|^2
 * @param jacobianRank the greatest at a sample of the rows; null without data
 * @param bottleneckRank an upper estimate: the least dimension through which the function passes
 */
public record NetworkDiagnostics(
    int depth,
    double weightDecay,
    @Nullable Double pathNorm,
    double imbalance,
    List<LayerDiagnostics> layers,
    @Nullable Integer jacobianRank,
    int bottleneckRank,
    List<Bound> bounds) {

  static NetworkDiagnostics of(
      Network network,
      WeightDecay decay,
      @Nullable InspectionSums sums,
      @Nullable Gradients gradients) {
    int depth = network.layers().size();
    List<LayerDiagnostics> layers =
        IntStream.range(0, depth).mapToObj(l -> LayerDiagnostics.of(network, l, sums)).toList();
    int inner = layers.stream().mapToInt(LayerDiagnostics::rank).min().orElseThrow();
    List<double[]> jacobians = List.of();
    Integer jacobianRank = null;
    if (sums != null) {
      double[] probes = sums.probes();
      jacobians = jacobianSpectra(network, probes);
      jacobianRank = jacobians.stream().mapToInt(Spectra::rank).max().orElseThrow();
      inner = Math.min(inner, leastDimension(network, probes));
    }
    int width = network.layers().get(0).inputs();
    int skipped =
        network.skip().length == 0
            ? 0
            : Spectra.rank(RowMajor.singularValues(network.skip(), width));
    int bottleneck = Math.min(inner + skipped, Math.min(width, network.outputs()));
    return new NetworkDiagnostics(
        depth,
        decay.norm(network),
        network.layers().stream().anyMatch(Layer::isRelu) ? pathNorm(network) : null,
        imbalance(network.layers(), decay),
        layers,
        jacobianRank,
        // Both ranks drop small singular values, and the true ones are in this order.
        Math.max(bottleneck, Objects.requireNonNullElse(jacobianRank, 0)),
        Bound.of(network, decay, gradients, jacobians));
  }

  /**
   * Sums |v| |w| over every path through the ReLU layers, times the absolute weights between them.
   * Linear layers are multiplied out first, and the skip connection is left out.
   */
  static double pathNorm(Network network) {
    List<Layer> layers = network.collapsed().layers();
    double[] reach = RowMajor.rowNorms(layers.get(0).weights(), layers.get(0).inputs());
    for (Layer layer : layers.subList(1, layers.size() - 1)) {
      reach =
          RowMajor.product(
              Arrays.stream(layer.weights()).map(Math::abs).toArray(), reach, reach.length);
    }
    return Vectors.dot(
        reach, RowMajor.columnNorms(layers.get(layers.size() - 1).weights(), reach.length));
  }

  private static double imbalance(List<Layer> layers, WeightDecay decay) {
    double gaps = 0;
    double total = 0;
    for (int l = 0; l + 1 < layers.size(); l++) {
      double[] in = decay.inward(layers, l);
      double[] out = RowMajor.columnNorms(layers.get(l + 1).weights(), in.length);
      for (int k = 0; k < in.length; k++) {
        gaps += Math.abs(out[k] * out[k] - in[k] * in[k]);
        total += out[k] * out[k] + in[k] * in[k];
      }
    }
    return total > 0 ? gaps / total : 0;
  }

  private static List<double[]> jacobianSpectra(Network network, double[] probes) {
    int width = network.layers().get(0).inputs();
    int size = network.outputs() * width;
    int step = Math.max(1, (1 << 20) / size) * width;
    List<double[]> spectra = new ArrayList<>();
    for (int from = 0; from < probes.length; from += step) {
      double[] x = Arrays.copyOfRange(probes, from, Math.min(probes.length, from + step));
      double[] all = network.jacobians(x, x.length / width);
      for (int i = 0; i < x.length / width; i++) {
        spectra.add(RowMajor.singularValues(Vectors.row(all, i, size), width));
      }
    }
    return spectra;
  }

  /**
   * Returns the least dimension of the probes' values among the layers where their number is not
   * what limits it.
   */
  private static int leastDimension(Network network, double[] probes) {
    int count = probes.length / network.layers().get(0).inputs();
    int least = network.outputs();
    try (Backprop stack = new Backprop(network.layers())) {
      for (double[] values : stack.values(probes)) {
        int units = values.length / count;
        double[] mean = new double[units];
        for (int i = 0; i < values.length; i++) {
          mean[i % units] += (values[i] - values[i % units]) / count;
        }
        // Differences from the first row leave no rounding where nothing varies.
        double[] centred = new double[values.length];
        Arrays.setAll(centred, i -> values[i] - values[i % units] - mean[i % units]);
        int rank = Spectra.rank(RowMajor.singularValues(centred, units));
        least = 2 * rank < count - 1 ? Math.min(least, rank) : least;
      }
    }
    return least;
  }
}

package representer.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import representer.data.Rows;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;
import representer.space.LogisticLoss;
import representer.space.Loss;

/**
 * Narrows a network from its last hidden layer to its first. In that order a layer's values are
 * still the original's when its turn comes, and it need only serve the units kept after it.
 */
final class Compressor {
  /** A layer's lambda is found by bisection among these many levels, down to 1e-8 of the top. */
  private static final int LEVELS = 128;

  private static final double LEVELS_PER_DECADE = 16;

  /** The lasso may use this share of a layer's squared error, and elimination the rest. */
  private static final double LASSO_SHARE = 0.25;

  private static final int BALANCE_SWEEPS = 30;

  private final Network original;
  private final Loss loss;
  private final Rows rows;
  private List<Layer> layers;

  Compressor(Network original, Loss loss, Rows rows) {
    layers =
        loss instanceof LogisticLoss && original.outputs() > 1
            ? centred(original.layers())
            : original.layers();
    this.original = new Network(layers, original.skip(), null);
    this.loss = loss;
    this.rows = rows;
  }

  /** Takes from the last weights what they add to every class alike, which softmax ignores. */
  private static List<Layer> centred(List<Layer> layers) {
    Layer last = layers.get(layers.size() - 1);
    double[] mean = new double[last.inputs()];
    for (int c = 0; c < last.units(); c++) {
      Vectors.add(1.0 / last.units(), Vectors.row(last.weights(), c, mean.length), mean);
    }
    double[] weights = new double[last.weights().length];
    Arrays.setAll(weights, at -> last.weights()[at] - mean[at % mean.length]);
    List<Layer> copy = new ArrayList<>(layers);
    copy.set(layers.size() - 1, new Layer(weights, last.biases(), last.isRelu()));
    return copy;
  }

  /** Every step is measured against the original, so the result is within the tolerance. */
  Network run(double tolerance, Decay decay, Consumer<String> log) {
    // This refuses rows that cannot guide the choice.
    Drift.of(original, original, loss, rows);
    Activity activity = Activity.of(original, decay.hasBiases(), rows);
    int hidden = layers.size() - 1;
    double[] sensitivities = activity.sensitivities()[hidden];
    for (int l = hidden - 1; l >= 0; l--) {
      LayerLasso lasso =
          new LayerLasso(
              layers.get(l + 1), activity.means()[l], activity.covariances()[l], sensitivities);
      // The layers' errors add about in squares, and each may use what those before it left.
      double allowed = tolerance * Math.sqrt((double) (hidden - l) / hidden);
      double spent = l == hidden - 1 ? 0 : error(layers);
      double forLasso =
          Math.sqrt(spent * spent + LASSO_SHARE * (allowed * allowed - spent * spent));
      LayerLasso.Selection kept = thinned(l, lasso, narrowest(l, lasso, forLasso), allowed);
      log.accept(
          "Layer %s: kept %s of %s units"
              .formatted(l + 1, kept.units().length, layers.get(l).units()));
      layers = keeping(l, kept);
      sensitivities = Vectors.rows(activity.sensitivities()[l], kept.units(), 1);
    }
    return new Network(balanced(layers, decay), original.skip(), null);
  }

  private LayerLasso.Selection narrowest(int index, LayerLasso lasso, double allowed) {
    LayerLasso.Selection best = whole(index);
    int[] refused = {};
    for (int failed = -1, passed = LEVELS; passed - failed > 1; ) {
      int level = (failed + passed) / 2;
      LayerLasso.Selection trial = lasso.at(Math.pow(10, -level / LEVELS_PER_DECADE));
      if (trial.units().length >= best.units().length) {
        passed = level;
      } else if (!Arrays.equals(trial.units(), refused)
          && error(keeping(index, trial)) <= allowed) {
        passed = level;
        best = trial;
      } else {
        failed = level;
        refused = trial.units();
      }
    }
    return best;
  }

  private LayerLasso.Selection thinned(
      int index, LayerLasso lasso, LayerLasso.Selection start, double allowed) {
    IntFunction<LayerLasso.Selection> thinning = lasso.thinning(start);
    LayerLasso.Selection best = start;
    for (int passed = 0, failed = start.units().length; failed - passed > 1; ) {
      int dropped = (passed + failed) / 2;
      LayerLasso.Selection trial = thinning.apply(dropped);
      if (error(keeping(index, trial)) <= allowed) {
        passed = dropped;
        best = trial;
      } else {
        failed = dropped;
      }
    }
    return best;
  }

  private double error(List<Layer> trial) {
    return Drift.of(original, new Network(trial, original.skip(), null), loss, rows).error();
  }

  /** Keeps every unit that the next layer reads, which changes nothing. */
  private LayerLasso.Selection whole(int index) {
    Layer next = layers.get(index + 1);
    double[] outward = RowMajor.columnNorms(next.weights(), next.inputs());
    int[] read = IntStream.range(0, outward.length).filter(k -> outward[k] > 0).toArray();
    int[] units = read.length == 0 ? new int[1] : read;
    return new LayerLasso.Selection(
        units,
        new Layer(
            RowMajor.columns(next.weights(), units, next.inputs()), next.biases(), next.isRelu()));
  }

  private List<Layer> keeping(int index, LayerLasso.Selection kept) {
    Layer layer = layers.get(index);
    List<Layer> narrower = new ArrayList<>(layers);
    narrower.set(
        index,
        new Layer(
            Vectors.rows(layer.weights(), kept.units(), layer.inputs()),
            Vectors.rows(layer.biases(), kept.units(), 1),
            layer.isRelu()));
    narrower.set(index + 1, kept.next());
    return narrower;
  }

  /** Rescales each unit until |v| = |w|, which lowers R and leaves the function as it is. */
  private static List<Layer> balanced(List<Layer> layers, Decay decay) {
    List<Layer> copy =
        layers.stream()
            .map(
                layer -> new Layer(layer.weights().clone(), layer.biases().clone(), layer.isRelu()))
            .toList();
    for (int step = 0; step < BALANCE_SWEEPS * (copy.size() - 1); step++) {
      int index = step % (copy.size() - 1);
      Layer layer = copy.get(index);
      double[] out = copy.get(index + 1).weights();
      double[] inward = decay.inward(copy, index);
      double[] outward = RowMajor.columnNorms(out, layer.units());
      double[] scales = new double[inward.length];
      Arrays.setAll(
          scales, k -> inward[k] * outward[k] > 0 ? Math.sqrt(outward[k] / inward[k]) : 1);
      int inputs = layer.inputs();
      Arrays.setAll(layer.weights(), at -> layer.weights()[at] * scales[at / inputs]);
      Arrays.setAll(layer.biases(), k -> layer.biases()[k] * scales[k]);
      Arrays.setAll(out, at -> out[at] / scales[at % scales.length]);
    }
    return copy;
  }
}

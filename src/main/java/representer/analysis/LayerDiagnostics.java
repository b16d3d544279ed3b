package representer.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;

/**
 * One weight matrix of a network, and the units that it feeds.
 *
 * @param live units with weights both in and out; of the last layer, with weights in
 * @param active live ReLUs that are on for some rows and off for others; null without data
 * @param alwaysOn live ReLUs that are on for every row, and so linear there; null without data
 * @param shared live hidden units that feed several units, each by over 1% of their largest weight
 * @param variationNorm sum |v| |w| over a ReLU layer's neurons, from this matrix and the next
 * @param rank the singular values above 1% of the largest
 * @param schattenCost sum sigma^(2/L)
 */
public record LayerDiagnostics(
    int inputs,
    int width,
    boolean relu,
    int live,
    @Nullable Integer active,
    @Nullable Integer alwaysOn,
    @Nullable Integer shared,
    @Nullable Double variationNorm,
    double[] singularValues,
    int rank,
    double schattenCost) {

  static LayerDiagnostics of(Network network, int index, @Nullable InspectionSums sums) {
    List<Layer> layers = network.layers();
    Layer layer = layers.get(index);
    int[] live = live(layers, index);
    Integer active = null;
    Integer alwaysOn = null;
    if (sums != null && layer.isRelu()) {
      long[] firing = sums.firing[index];
      alwaysOn = (int) Arrays.stream(live).filter(k -> firing[k] == sums.rows).count();
      active = (int) Arrays.stream(live).filter(k -> firing[k] > 0).count() - alwaysOn;
    }
    boolean hidden = index + 1 < layers.size();
    double[] values = RowMajor.singularValues(layer.weights(), layer.inputs());
    return new LayerDiagnostics(
        layer.inputs(),
        layer.units(),
        layer.isRelu(),
        live.length,
        active,
        alwaysOn,
        hidden
            ? (int) Arrays.stream(live).filter(k -> isShared(layers.get(index + 1), k)).count()
            : null,
        hidden && layer.isRelu() ? Arrays.stream(masses(layers, index)).sum() : null,
        values,
        Spectra.rank(values),
        Spectra.schattenCost(values, layers.size()));
  }

  /** Returns |v| |w| for each unit of a layer; for the last, |w|. */
  static double[] masses(List<Layer> layers, int index) {
    double[] masses = RowMajor.rowNorms(layers.get(index).weights(), layers.get(index).inputs());
    if (index + 1 < layers.size()) {
      double[] out = RowMajor.columnNorms(layers.get(index + 1).weights(), masses.length);
      Arrays.setAll(masses, k -> masses[k] * out[k]);
    }
    return masses;
  }

  static int[] live(List<Layer> layers, int index) {
    double[] masses = masses(layers, index);
    return IntStream.range(0, masses.length).filter(k -> masses[k] > 0).toArray();
  }

  private static boolean isShared(Layer next, int unit) {
    double[] out =
        Arrays.stream(RowMajor.columns(next.weights(), new int[] {unit}, next.inputs()))
            .map(Math::abs)
            .toArray();
    double cut = Spectra.CUT * out[Vectors.argMax(out)];
    return Arrays.stream(out).filter(weight -> weight > cut).count() > 1;
  }
}

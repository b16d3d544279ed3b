package representer.analysis;

import java.util.Arrays;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;

/** A network's penalty R: the mean over its layers of their squared weights. */
record Decay(boolean penalizesBiases) {
  static Decay of(Fitted fitted) {
    return new Decay(Boolean.parseBoolean(fitted.settings().get("penalize-biases")));
  }

  /** Returns the length of what is penalised on the way into each unit. */
  double[] inward(Layer layer) {
    double[] lengths = RowMajor.rowNorms(layer.weights(), layer.inputs());
    Arrays.setAll(lengths, k -> Math.hypot(lengths[k], penalizesBiases ? layer.biases()[k] : 0));
    return lengths;
  }

  double norm(Network network) {
    return network.layers().stream()
        .map(this::inward)
        .mapToDouble(w -> Vectors.dot(w, w))
        .average()
        .orElseThrow();
  }
}

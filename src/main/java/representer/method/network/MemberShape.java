package representer.method.network;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import representer.linalg.Vectors;
import representer.model.internal.Composed;
import representer.model.internal.FittedFunction;

/**
 * An embedding and the network behind it. A member's parameters are the network's, and then the
 * embedding's.
 */
record MemberShape(EmbeddingShape embedding, Architecture network) implements Serializable {
  /** Hidden layers start at this share of the size that keeps the variance. */
  private static final double GAIN = 0.7;

  static MemberShape of(EmbeddingShape embedding, List<Integer> hidden, int outputs) {
    List<Architecture.Part> layers = new ArrayList<>();
    int inputs = embedding.channels();
    for (int units : hidden) {
      layers.add(new Architecture.Part(inputs, units, /* isRelu= */ true));
      inputs = units;
    }
    layers.add(new Architecture.Part(inputs, outputs, /* isRelu= */ false));
    return new MemberShape(
        embedding, Architecture.of(layers, /* hasSkip= */ false, /* hasBiases= */ true));
  }

  long parameters() {
    return network.parameters() + embedding.parameters();
  }

  /** Returns where the embedding's parameters start. */
  int offset() {
    return (int) network.parameters();
  }

  /** Returns the additions and multiplications of one step. */
  double flops(int batchSize) {
    return 6.0 * batchSize * network.parameters()
        + network.hidden().stream()
            .filter(MemberOptimizer::takesMuon)
            .mapToDouble(layer -> Muon.flops(layer.units(), layer.columns()))
            .sum();
  }

  /** The biases and the last layer start at 0, so the member starts as the best constant. */
  float[] random(SplittableRandom random) {
    float[] theta = new float[(int) parameters()];
    int[] offsets = network.offsets();
    for (int l = 0; l + 1 < network.depth(); l++) {
      Architecture.Part layer = network.part(l);
      double deviation = GAIN * Math.sqrt((l == 0 ? 1.0 : 2.0) / layer.inputs());
      for (int p = 0; p < layer.size(); p++) {
        boolean isBias = p % layer.columns() == layer.inputs();
        theta[offsets[l] + p] = isBias ? 0 : (float) (deviation * random.nextGaussian());
      }
    }
    EmbeddingLayer.initialize(embedding, theta, offset(), random);
    return theta;
  }

  FittedFunction toFunction(float[] theta, TrainingUnits units) {
    return new Composed(
        new EmbeddingLayer(embedding, offset(), 0).toTransform(theta),
        units.toNetwork(new Weights(network, Vectors.widen(Arrays.copyOf(theta, offset())))));
  }
}

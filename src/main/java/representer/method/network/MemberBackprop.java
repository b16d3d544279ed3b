package representer.method.network;

import representer.linalg.Arena;
import representer.linalg.Precision;

/** A member's loss and gradient on its one batch, whose features are positions. For one thread. */
final class MemberBackprop {
  final Batch batch;
  private final EmbeddingLayer embedding;
  private final BatchBackprop network;

  /** The embedded batch, and then the loss's gradient in it. */
  private final float[] embedded;

  private float[] theta = {};

  MemberBackprop(MemberShape shape, Objective objective, int size, Arena arena) {
    batch = new Batch(objective, shape.embedding().columns().size(), size);
    embedding = new EmbeddingLayer(shape.embedding(), shape.offset(), size);
    network = new BatchBackprop(shape.network(), size, Precision.FLOAT, arena);
    embedded = new float[size * shape.network().features()];
  }

  void load(float[] parameters) {
    theta = parameters;
    embedding.load(theta);
    network.load(theta);
  }

  /** Returns the rows' shares of the loss, in training units. */
  double loss() {
    embedding.forward(theta, batch.x, embedded);
    network.forward(embedded, batch);
    return batch.differentiate();
  }

  /** Writes the gradient of the last {@link #loss}. */
  void gradient(float[] into) {
    network.backward(batch);
    network.readGradient(into);
    network.readInputGradient(embedded);
    embedding.backward(theta, batch.x, embedded, into);
  }
}

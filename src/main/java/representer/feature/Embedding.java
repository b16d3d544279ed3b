package representer.feature;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.space.Units;
import representer.store.Npy;
import representer.store.Stored;

/**
 * Turns each feature into a few channels. A channel is a broken line through the feature's knots,
 * and is level beyond the first and the last.
 *
 * @param knots for each feature two or more, ascending
 * @param tables for each feature a row a knot, and a column a channel
 */
public record Embedding(double[][] knots, double[][] tables) implements Transform {
  public static final String KIND = "embedding";

  /** Returns k + t for a value that lies the share t of the way from knot k to the next. */
  public static double position(double[] knots, double value) {
    int piece = Warp.piece(knots, value);
    double share = (value - knots[piece]) / (knots[piece + 1] - knots[piece]);
    return piece + (share < 0 ? 0 : share > 1 ? 1 : share);
  }

  public static Embedding restore(Stored stored) {
    double[] shapes = stored.array("shapes").values();
    double[] points = stored.array("points").values();
    int width = shapes.length / 2;
    Embedding embedding = new Embedding(new double[width][], new double[width][]);
    for (int j = 0, at = 0; j < width; j++) {
      int count = (int) shapes[2 * j];
      int end = at + count * (1 + (int) shapes[2 * j + 1]);
      embedding.knots[j] = Arrays.copyOfRange(points, at, at + count);
      embedding.tables[j] = Arrays.copyOfRange(points, at + count, end);
      at = end;
    }
    return embedding;
  }

  /** Its points are each feature's knots and then its table. */
  @Override
  public Stored store() {
    double[] shapes =
        features()
            .flatMap(j -> IntStream.of(knots[j].length, channels(j)))
            .asDoubleStream()
            .toArray();
    double[] points =
        features()
            .boxed()
            .flatMapToDouble(
                j -> DoubleStream.concat(Arrays.stream(knots[j]), Arrays.stream(tables[j])))
            .toArray();
    return new Stored(
        KIND, Map.of(), Map.of("shapes", new Npy(shapes, 2), "points", new Npy(points, 1)));
  }

  private IntStream features() {
    return IntStream.range(0, knots.length);
  }

  private int channels(int feature) {
    return tables[feature].length / knots[feature].length;
  }

  @Override
  public double[] apply(double[] x, int rows) {
    double[] embedded = new double[rows * features().map(this::channels).sum()];
    for (int at = 0, to = 0; at < x.length; at += knots.length) {
      for (int j = 0; j < knots.length; j++) {
        double position = position(knots[j], x[at + j]);
        int piece = Math.min((int) position, knots[j].length - 2);
        int channels = channels(j);
        double[] table = tables[j];
        for (int k = piece * channels; k < (piece + 1) * channels; k++) {
          embedded[to++] = table[k] + (position - piece) * (table[k + channels] - table[k]);
        }
      }
    }
    return embedded;
  }

  /** An indicator's rows all lie on its end knots, so an end keeps the slope of its piece. */
  @Override
  public double[] pullBack(double[] x, double[] gradient) {
    double[] pulled = new double[x.length];
    for (int j = 0, from = 0; j < x.length; from += channels(j++)) {
      int piece = Warp.piece(knots[j], x[j]);
      double length = knots[j][piece + 1] - knots[j][piece];
      double beyond = Math.max(knots[j][piece] - x[j], x[j] - knots[j][piece + 1]);
      int channels = channels(j);
      for (int c = 0; c < channels && beyond < 1e-6 * length; c++) {
        int k = piece * channels + c;
        pulled[j] += gradient[from + c] * (tables[j][k + channels] - tables[j][k]) / length;
      }
    }
    return pulled;
  }

  @Override
  public Units outputs(Units inputs) {
    return Units.of(
        features()
            .boxed()
            .flatMap(
                j ->
                    IntStream.rangeClosed(1, channels(j))
                        .mapToObj(c -> "channel%s(%s)".formatted(c, inputs.names().get(j))))
            .toList());
  }
}

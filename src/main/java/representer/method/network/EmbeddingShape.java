package representer.method.network;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.feature.Embedding;
import representer.feature.RobustScale;
import representer.feature.Warp;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.rows.Block;
import representer.rows.BlockMap;
import representer.rows.sample.Targets;
import representer.rows.stats.Moments;
import representer.rows.stats.Scaling;

/**
 * What the members' embeddings share: each feature's knots, and where its parameters lie. As a map
 * it replaces each feature by its {@link Embedding#position} among the knots.
 */
record EmbeddingShape(List<Column> columns) implements BlockMap {
  /** The points that knots are taken from, and their most cells. */
  private static final int SAMPLE = 1 << 14;

  private static final int SAMPLE_CELLS = 1 << 22;

  private static final int PIECES = 32;
  private static final int CHANNELS = 4;
  private static final int WAVES = 8;
  private static final int LEVEL_CHANNELS = 8;

  /** In robust deviations. */
  private static final double WIDEST_PIECE = 0.25;

  /** An amount is in the sample this many times. */
  private static final int RECURRING = 4;

  private static final int MOST_AMOUNTS = 128;

  /** Above this many numbers, each has one channel and no waves. */
  private static final int MOST_EMBEDDED = 250;

  /**
   * One feature. Its parameters are a scale for each channel, each ramp's and then each wave's mix
   * of the channels, and the waves' frequencies and phases. A category's rank has no ramps or
   * waves, and in place of the ramps' mixes has each level's own vector.
   *
   * @param scaled the feature at each knot, robustly scaled and centred
   * @param rampMeans for each piece, the rows' mean of the ramp that rises from 0 to 1 over it
   * @param start its first parameter
   */
  record Column(
      double[] knots, float[] scaled, float[] rampMeans, int channels, int waves, int start)
      implements Serializable {
    boolean isLevels() {
      return scaled.length == 0;
    }

    int ramps() {
      return start + channels;
    }

    int mixes() {
      return ramps() + rampMeans.length * channels;
    }

    int frequencies() {
      return mixes() + waves * channels;
    }

    int phases() {
      return frequencies() + waves;
    }

    int end() {
      return phases() + waves;
    }
  }

  /** Makes one pass. The table's extremes join the sample, which might miss a rare indicator. */
  static EmbeddingShape of(Problem problem) {
    int width = problem.width();
    int size = Math.min(SAMPLE, SAMPLE_CELLS / width);
    double[] x =
        DoubleStream.concat(
                Arrays.stream(
                    problem.sampler().draw(problem.rows(), size, Targets.none()).distinctX()),
                Arrays.stream(problem.scaling().apply(extremes(problem.statistics().features()))))
            .toArray();
    int points = x.length / width;
    double[] values = Vectors.transpose(x, points, width);
    double[] scaled = Vectors.transpose(RobustScale.of(x, width).apply(x, points), points, width);
    long numbers =
        IntStream.range(0, width).filter(j -> isNumber(Vectors.row(values, j, points))).count();
    List<Column> columns = new ArrayList<>();
    for (int j = 0; j < width; j++) {
      int start = j == 0 ? 0 : columns.get(j - 1).end();
      columns.add(
          problem.isRank(j)
              ? levels(problem, j, start)
              : column(
                  Vectors.row(values, j, points),
                  Vectors.row(scaled, j, points),
                  numbers <= MOST_EMBEDDED,
                  start));
    }
    return new EmbeddingShape(columns);
  }

  /** Every rank is a knot, with 0 for the levels that are rare or new. */
  private static Column levels(Problem problem, int feature, int start) {
    Scaling scaling = problem.scaling();
    int count = 1 + (int) problem.statistics().features().max(scaling.columns()[feature]);
    double[] knots = new double[count];
    Arrays.setAll(knots, k -> (k - scaling.centres()[feature]) / scaling.spreads()[feature]);
    return new Column(knots, new float[0], new float[count], LEVEL_CHANNELS, 0, start);
  }

  private static double[] extremes(Moments features) {
    int width = features.width();
    return IntStream.range(0, 2 * width)
        .mapToDouble(k -> k < width ? features.min(k) : features.max(k - width))
        .toArray();
  }

  private static boolean isNumber(double[] values) {
    return Arrays.stream(values).distinct().skip(2).findAny().isPresent();
  }

  /**
   * Knots are quantiles, amounts, and any values that lie far enough apart to resolve the waves.
   */
  private static Column column(double[] values, double[] scaled, boolean embeds, int start) {
    Arrays.sort(values);
    Arrays.sort(scaled);
    double[] chosen =
        DoubleStream.concat(
                Arrays.stream(Warp.knotsOf(values, embeds ? PIECES : PIECES / 4)),
                Arrays.stream(embeds ? amounts(values) : new double[0]))
            .sorted()
            .toArray();
    List<Integer> kept = new ArrayList<>(List.of(0));
    for (int i = 1; i < values.length; i++) {
      int last = kept.get(kept.size() - 1);
      if (values[i] > values[last]
          && (Arrays.binarySearch(chosen, values[i]) >= 0
              || scaled[i] > scaled[last] + WIDEST_PIECE)) {
        kept.add(i);
      }
    }
    double[] knots = kept.stream().mapToDouble(i -> values[i]).toArray();
    double mean = Arrays.stream(scaled).average().orElseThrow();
    float[] centred = new float[knots.length];
    for (int k = 0; k < knots.length; k++) {
      centred[k] = (float) (scaled[kept.get(k)] - mean);
    }
    boolean isEmbedded = embeds && knots.length > 2;
    return new Column(
        knots,
        centred,
        rampMeans(knots, values),
        isEmbedded ? CHANNELS : 1,
        isEmbedded ? WAVES : 0,
        start);
  }

  /**
   * Where most rows have one value, such as 0, the others are often set amounts, each with its own
   * effect. Returns those that recur, unless there are too many for that.
   */
  private static double[] amounts(double[] sorted) {
    double median = sorted[sorted.length / 2];
    double[] recurring =
        IntStream.range(RECURRING - 1, sorted.length)
            .filter(i -> sorted[i] == sorted[i - RECURRING + 1])
            .mapToDouble(i -> sorted[i])
            .distinct()
            .toArray();
    boolean isMostlyOne =
        2 * Arrays.stream(sorted).filter(v -> v == median).count() > sorted.length;
    return isMostlyOne && recurring.length <= MOST_AMOUNTS ? recurring : new double[0];
  }

  private static float[] rampMeans(double[] knots, double[] values) {
    double[] within = new double[knots.length];
    int[] counts = new int[knots.length];
    for (double value : values) {
      double position = Embedding.position(knots, value);
      within[(int) position] += position - (int) position;
      counts[(int) position]++;
    }
    float[] means = new float[knots.length - 1];
    for (int piece = means.length - 1, beyond = 0; piece >= 0; piece--) {
      beyond += counts[piece + 1];
      means[piece] = (float) ((within[piece] + beyond) / values.length);
    }
    return means;
  }

  int channels() {
    return columns.stream().mapToInt(Column::channels).sum();
  }

  int parameters() {
    return columns.get(columns.size() - 1).end();
  }

  @Override
  public Block apply(Block block) {
    double[] x = block.x();
    double[] positions = new double[x.length];
    for (int j = 0; j < columns.size(); j++) {
      double[] knots = columns.get(j).knots();
      for (int at = j; at < x.length; at += columns.size()) {
        positions[at] = Embedding.position(knots, x[at]);
      }
    }
    return block.withX(positions);
  }
}

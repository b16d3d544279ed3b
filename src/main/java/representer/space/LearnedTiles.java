package representer.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Matrix;
import representer.linalg.VectorMath;
import representer.linalg.Vectors;
import representer.linalg.simd.DoubleLoops;
import representer.linalg.simd.FloatLoops;

/** Tiles of the learned kernel: by the Vector API in either precision, and by plain loops. */
final class LearnedTiles {
  /** The centres that stay in cache while a tile's rows go by. */
  private static final int STRIP = 1024;

  private LearnedTiles() {}

  /** Returns a tiler in double, which fills a wide tile a strip of centres at a time. */
  static FeatureMap.Tiler inStrips(LearnedSections all) {
    List<Doubles> strips = new ArrayList<>();
    for (int from = 0; from < all.size(); from += STRIP) {
      int end = Math.min(from + STRIP, all.size());
      strips.add(new Doubles(all.select(IntStream.range(from, end).toArray())));
    }
    return (x, first, tile) -> {
      for (int from = 0; from < all.size(); from += STRIP) {
        int count = Math.min(STRIP, all.size() - from);
        strips.get(from / STRIP).fill(x, first, tile.columnRange(from, count));
      }
    };
  }

  static final class Floats extends FusedTile {
    private final double share;
    private final Panels u;
    private final Panels v;
    private final float[] centresU;
    private final float[] centresV;
    private final float[] rows;
    private final float[] second;

    Floats(LearnedSections sections) {
      super(stride(sections.size()));
      int half = sections.width() / 2;
      share = sections.share();
      u = new Panels(2 * half, 0, half);
      v = new Panels(2 * half, half, half);
      centresU = u.floats(sections.centres(), FloatLoops.PANEL);
      centresV = v.floats(sections.centres(), FloatLoops.PANEL);
      rows = new float[ROWS * half];
      second = new float[values.length];
    }

    @Override
    void fill(double[] x, int first, int count) {
      u.pack(x, first, count, FloatLoops.ROWS, rows);
      FloatLoops.euclidean(rows, centresU, u.width(), /* root= */ true, values, stride);
      FloatLoops.decay(values, 0, values.length, 1, -Math.log(share));
      v.pack(x, first, count, FloatLoops.ROWS, rows);
      FloatLoops.manhattan(rows, centresV, v.width(), second, stride);
      FloatLoops.decay(second, 0, second.length, 1, -Math.log(1 - share));
      add(second, values);
    }

    private static void add(float[] terms, float[] sums) {
      for (int j = 0; j < sums.length; j++) {
        sums[j] += terms[j];
      }
    }
  }

  static final class Doubles implements FeatureMap.Tiler {
    private final double share;
    private final Panels panels;
    private final double[] centres;
    private final double[] rows;
    private final double[] values;
    private final double[] second;

    Doubles(LearnedSections sections) {
      share = sections.share();
      panels = new Panels(sections.width(), 0, sections.width());
      centres = panels.doubles(sections.centres(), DoubleLoops.PANEL);
      rows = new double[DoubleLoops.ROWS * sections.width()];
      values = new double[DoubleLoops.ROWS * (centres.length / sections.width())];
      second = new double[values.length];
    }

    @Override
    public void fill(double[] x, int first, Matrix tile) {
      for (int from = 0; from < tile.rows(); from += DoubleLoops.ROWS) {
        int count = Math.min(DoubleLoops.ROWS, tile.rows() - from);
        panels.pack(x, first + from, count, DoubleLoops.ROWS, rows);
        DoubleLoops.distances(rows, centres, values, second);
        mix(share, values, second);
        for (int i = 0; i < count; i++) {
          tile.write(from + i, values, i * (values.length / DoubleLoops.ROWS));
        }
      }
    }
  }

  /** It works in double, whatever the tile's precision. */
  static final class Plain implements FeatureMap.Tiler {
    private final double share;
    private final double[][] coordinates;
    private final double[] values;
    private final double[] second;

    Plain(LearnedSections sections) {
      int size = sections.size();
      share = sections.share();
      double[] transposed = Vectors.transpose(sections.centres(), size, sections.width());
      coordinates = new double[sections.width()][];
      Arrays.setAll(coordinates, k -> Vectors.row(transposed, k, size));
      values = new double[size];
      second = new double[size];
    }

    @Override
    public void fill(double[] x, int first, Matrix tile) {
      int half = coordinates.length / 2;
      for (int i = 0; i < tile.rows(); i++) {
        Arrays.fill(values, 0);
        Arrays.fill(second, 0);
        for (int k = 0, at = (first + i) * 2 * half; k < half; k++, at++) {
          Vectors.addSquaredDifferences(coordinates[k], x[at], values);
          Vectors.addAbsoluteDifferences(coordinates[k + half], x[at + half], second);
        }
        Vectors.takeRoots(values);
        mix(share, values, second);
        tile.write(i, values, 0);
      }
    }
  }

  /** Replaces each Euclidean distance by the kernel's value. */
  private static void mix(double share, double[] euclidean, double[] manhattan) {
    VectorMath.exp(euclidean, -1);
    VectorMath.exp(manhattan, -1);
    for (int j = 0; j < euclidean.length; j++) {
      euclidean[j] = share * euclidean[j] + (1 - share) * manhattan[j];
    }
  }
}

package representer.method.kernel;

import java.util.Arrays;
import representer.fit.Effort;
import representer.linalg.Precision;
import representer.rows.Tasks;
import representer.space.Sections;

/**
 * The kernel matrix K of every point with every other. It is never stored: executors hold the
 * points, and make it in tiles for each pass.
 */
final class Gram implements AutoCloseable {
  /** Assumed, so that up to this many cores every machine sums in the same order. */
  private static final int LEAST_CORES = 8;

  /** Pieces for each core, so that none waits long for the last. */
  private static final int PIECES_PER_CORE = 3;

  /** A piece of fewer points than this on a side would not repay its task. */
  private static final int LEAST_SIDE = 2048;

  private final Sections sections;
  private final Tasks tasks;
  private final Effort effort;
  private final Tasks.Shared<Sections> shared;
  private final int bands;

  Gram(Sections sections, Tasks tasks, Effort effort) {
    this.sections = sections;
    this.tasks = tasks;
    this.effort = effort;
    shared = tasks.share(sections);
    bands = bands(sections.size(), tasks.parallelism());
  }

  /** Returns how many bands of points K is cut into, each way. */
  static int bands(int size, int cores) {
    double pieces = PIECES_PER_CORE * Math.max(LEAST_CORES, cores);
    return Math.max(1, Math.min(size / LEAST_SIDE, (int) Math.ceil(Math.sqrt(2 * pieces))));
  }

  Sections sections() {
    return sections;
  }

  /** Returns K v for each row v, in one pass. */
  double[] times(double[] vectors, Precision precision) {
    int size = sections.size();
    int count = vectors.length / size;
    // Labels keep their units, which a float may not hold.
    double[] scales = new double[count];
    double[] scaled = new double[vectors.length];
    for (int c = 0; c < count; c++) {
      double most = Arrays.stream(vectors, c * size, (c + 1) * size).map(Math::abs).max().orElse(0);
      scales[c] = Math.scalb(1.0, Math.getExponent(most));
      for (int at = c * size; at < (c + 1) * size; at++) {
        scaled[at] = vectors[at] / scales[c];
      }
    }
    Tasks.Shared<double[]> sent = tasks.share(scaled);
    double[][] sums;
    try {
      sums = tasks.run(new GramProduct(shared, size, bands, precision, sent, count));
    } finally {
      sent.close();
    }
    double[] products = new double[vectors.length];
    for (int band = 0, from = 0; band < bands; from += sums[band++].length / count) {
      int length = sums[band].length / count;
      for (int c = 0; c < count; c++) {
        for (int i = 0; i < length; i++) {
          products[c * size + from + i] = scales[c] * sums[band][c * length + i];
        }
      }
    }
    countPass(4.0 * count);
    return products;
  }

  /** Finds each point's nearest earlier points, in one pass. */
  Neighbours neighbours(int count, Precision precision) {
    int[][] found =
        tasks.run(
            new NeighbourSearch(
                shared, sections.size(), bands * (bands + 1) / 2, count, precision));
    countPass(0);
    return new Neighbours(Arrays.stream(found).flatMapToInt(Arrays::stream).toArray(), count);
  }

  private void countPass(double flopsPerEntry) {
    double size = sections.size();
    effort.addPasses(1);
    effort.addFlops(size / 2 * (sections.flopsPerRow() + size * flopsPerEntry));
  }

  @Override
  public void close() {
    shared.close();
  }
}

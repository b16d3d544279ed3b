package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.rows.ArraySums;
import representer.rows.Block;

/**
 * The best ridge in one dimension. Between two edges, the score of (x - t)_+^power is a polynomial
 * in t, whose Bezier control points bound it; halving the interval makes the bound tight. Rows
 * strictly between edges, of which there are none unless the table outgrows the largest sample, add
 * what they could at most. The mirrored atoms differ from these by free polynomials.
 *
 * @param edges ascending, from the least x to the greatest
 */
record LineSweep(double[] edges, int power) implements AtomOracle {
  private static final double TIGHT = 1e-13;
  private static final int MOST_HALVINGS = 30;

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public boolean isFinite() {
    return power == 1;
  }

  /** Vandermonde's matrix has full rank, however close its points are. */
  @Override
  public int leastRank() {
    return Math.min(edges.length, power + 1);
  }

  @Override
  public SearchResult search(
      RowSet rowSet, AtomicMeasure measure, int wanted, long seed, SearchDepth depth) {
    int outputs = measure.outputs();
    int size = (power + 1) * outputs;
    double[][] sums = rowSet.rows().run(new Bins(rowSet.tiled(), measure, edges, power));
    int last = edges.length - 1;
    // Row p is the sum of gradient (x - edge)^p over the rows from this edge on.
    double[] tail = Vectors.row(sums[0], last, size);
    double[] controls = new double[size];
    double[] scores = new double[last];
    double[] knots = new double[last];
    double bound = 0;
    for (int bin = last - 1; bin >= 0; bin--) {
      double width = edges[bin + 1] - edges[bin];
      // Each step trades one factor (x - right) for (x - left); row p is done after p steps.
      for (int step = 0; step <= power; step++) {
        System.arraycopy(tail, power * outputs, controls, step * outputs, outputs);
        for (int i = size - 1; i >= (step + 1) * outputs; i--) {
          tail[i] += width * tail[i - outputs];
        }
      }
      double[] peak = {Vectors.rowNorm(controls, 0, outputs), edges[bin + 1]};
      double most = refine(controls, edges[bin + 1], edges[bin], MOST_HALVINGS, peak);
      bound = Math.max(bound, most + sums[1][bin]);
      scores[bin] = peak[0];
      knots[bin] = peak[1];
      for (int i = 0; i < size; i++) {
        tail[i] += sums[0][bin * size + i];
      }
    }
    int[] peaks =
        IntStream.range(0, last)
            .filter(
                b ->
                    (b == 0 || scores[b] >= scores[b - 1])
                        && (b + 1 == last || scores[b] > scores[b + 1]))
            .toArray();
    return new SearchResult(
        Arrays.stream(AtomOracle.ranking(Vectors.rows(scores, peaks, 1)))
            .limit(wanted)
            .mapToObj(
                rank -> rowSet.space().family().canonical(new double[] {1, -knots[peaks[rank]]}))
            .toList(),
        bound,
        /* starts= */ 0);
  }

  /**
   * Returns a bound on a curve's length, and raises the peak (score, knot) if it finds a higher.
   */
  private double refine(double[] controls, double from, double to, int halvings, double[] peak) {
    int outputs = controls.length / (power + 1);
    double most = 0;
    for (int i = 0; i <= power; i++) {
      most = Math.max(most, Vectors.rowNorm(controls, i, outputs));
    }
    double known = Math.max(peak[0], Vectors.rowNorm(controls, power, outputs));
    if (halvings == 0 || most <= (1 + TIGHT) * known) {
      return most;
    }
    double[] first = controls.clone();
    double[] second = controls.clone();
    for (int step = 1; step <= power; step++) {
      for (int i = 0; i < (power + 1 - step) * outputs; i++) {
        second[i] = (second[i] + second[i + outputs]) / 2;
      }
      System.arraycopy(second, 0, first, step * outputs, outputs);
    }
    double middle = (from + to) / 2;
    if (Vectors.rowNorm(second, 0, outputs) > peak[0]) {
      peak[0] = Vectors.rowNorm(second, 0, outputs);
      peak[1] = middle;
    }
    return Math.max(
        refine(first, from, middle, halvings - 1, peak),
        refine(second, middle, to, halvings - 1, peak));
  }

  /**
   * For each edge, over the rows up to the next: gradient (x - edge)^p, and |gradient| (x -
   * edge)^power.
   */
  private record Bins(TiledRisk tiled, AtomicMeasure measure, double[] edges, int power)
      implements ArraySums {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      int outputs = measure.outputs();
      double[] moments = new double[edges.length * (power + 1) * outputs];
      double[] slack = new double[edges.length];
      RowGradients.forEach(
          tiled,
          measure,
          blocks,
          (tile, block) -> {
            for (int i = 0; i < tile.count; i++) {
              double x = tile.inputs[0][i] + 0.0;
              int found = Arrays.binarySearch(edges, x);
              int bin = found >= 0 ? found : Math.max(0, -found - 2);
              for (int c = 0; c < outputs; c++) {
                double term = tile.gradients[c][i];
                for (int p = 0; p <= power; p++) {
                  term *= p == 0 ? 1 : x - edges[bin];
                  moments[(bin * (power + 1) + p) * outputs + c] += term;
                }
                slack[bin] += Math.abs(term);
              }
            }
          });
      return new double[][] {moments, slack};
    }

    @Override
    public long bytes() {
      return (long) Double.BYTES * edges.length * (1 + (power + 1) * measure.outputs());
    }
  }
}

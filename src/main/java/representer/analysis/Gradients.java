package representer.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.RowMajor;
import representer.linalg.Spectrum;
import representer.linalg.Vectors;

/**
 * The gradient outer product C: the weighted mean over rows of grad f grad f', summed over outputs.
 *
 * @param features those that the model reads
 * @param singularValues of C^(1/2), descending; from a sketch, only the leading ones, and never too
 *     large
 * @param indexRank how many are above 1% of the largest
 * @param directions unit vectors over the features, for the first few of those
 * @param shares each feature's share of the trace of C, which is exact even beside a sketch
 * @param missedShare the share of that trace which a sketch left out
 */
public record Gradients(
    long rows,
    List<String> features,
    double[] singularValues,
    int indexRank,
    List<double[]> directions,
    double[] shares,
    boolean sketched,
    double missedShare) {
  private static final int MOST_DIRECTIONS = 10;

  /** Eigenvalues of a sketch's core below this share of the largest are rounding. */
  private static final double LEAST_CORE = 1e-13;

  static Gradients of(InspectionSums sums, List<String> features) {
    int width = features.size();
    double trace = Arrays.stream(sums.squares).sum();
    boolean sketched = InspectionPass.sketchRows(width) < width;
    if (trace == 0) {
      return new Gradients(
          sums.rows,
          features,
          new double[InspectionPass.sketchRows(width)],
          0,
          List.of(),
          new double[width],
          sketched,
          0);
    }
    // The trace is scaled to 1, so that squares of C stay in range.
    double[] product = Arrays.stream(sums.product).map(sum -> sum / trace).toArray();
    double[] factor = sketched ? nystrom(product, width) : product;
    int size = product.length / width;
    Spectrum spectrum =
        Spectrum.of(sketched ? RowMajor.rowProducts(factor, factor, width) : product, size);
    double[] roots = RowMajor.roots(spectrum.values());
    int rank = Spectra.rank(roots);
    return new Gradients(
        sums.rows,
        features,
        Vectors.times(Math.sqrt(trace / sums.weight), roots),
        rank,
        IntStream.range(0, Math.min(MOST_DIRECTIONS, rank))
            .mapToObj(i -> Vectors.row(spectrum.vectors(), size - 1 - i, size))
            .map(vector -> unit(sketched ? RowMajor.product(vector, factor, size) : vector))
            .toList(),
        Arrays.stream(sums.squares).map(square -> square / trace).toArray(),
        sketched,
        sketched ? Math.max(0, 1 - Vectors.dot(roots, roots)) : 0);
  }

  /** From Y = S C, returns F = (Y S')^(-1/2) Y. F' F is at most C, and is C if its rank is low. */
  private static double[] nystrom(double[] sketch, int width) {
    int size = sketch.length / width;
    Spectrum core =
        Spectrum.of(RowMajor.rowProducts(sketch, InspectionPass.sketcher(width), width), size);
    double least = LEAST_CORE * core.values()[size - 1];
    return RowMajor.product(
        core.map(value -> value > least ? 1 / Math.sqrt(value) : 0), sketch, size);
  }

  /** Gives a direction length 1, and its largest entry a plus sign. */
  private static double[] unit(double[] vector) {
    double sign =
        Math.signum(vector[Vectors.argMax(Arrays.stream(vector).map(Math::abs).toArray())]);
    return Vectors.times(sign / Math.sqrt(Vectors.dot(vector, vector)), vector);
  }
}

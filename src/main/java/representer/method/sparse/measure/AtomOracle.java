package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.method.sparse.LossEvaluation;

/** Finds the atoms that correlate most with the gradient of the loss at a measure. */
interface AtomOracle {
  /**
   * What a search found.
   *
   * @param positions varied atoms, the best first
   * @param bound on the score of every atom, if the oracle is exact; else 0
   * @param starts those that a local search climbed from; else 0
   */
  record SearchResult(List<double[]> positions, double bound, long starts) {}

  /** Returns up to the wanted number of atoms. Only a local search uses the seed and depth. */
  SearchResult search(
      RowSet rowSet, AtomicMeasure measure, int wanted, long seed, SearchDepth depth);

  /** Says whether it bounds the score of every atom, which proves the gap. */
  boolean isExact();

  /** Says whether some optimum needs only the finitely many atoms that it can return. */
  default boolean isFinite() {
    return false;
  }

  /** Returns how many of the monomials it knows to be independent on the rows. */
  default int leastRank() {
    return 0;
  }

  /** Returns the indices of the values, the greatest first. */
  static int[] ranking(double[] values) {
    return IntStream.range(0, values.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -values[i]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** Returns the evaluated atoms from the first on that score above a floor, the best first. */
  static IntStream ranked(LossEvaluation<AtomicMeasure> at, int first, double floor) {
    double[] scores = IntStream.range(first, at.function().size()).mapToDouble(at::score).toArray();
    return Arrays.stream(ranking(scores)).filter(k -> scores[k] > floor).map(k -> first + k);
  }
}

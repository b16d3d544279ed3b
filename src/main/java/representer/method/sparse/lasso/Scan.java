package representer.method.sparse.lasso;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.space.dictionary.Union;

/**
 * One scoring of many atoms, for each of some solutions.
 *
 * @param listed the atoms to look at, ascending; null for the whole dictionary
 * @param skipped those that are not reported, as the working set has their scores
 * @param floors for each solution, the score below which an atom is of no interest
 * @param depth how many top atoms to keep for each solution
 * @param screens whether the scores are only estimates, from a {@link RowScreen}
 */
record Scan(
    Union dictionary,
    int outputs,
    long @Nullable [] listed,
    Indices skipped,
    double[] floors,
    int depth,
    Precision precision,
    boolean screens)
    implements Serializable {
  long size() {
    return listed == null ? dictionary.size() : listed.length;
  }

  /** Returns the share of the rows that it reads. */
  double share() {
    return screens ? RowScreen.SHARE : 1;
  }

  int solutions() {
    return floors.length;
  }

  int columns() {
    return solutions() * outputs;
  }

  /**
   * Returns the next atoms from a place on, before an end, all from one part of the dictionary.
   *
   * @param mostLocal how many, in place of mostDense, if that part is local
   */
  long[] batch(long from, long end, int mostDense, int mostLocal) {

    int part = dictionary.partOf(atom(from));
    long past = dictionary.start(part + 1);
    int most = dictionary.parts().get(part).isLocal() ? mostLocal : mostDense;
    return LongStream.range(from, Math.min(end, from + most))
        .map(this::atom)
        .takeWhile(atom -> atom < past)
        .toArray();
  }

  private long atom(long place) {
    return listed == null ? place : listed[(int) place];
  }

  TopAtoms[] noTopAtoms() {
    return Arrays.stream(floors)
        .mapToObj(floor -> new TopAtoms(depth, floor))
        .toArray(TopAtoms[]::new);
  }

  /** Takes the scores from each solution's evaluation on the whole dictionary. */
  TopAtoms[] read(List<LossEvaluation<LassoSolution>> evaluations) {
    TopAtoms[] topAtoms = noTopAtoms();
    for (int atom = 0; atom < dictionary.size(); atom++) {
      if (!skipped.contains(atom)) {
        for (int s = 0; s < topAtoms.length; s++) {
          topAtoms[s].offer(atom, evaluations.get(s).score(atom));
        }
      }
    }
    Arrays.stream(topAtoms).forEach(TopAtoms::trim);
    return topAtoms;
  }

  /** Scores a batch from its gradient, which has a row an atom. */
  void offer(long[] atoms, double[] gradient, TopAtoms[] topAtoms) {

    int solutions = solutions();
    for (int j = 0; j < atoms.length; j++) {
      if (!skipped.contains(atoms[j])) {
        for (int s = 0; s < solutions; s++) {
          topAtoms[s].offer(atoms[j], Vectors.rowNorm(gradient, j * solutions + s, outputs));
        }
      }
    }
  }
}

package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Triangular;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;

/**
 * Atoms that refine those in use. What a good fit leaves is fine detail, with which any one atom
 * correlates less than with noise, so a search by score misses it. These are instead drawn between
 * and beside the atoms in use, and chosen by what they would gain with the others re-solved.
 */
final class CandidateAtoms {
  /** On fewer rows, fine detail cannot be told from noise. */
  private static final int FEWEST_ROWS = 4096;

  private static final int FOR_EACH_WANTED = 6;
  private static final int MOST = 256;
  private static final int NEIGHBOURS = 4;

  /** The deviation of a shift in the last coordinate, in strides. */
  private static final double SHIFT = 0.4;

  /** An atom counts as new if this share of its square lies outside the others' span. */
  private static final double NEW = 1e-7;

  private CandidateAtoms() {}

  static List<double[]> draw(RowSet rowSet, AtomicMeasure measure, int wanted, long seed) {
    if (rowSet.size() < FEWEST_ROWS || measure.size() == 0) {
      return List.of();
    }
    SplittableRandom random = new SplittableRandom(seed);
    return Stream.generate(() -> candidate(rowSet.space(), measure.positions(), random))
        .limit(Math.min(MOST, FOR_EACH_WANTED * wanted))
        .toList();
  }

  private static double[] candidate(
      MeasureSpace space, List<double[]> positions, SplittableRandom random) {
    double[] parent = positions.get(random.nextInt(positions.size()));
    double[] nearness =
        positions.stream().mapToDouble(each -> -space.distance(parent, each)).toArray();
    // The nearest is the parent itself.
    int rank = random.nextInt(Math.min(positions.size(), NEIGHBOURS + 1));
    double[] other =
        space.family().align(positions.get(AtomOracle.ranking(nearness)[rank]), parent);
    double[] candidate =
        Vectors.plus(parent, random.nextDouble(-0.5, 0.5), Vectors.plus(other, -1, parent));
    candidate[space.width()] += SHIFT * space.family().stride(parent) * random.nextGaussian();
    return space.family().canonical(candidate);
  }

  /**
   * Picks atoms one by one, each for the most gain in the quadratic given all before it.
   *
   * @param used how many of the first atoms are in use
   */
  static int[] choose(
      LossEvaluation<AtomicMeasure> evaluation,
      Quadratic metric,
      int used,
      double lambda,
      int most) {
    int outputs = metric.outputs();
    double[][] gram = metric.gram();
    double[][] rest = outsideSpan(gram, used);
    double[] gradient = metric.gradient(evaluation);
    double[] left = IntStream.range(0, rest.length).mapToDouble(j -> rest[j][j]).toArray();
    List<double[]> factor = new ArrayList<>();
    IntStream.Builder chosen = IntStream.builder();
    double[] gains = new double[rest.length];
    while (factor.size() < Math.min(most, rest.length)) {
      for (int j = 0, atom = used; j < gains.length; j++, atom++) {
        double excess = Vectors.rowNorm(gradient, atom, outputs) - lambda;
        gains[j] = excess > 0 && left[j] > NEW * gram[atom][atom] ? excess * excess / left[j] : 0;
      }
      int pivot = Vectors.argMax(gains);
      if (gains[pivot] == 0) {
        break;
      }
      // One step of Cholesky's factorisation.
      double[] column = rest[pivot].clone();
      for (double[] earlier : factor) {
        Vectors.add(-earlier[pivot], earlier, column);
      }
      double root = Math.sqrt(left[pivot]);
      double[] own = Vectors.row(gradient, used + pivot, outputs);
      for (int j = 0; j < column.length; j++) {
        column[j] /= root;
        left[j] -= column[j] * column[j];
        for (int c = 0; c < outputs; c++) {
          gradient[(used + j) * outputs + c] -= column[j] / root * own[c];
        }
      }
      factor.add(column);
      chosen.add(used + pivot);
    }
    return chosen.build().toArray();
  }

  /** Returns the Gram matrix of what the later atoms have outside the span of the first. */
  private static double[][] outsideSpan(double[][] gram, int first) {
    int later = gram.length - first;
    try (Arena arena = new Arena()) {
      Matrix products = arena.matrix(Precision.DOUBLE, later, first);
      Matrix rest = arena.matrix(Precision.DOUBLE, later, later);
      for (int j = 0; j < later; j++) {
        products.write(j, gram[first + j], 0);
        rest.write(j, gram[first + j], first);
      }
      if (first > 0 && later > 0) {
        Triangular.forward(AtomPruner.factor(gram, first, arena), products);
        Products.addSquare(-1, products, false, rest);
      }
      return Vectors.symmetric(rest.toArray());
    }
  }
}

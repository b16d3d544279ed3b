package representer.linalg;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Picks a linearly independent subset of points from their Gram matrix, and factors the subset's
 * own. Each round takes the points least explained so far; only the columns kept are ever formed.
 */
public final class PivotedCholesky {
  /** A point is dependent once this share of its squared norm is left. */
  private static final double TOLERANCE = 1e-12;

  /** A pivot is at least this share of the largest on offer, which bounds the growth of errors. */
  private static final double THRESHOLD = 0.01;

  private static final int ROUND = 256;

  /** A positive semi-definite matrix, made on demand. */
  @FunctionalInterface
  public interface Entries {
    void fill(int[] rows, int[] columns, Matrix into);
  }

  /**
   * The independent points and their factor.
   *
   * @param kept the chosen points, in the factor's order
   * @param leftOver the largest squared distance of any point from the span of those kept
   */
  public record Result(int[] kept, Matrix factor, double leftOver) {}

  private final Entries entries;
  private final double[] norms;
  private final Matrix factor;

  /** The point in each row of the factor; the first {@code rank} are settled. */
  private final int[] order;

  /** Each point's squared distance from the span so far. */
  private final double[] residuals;

  private int rank;

  private PivotedCholesky(Arena arena, Entries entries, double[] diagonal) {
    this.entries = entries;
    this.norms = diagonal;
    this.factor = arena.matrix(Precision.DOUBLE, diagonal.length, diagonal.length);
    this.order = IntStream.range(0, diagonal.length).toArray();
    this.residuals = diagonal.clone();
  }

  /** Runs until the points left are dependent, or until {@code stop} says so after a round. */
  public static Result of(Arena arena, Entries entries, double[] diagonal, BooleanSupplier stop) {
    PivotedCholesky state = new PivotedCholesky(arena, entries, diagonal);
    int[] candidates = state.candidates();
    while (candidates.length > 0 && (state.rank == 0 || !stop.getAsBoolean())) {
      state.round(candidates);
      candidates = state.candidates();
    }
    int rank = state.rank;
    double leftOver =
        Arrays.stream(state.order)
            .skip(rank)
            .mapToDouble(p -> state.residuals[p])
            .reduce(0, Math::max);
    return new Result(
        Arrays.copyOf(state.order, rank), state.factor.block(0, 0, rank, rank), leftOver);
  }

  private double share(int point, double residual) {
    return norms[point] > 0 ? residual / norms[point] : 0;
  }

  private int[] candidates() {
    return Arrays.stream(order, rank, order.length)
        .filter(point -> share(point, residuals[point]) > TOLERANCE)
        .boxed()
        .sorted(Comparator.comparingDouble(point -> -share(point, residuals[point])))
        .limit(ROUND)
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private void round(int[] candidates) {
    int count = candidates.length;
    moveToFront(candidates);
    double[] schur;
    try (Arena arena = new Arena()) {
      Matrix block = arena.matrix(Precision.DOUBLE, count, count);
      entries.fill(candidates, candidates, block);
      Matrix known = factor.block(rank, 0, count, rank);
      Products.multiplyInParallel(-1, known, known, true, 1, block);
      schur = block.toArray();
    }
    double[] small = new double[count * count];
    int[] picks = pivotWithin(candidates, schur, small);
    int taken = picks.length;
    int[] points = Arrays.stream(picks).map(pick -> candidates[pick]).toArray();
    moveToFront(points);
    Matrix corner = factor.block(rank, rank, taken, taken);
    for (int i = 0; i < taken; i++) {
      corner.write(i, small, picks[i] * count);
    }
    int rest = order.length - rank - taken;
    if (rest > 0 && taken > 0) {
      Matrix below = factor.block(rank + taken, rank, rest, taken);
      entries.fill(Arrays.copyOfRange(order, rank + taken, order.length), points, below);
      Products.multiplyInParallel(
          -1,
          factor.block(rank + taken, 0, rest, rank),
          factor.block(rank, 0, taken, rank),
          true,
          1,
          below);
      Triangular.forward(corner, below);
      double[] line = new double[taken];
      for (int i = 0; i < rest; i++) {
        below.read(i, line, 0);
        residuals[order[rank + taken + i]] -= Vectors.dot(line, line);
      }
    }
    rank += taken;
  }

  /** Greedy pivoting on the candidates' Schur complement; row i of {@code small} is i's factor. */
  private int[] pivotWithin(int[] candidates, double[] schur, double[] small) {
    int count = candidates.length;
    double least = Math.max(TOLERANCE, THRESHOLD * share(candidates[0], residuals[candidates[0]]));
    double[] left = new double[count];
    for (int i = 0; i < count; i++) {
      left[i] = schur[i * count + i];
      residuals[candidates[i]] = left[i];
    }
    int[] picks = new int[count];
    boolean[] picked = new boolean[count];
    for (int step = 0; step < count; step++) {
      int best = -1;
      double most = least;
      for (int i = 0; i < count; i++) {
        if (!picked[i] && share(candidates[i], left[i]) > most) {
          best = i;
          most = share(candidates[i], left[i]);
        }
      }
      if (best < 0) {
        return Arrays.copyOf(picks, step);
      }
      picks[step] = best;
      picked[best] = true;
      double pivot = Math.sqrt(left[best]);
      small[best * count + step] = pivot;
      for (int i = 0; i < count; i++) {
        if (!picked[i]) {
          double entry =
              (schur[i * count + best] - Vectors.dot(small, i * count, small, best * count, step))
                  / pivot;
          small[i * count + step] = entry;
          left[i] -= entry * entry;
        }
      }
    }
    return picks;
  }

  /** Brings the points, in order, to the first rows that are not settled. */
  private void moveToFront(int[] points) {
    Matrix known = factor.columnRange(0, rank);
    double[] lines = new double[2 * rank];
    for (int i = 0; i < points.length; i++) {
      int to = rank + i;
      int from = to;
      while (order[from] != points[i]) {
        from++;
      }
      order[from] = order[to];
      order[to] = points[i];
      known.read(to, lines, 0);
      known.read(from, lines, rank);
      known.write(to, lines, rank);
      known.write(from, lines, 0);
    }
  }
}

package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.rows.sample.Sample;

/**
 * The best ReLU atom in two dimensions. For any direction the score is convex in b between rows, so
 * the best line passes through a row. A line is turned half a circle about each row in turn. While
 * it meets no other row the score is |S'w| for a fixed matrix S, which is greatest at an end of the
 * arc or at S's leading singular vector. The other half circle differs by affine functions.
 */
final class PlaneSweep implements AtomOracle {
  /** A search takes the square of this many steps. */
  static final int MOST_POINTS = 1000;

  private static final int INDEX_BITS = 10;
  private static final double APART = 0.01;

  private final long[] keys;
  private final double[] x;

  /** For each point, the others in the order in which the line meets them. */
  private final short[][] orders;

  /** Takes a sample that holds every distinct point. */
  PlaneSweep(Sample sample) {
    keys = Arrays.stream(sample.keys()).distinct().toArray();
    x = sample.distinctX();
    orders = new short[keys.length][];
    Arrays.setAll(orders, this::order);
  }

  private short[] order(int pivot) {
    long[] packed =
        IntStream.range(0, keys.length)
            .filter(j -> x[2 * j] != x[2 * pivot] || x[2 * j + 1] != x[2 * pivot + 1])
            .mapToLong(
                j -> {
                  double dx = x[2 * j] - x[2 * pivot];
                  double dy = x[2 * j + 1] - x[2 * pivot + 1];
                  // This rises with the line's angle, from 0 to 2.
                  double turn = 1 - side(dx, dy) * dx / (Math.abs(dx) + Math.abs(dy));
                  return ((long) (turn * 0x1p51) << INDEX_BITS) | j;
                })
            .sorted()
            .toArray();
    short[] order = new short[packed.length];
    for (int i = 0; i < order.length; i++) {
      order[i] = (short) (packed[i] & ((1 << INDEX_BITS) - 1));
    }
    return order;
  }

  /** Returns the sign that turns a vector into the upper half plane. */
  private static double side(double dx, double dy) {
    return dy > 0 || (dy == 0 && dx > 0) ? 1 : -1;
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public SearchResult search(
      RowSet rowSet, AtomicMeasure measure, int wanted, long seed, SearchDepth depth) {
    double[] gradients = rowSet.rows().run(new Pooled(rowSet.tiled(), measure, keys))[0];
    List<Turn> turns =
        IntStream.range(0, keys.length)
            .mapToObj(i -> new Turn(i, gradients, measure.outputs()))
            .toList();
    turns.forEach(Turn::run);
    double[] squares = turns.stream().mapToDouble(turn -> turn.best).toArray();
    int[] ranking = AtomOracle.ranking(squares);
    List<double[]> ranked =
        Arrays.stream(ranking)
            .mapToObj(i -> rowSet.space().family().canonical(turns.get(i).position()))
            .toList();
    return new SearchResult(
        rowSet.space().varied(ranked, position -> position, wanted, APART),
        Math.sqrt(squares[ranking[0]]),
        /* starts= */ 0);
  }

  /** One line's half turn. Along (ex, ey), its normal is (-ey, ex). */
  private final class Turn {
    /** The greatest squared score so far. */
    double best;

    private final int pivot;
    private final double[] gradients;
    private final double[] sumX;
    private final double[] sumY;
    private double bestX = 1;
    private double bestY;

    Turn(int pivot, double[] gradients, int outputs) {
      this.pivot = pivot;
      this.gradients = gradients;
      sumX = new double[outputs];
      sumY = new double[outputs];
    }

    void run() {
      for (int j : orders[pivot]) {
        double dx = x[2 * j] - x[2 * pivot];
        double dy = x[2 * j + 1] - x[2 * pivot + 1];
        if (side(dx, dy) > 0) {
          add(j, dx, dy);
        }
      }
      double fromX = 1;
      double fromY = 0;
      for (int j : orders[pivot]) {
        double dx = x[2 * j] - x[2 * pivot];
        double dy = x[2 * j + 1] - x[2 * pivot + 1];
        double side = side(dx, dy);
        arc(fromX, fromY, side * dx, side * dy);
        fromX = side * dx;
        fromY = side * dy;
        add(j, -fromX, -fromY);
      }
      arc(fromX, fromY, -1, 0);
    }

    private void add(int point, double dx, double dy) {
      for (int c = 0; c < sumX.length; c++) {
        sumX[c] += gradients[point * sumX.length + c] * dx;
        sumY[c] += gradients[point * sumX.length + c] * dy;
      }
    }

    /** The squared score along a unit e is a ex^2 + 2 b ex ey + c ey^2. */
    private void arc(double fromX, double fromY, double toX, double toY) {
      double a = Vectors.dot(sumY, sumY);
      double c = Vectors.dot(sumX, sumX);
      if (a + c <= best) {
        return;
      }
      double b = -Vectors.dot(sumX, sumY);
      offer(
          (a * toX * toX + 2 * b * toX * toY + c * toY * toY) / (toX * toX + toY * toY), toX, toY);
      double top = (a + c) / 2 + Math.sqrt((a - c) * (a - c) / 4 + b * b);
      double ex = a > c ? top - c : b;
      double ey = a > c ? b : top - a;
      double side = side(ex, ey);
      if ((ex != 0 || ey != 0)
          && side * (fromX * ey - fromY * ex) > 0
          && side * (ex * toY - ey * toX) > 0) {
        offer(top, ex, ey);
      }
    }

    private void offer(double square, double ex, double ey) {
      if (square > best) {
        best = square;
        bestX = ex;
        bestY = ey;
      }
    }

    double[] position() {
      double length = Math.hypot(bestX, bestY);
      return Vectors.times(
          1 / length,
          new double[] {-bestY, bestX, bestY * x[2 * pivot] - bestX * x[2 * pivot + 1]});
    }
  }

  /** The gradients of each distinct point's rows, added up. */
  private record Pooled(TiledRisk tiled, AtomicMeasure measure, long[] keys) implements ArraySums {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      int outputs = measure.outputs();
      double[] gradients = new double[keys.length * outputs];
      RowGradients.forEach(
          tiled,
          measure,
          blocks,
          (tile, block) -> {
            for (int i = 0; i < tile.count; i++) {
              int point = Arrays.binarySearch(keys, block.keys()[tile.from + i]);
              for (int c = 0; c < outputs; c++) {
                gradients[point * outputs + c] += tile.gradients[c][i];
              }
            }
          });
      return new double[][] {gradients};
    }
  }
}

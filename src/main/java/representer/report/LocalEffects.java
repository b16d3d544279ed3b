package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.analysis.RawColumn;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;

/**
 * Apley and Zhu's accumulated local effects of one column. The step from one value to its neighbour
 * is the mean change in the prediction over the rows that lie there, so no row is moved far.
 * Effects are in the outputs, before a log link or a softmax, and average 0.
 */
record LocalEffects(View view, RawColumn column) {
  /** Gives the column's features for a point that is moved to a stop. */
  interface Move {
    double[] code(int point, int stop);
  }

  /**
   * Returns each stop's effects.
   *
   * @param places of each point among the ascending stops, or NaN
   */
  double[][] along(double[] stops, double[] places, Move move) {
    double[][] effects = new double[stops.length][view.outputs().count()];
    double[] shares = new double[stops.length];
    for (int k = 1; k < stops.length; k++) {
      int stop = k;
      int[] near =
          IntStream.range(0, places.length)
              .filter(i -> places[i] >= stops[stop - 1] && places[i] <= stops[stop])
              .toArray();
      effects[k] =
          Vectors.plus(
              effects[k - 1],
              1,
              step(
                  near.length > 0 ? near : nearest(places, stops[k - 1] / 2 + stops[k] / 2),
                  move,
                  k - 1,
                  k));
      for (int i : near) {
        double part = (places[i] - stops[k - 1]) / (stops[k] - stops[k - 1]);
        // A point on a stop lies in two intervals, and counts once.
        shares[k - 1] += part > 0 || k == 1 ? (1 - part) * view.weights()[i] : 0;
        shares[k] += part * view.weights()[i];
      }
    }
    return centred(effects, shares);
  }

  /** Returns the points that stand in for an interval which has none. */
  private static int[] nearest(double[] places, double middle) {
    double least =
        Arrays.stream(places)
            .filter(Double::isFinite)
            .map(at -> Math.abs(at - middle))
            .min()
            .orElse(0);
    return IntStream.range(0, places.length)
        .filter(i -> Math.abs(places[i] - middle) == least)
        .toArray();
  }

  /**
   * Returns each level's effects. Levels have no order, so each is reached from the one whose rows
   * are most like its own, along a minimum spanning tree of their mean points.
   */
  double[][] among(List<RawColumn.Level> levels) {
    int[][] members = levels.stream().map(level -> having(level.code())).toArray(int[][]::new);
    double[][] means = Arrays.stream(members).map(this::meanOfOthers).toArray(double[][]::new);
    double[][] effects = new double[levels.size()][view.outputs().count()];
    List<Integer> reached = new ArrayList<>(List.of(0));
    while (reached.size() < levels.size()) {
      int from = 0;
      int to = -1;
      double least = Double.POSITIVE_INFINITY;
      for (int a : reached) {
        for (int b = 0; b < levels.size(); b++) {
          double distance = Vectors.squaredDistance(means[a], 0, means[b], 0, view.width());
          if (!reached.contains(b) && (to < 0 || distance < least)) {
            from = a;
            to = b;
            least = distance;
          }
        }
      }
      int[] both =
          IntStream.concat(IntStream.of(members[from]), IntStream.of(members[to])).toArray();
      // The table may have neither level.
      int[] near = both.length > 0 ? both : IntStream.range(0, view.size()).toArray();
      effects[to] =
          Vectors.plus(
              effects[from], 1, step(near, (point, level) -> levels.get(level).code(), from, to));
      reached.add(to);
    }
    return centred(effects, levels.stream().mapToDouble(RawColumn.Level::share).toArray());
  }

  /** Returns the mean change in the outputs as these points go from one stop to another. */
  double[] step(int[] points, Move move, int from, int to) {
    int outputs = view.outputs().count();
    double[] mean = new double[outputs];
    if (points.length > 0) {
      double[] change = Vectors.plus(at(points, move, to), -1, at(points, move, from));
      double[] weights = Vectors.rows(view.weights(), points, 1);
      double total = Arrays.stream(weights).sum();
      for (int i = 0; i < points.length; i++) {
        Vectors.add(weights[i] / total, Vectors.row(change, i, outputs), mean);
      }
    }
    return mean;
  }

  private double[] at(int[] points, Move move, int stop) {
    double[] x = Vectors.rows(view.points(), points, view.width());
    for (int i = 0; i < points.length; i++) {
      column.set(move.code(points[i], stop), x, i * view.width());
    }
    Outputs outputs = view.outputs();
    double[] f = view.fitted().function().atAll(x, points.length);
    if (!outputs.areClasses() || outputs.count() == 1) {
      return outputs.multiply() ? f : outputs.predictions(f);
    }
    // A shift that all classes' scores share moves no probability.
    double[] sums = RowMajor.rowSums(f, outputs.count());
    Arrays.setAll(f, at -> f[at] - sums[at / outputs.count()] / outputs.count());
    return f;
  }

  private int[] having(double[] code) {
    return IntStream.range(0, view.size())
        .filter(i -> Arrays.equals(column.get(view.points(), i * view.width()), code))
        .toArray();
  }

  private double[] meanOfOthers(int[] points) {
    double[] mean = new double[view.width()];
    for (int i : points) {
      Vectors.add(1.0 / points.length, Vectors.row(view.points(), i, mean.length), mean);
    }
    column.set(new double[column.features().length], mean, 0);
    return mean;
  }

  private static double[][] centred(double[][] effects, double[] shares) {
    double total = Arrays.stream(shares).sum();
    double[] mean = new double[effects[0].length];
    for (int k = 0; total > 0 && k < effects.length; k++) {
      Vectors.add(shares[k] / total, effects[k], mean);
    }
    return Arrays.stream(effects).map(one -> Vectors.plus(one, -1, mean)).toArray(double[][]::new);
  }
}

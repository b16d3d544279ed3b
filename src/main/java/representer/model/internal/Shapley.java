package representer.model.internal;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import representer.linalg.Vectors;

/**
 * The Shapley values of the game in which a coalition of columns takes a row's values, and the
 * others a reference row's. A column's value is what it adds as it joins, averaged over the orders
 * in which all may join. In any one order, those add up to the whole difference.
 */
final class Shapley {
  /** Up to this many columns, every coalition is scored. */
  private static final int MOST_ENUMERATED = 8;

  /** About how many coalitions are scored for sampled orders. */
  private static final int COALITIONS = 512;

  private static final int FEWEST_PAIRS = 4;
  private static final int MOST_PAIRS = 16;

  private final BiFunction<double[], Integer, double[]> function;
  private final List<int[]> columns;
  private final double[] reference;
  private final double[] row;

  /** The columns in which the two rows differ. */
  private final int[] players;

  /**
   * @param function gives the outputs of a number of row-major points
   * @param columns the places of each one's features
   */
  Shapley(
      BiFunction<double[], Integer, double[]> function,
      List<int[]> columns,
      double[] reference,
      double[] row) {
    this.function = function;
    this.columns = columns;
    this.reference = reference;
    this.row = row;
    players =
        IntStream.range(0, columns.size())
            .filter(c -> Arrays.stream(columns.get(c)).anyMatch(j -> row[j] != reference[j]))
            .toArray();
  }

  /** An order and its reverse put each of two columns first once, which is all that pairs need. */
  static boolean isExact(int columns, int interactionOrder) {
    return columns <= MOST_ENUMERATED || interactionOrder <= 2;
  }

  /** Returns each column's value in each output, given the outputs at the two rows. */
  double[][] values(double[] atReference, double[] atRow, int interactionOrder) {
    double[][] values = new double[columns.size()][atRow.length];
    if (players.length == 0) {
      return values;
    }
    if (interactionOrder <= 2) {
      addOrders(1, atReference, atRow, values);
    } else if (players.length <= MOST_ENUMERATED) {
      addCoalitions(atReference, atRow, values);
    } else {
      int pairs = Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, COALITIONS / 2 / players.length));
      addOrders(pairs, atReference, atRow, values);
    }
    return values;
  }

  private void addCoalitions(double[] atReference, double[] atRow, double[][] values) {
    int count = players.length;
    double[][] worth = score(1 << count, set -> player -> (set >> player & 1) == 1, atRow.length);
    worth[0] = atReference;
    worth[worth.length - 1] = atRow;
    // The share of orders in which a given set of this size comes just before a column.
    double[] shares = new double[count];
    Arrays.setAll(
        shares, size -> size == 0 ? 1.0 / count : shares[size - 1] * size / (count - size));
    for (int set = 0; set < worth.length; set++) {
      for (int player = 0; player < count; player++) {
        if ((set >> player & 1) == 0) {
          Vectors.add(
              shares[Integer.bitCount(set)],
              Vectors.plus(worth[set | 1 << player], -1, worth[set]),
              values[players[player]]);
        }
      }
    }
  }

  /** The orders are the same for every row, so a row's values do not depend on its place. */
  private void addOrders(int pairs, double[] atReference, double[] atRow, double[][] values) {
    int count = players.length;
    int[][] turns = new int[2 * pairs][];
    List<Integer> order = IntStream.range(0, count).boxed().collect(Collectors.toList());
    Random random = new Random(0);
    for (int pair = 0; pair < pairs; pair++) {
      Collections.shuffle(order, random);
      turns[2 * pair] = order.stream().mapToInt(turn -> turn).toArray();
      turns[2 * pair + 1] = order.stream().mapToInt(turn -> count - 1 - turn).toArray();
    }
    // Point k has the columns whose turns in order k / count are before k % count.
    double[][] worth =
        score(
            turns.length * count,
            k -> player -> turns[k / count][player] < k % count,
            atRow.length);
    for (int o = 0; o < turns.length; o++) {
      for (int player = 0; player < count; player++) {
        int turn = turns[o][player];
        double[] before = turn == 0 ? atReference : worth[o * count + turn];
        double[] after = turn + 1 == count ? atRow : worth[o * count + turn + 1];
        Vectors.add(1.0 / turns.length, Vectors.plus(after, -1, before), values[players[player]]);
      }
    }
  }

  /** Returns the outputs of each of some coalitions, which say whether they have a player. */
  private double[][] score(int count, IntFunction<IntPredicate> coalitions, int outputs) {
    double[][] worth = new double[count][];
    int width = row.length;
    int batch = Fitted.batchRows(width + outputs);
    for (int from = 0; from < count; from += batch) {
      int size = Math.min(batch, count - from);
      double[] points = new double[size * width];
      for (int p = 0; p < size; p++) {
        System.arraycopy(reference, 0, points, p * width, width);
        IntPredicate has = coalitions.apply(from + p);
        for (int player = 0; player < players.length; player++) {
          if (has.test(player)) {
            for (int j : columns.get(players[player])) {
              points[p * width + j] = row[j];
            }
          }
        }
      }
      double[] all = function.apply(points, size);
      for (int p = 0; p < size; p++) {
        worth[from + p] = Vectors.row(all, p, outputs);
      }
    }
    return worth;
  }
}

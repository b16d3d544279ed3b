package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import representer.Message;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.rows.Resources;
import representer.rows.Rows;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;

/**
 * Ranks every pair of variables by a score test: how much a Newton step on its two-way table of
 * bins would gain beyond the table's margins, less what noise would. The pass sums each cell's
 * gradient and curvature, and last those of all rows with the gradient squared.
 *
 * @param values of the fit so far, on its grid
 */
record PairScreen(EmpiricalRisk risk, Grid grid, double[][] values, List<Axis> axes)
    implements ArraySums {
  private static final int BACKFITS = 10;

  /** A gain must pass that of noise by this many of its deviations. */
  private static final double DEVIATIONS = 2;

  /** Returns the best pairs that the fit lacks, the strongest first. */
  List<Effect> best(Rows rows, int count, double observations) {
    rows.resources()
        .require(
            new Resources.Need(4 * bytes(), bytes()),
            "ranking every pair",
            Message.of("use fewer features, or leave out --pairs"));
    double[][] sums = rows.run(this);
    List<Effect> pairs = pairs();
    double[] totals = sums[pairs.size()];
    double noise = totals[0] / totals[1] / observations;
    double[] gains = new double[pairs.size()];
    Arrays.setAll(gains, p -> gain(sums[p], bins(pairs.get(p).second()), noise));
    return IntStream.range(0, pairs.size())
        .filter(p -> !grid.all().contains(pairs.get(p)))
        .boxed()
        .sorted(Comparator.comparingDouble(p -> -gains[p]))
        .limit(count)
        .map(pairs::get)
        .toList();
  }

  private List<Effect> pairs() {
    List<Effect> pairs = new ArrayList<>();
    for (int a = 0; a < axes.size(); a++) {
      for (int b = a + 1; b < axes.size(); b++) {
        pairs.add(new Effect(axes.get(a), axes.get(b)));
      }
    }
    return pairs;
  }

  /** A bin for each knot, and one for any other level. */
  private static int bins(Axis axis) {
    return axis.size() + (axis.hasLevels() ? 1 : 0);
  }

  private static int bin(Axis axis, double value) {
    int at = axis.locate(value);
    return at < 0 ? axis.size() : at + (axis.fraction(at, value) > 0.5001 ? 1 : 0);
  }

  private double gain(double[] table, int columns, double noise) {
    int outputs = values.length;
    int rows = table.length / (2 * outputs * columns);
    double gain = 0;
    double freedom = 0;
    for (int at = 0; at < 2 * outputs; at += 2) {
      int lines = 0;
      for (int sweep = 0; sweep < BACKFITS; sweep++) {
        lines =
            centre(table, at, rows, 2 * outputs * columns, columns, 2 * outputs)
                + centre(table, at, columns, 2 * outputs, rows, 2 * outputs * columns);
      }
      int cells = 0;
      for (int cell = at; cell < table.length; cell += 2 * outputs) {
        gain += table[cell + 1] > 0 ? table[cell] * table[cell] / table[cell + 1] : 0;
        cells += table[cell + 1] > 0 ? 1 : 0;
      }
      freedom += Math.max(0, cells - lines + 1);
    }
    return gain - noise * (freedom + DEVIATIONS * Math.sqrt(2 * freedom));
  }

  /** Takes a Newton step for each line of a table, and counts those that have rows. */
  private static int centre(double[] table, int first, int lines, int apart, int cells, int step) {
    int filled = 0;
    for (int start = first; start < first + lines * apart; start += apart) {
      double gradient = 0;
      double curvature = 0;
      for (int cell = start; cell < start + cells * step; cell += step) {
        gradient += table[cell];
        curvature += table[cell + 1];
      }
      for (int cell = start; cell < start + cells * step && curvature > 0; cell += step) {
        table[cell] -= table[cell + 1] * gradient / curvature;
      }
      filled += curvature > 0 ? 1 : 0;
    }
    return filled;
  }

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    List<Effect> pairs = pairs();
    double[][] sums = new double[pairs.size() + 1][2];
    for (int p = 0; p < pairs.size(); p++) {
      sums[p] =
          new double[2 * values.length * bins(pairs.get(p).first()) * bins(pairs.get(p).second())];
    }
    while (blocks.hasNext()) {
      add(blocks.next(), sums);
    }
    return sums;
  }

  private void add(Block block, double[][] sums) {
    double[] f = new double[values.length];
    double[] gradient = new double[f.length];
    double[] h = new double[f.length];
    double[] cell = new double[2 * f.length];
    int[] widths = axes.stream().mapToInt(PairScreen::bins).toArray();
    int[] bins = new int[widths.length];
    for (int i = 0; i < block.rows(); i++) {
      double share = risk.share(block, i);
      if (share == 0) {
        continue;
      }
      int at = i * block.width();
      Arrays.setAll(f, c -> grid.at(block.x(), at, values[c]));
      Arrays.setAll(bins, a -> bin(axes.get(a), axes.get(a).read(block.x(), at)));
      risk.loss().evaluate(f, block.y(), i * block.labels(), gradient);
      risk.loss().hessian(f, block.y(), i * block.labels(), gradient, 1, h);
      for (int c = 0; c < f.length; c++) {
        cell[2 * c] = share * gradient[c];
        cell[2 * c + 1] = share * h[c];
        sums[sums.length - 1][0] += share * gradient[c] * gradient[c];
        sums[sums.length - 1][1] += share * h[c];
      }
      for (int a = 0, p = 0; a < bins.length; a++) {
        for (int b = a + 1; b < bins.length; b++, p++) {
          for (int k = 0, to = (bins[a] * widths[b] + bins[b]) * cell.length;
              k < cell.length;
              k++) {
            sums[p][to + k] += cell[k];
          }
        }
      }
    }
  }

  @Override
  public long bytes() {
    long all = axes.stream().mapToLong(PairScreen::bins).sum();
    return Double.BYTES * (values.length * all * all + 4L * axes.size() * axes.size());
  }
}

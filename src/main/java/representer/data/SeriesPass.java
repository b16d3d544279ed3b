package representer.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Sorts rows a batch at a time, and merges the batches into a series of bounded size. */
record SeriesPass(Targets targets, int most) implements Pass<Series> {
  private static final int LEAST_BATCH = 1 << 16;

  /** Bins are at least 2^-900 of the largest value wide, so that x / width stays finite. */
  private static final int FINEST = 900;

  @Override
  public Series sum(Iterator<Block> blocks) {
    Series series = blank(0, 0);
    while (blocks.hasNext()) {
      // A batch as long as the series pays for the merge.
      List<Block> batch = new ArrayList<>();
      int rows = 0;
      while (blocks.hasNext() && rows < Math.max(LEAST_BATCH, series.size())) {
        Block block = blocks.next();
        batch.add(block);
        rows += block.rows();
      }
      series = merge(series, sorted(batch, rows));
    }
    return series;
  }

  @Override
  public Series merge(Series left, Series right) {
    Series merged = union(left, right, Math.max(left.binWidth(), right.binWidth()));
    return merged.size() <= most ? merged : union(merged, blank(0, 0), widthFor(merged.x()));
  }

  @Override
  public long bytes() {
    return 1024 + (long) Double.BYTES * most * (targets.outputs() + 3);
  }

  private Series sorted(List<Block> batch, int rows) {
    double[] values = new double[rows];
    int at = 0;
    for (Block block : batch) {
      for (int i = 0; i < block.rows(); i++) {
        values[at++] = first(block, i);
      }
    }
    Arrays.sort(values);
    int count = 0;
    for (double value : values) {
      if (count == 0 || value != values[count - 1]) {
        values[count++] = value;
      }
    }
    Series series = blank(count, 0);
    double[] target = new double[targets.outputs()];
    for (Block block : batch) {
      for (int i = 0; i < block.rows(); i++) {
        double x = first(block, i);
        targets.target(block.y(), i * block.labels(), target);
        pool(series, Arrays.binarySearch(values, 0, count, x), x, target, 0, 0, block.weights()[i]);
      }
    }
    return series;
  }

  /** Adding 0 turns -0 into 0, which a sort would keep apart. */
  private static double first(Block block, int row) {
    return block.x()[row * block.width()] + 0.0;
  }

  private Series union(Series left, Series right, double width) {
    int outputs = targets.outputs();
    Series all = blank(left.size() + right.size(), width);
    int count = 0;
    for (int i = 0, j = 0; i < left.size() || j < right.size(); ) {
      boolean fromLeft = j == right.size() || (i < left.size() && left.x()[i] <= right.x()[j]);
      Series from = fromLeft ? left : right;
      int at = fromLeft ? i++ : j++;
      double x = from.x()[at];
      if (count == 0 || bin(x, width) != bin(all.x()[count - 1], width)) {
        count++;
      }
      pool(all, count - 1, x, from.targets(), at * outputs, from.scatter()[at], from.weights()[at]);
    }
    return new Series(
        Arrays.copyOf(all.x(), count),
        Arrays.copyOf(all.targets(), count * outputs),
        Arrays.copyOf(all.scatter(), count),
        Arrays.copyOf(all.weights(), count),
        width);
  }

  /** Welford's update. The mean of x is kept from passing x, so it never leaves its bin. */
  private void pool(
      Series into, int point, double x, double[] target, int at, double scatter, double weight) {
    int outputs = targets.outputs();
    double before = into.weights()[point];
    double share = weight / (before + weight);
    into.weights()[point] += weight;
    into.x()[point] =
        before == 0 ? x : Math.min(x, into.x()[point] + share * (x - into.x()[point]));
    into.scatter()[point] += scatter;
    for (int c = 0; c < outputs; c++) {
      double step = target[at + c] - into.targets()[point * outputs + c];
      into.targets()[point * outputs + c] += share * step;
      into.scatter()[point] += before * share * step * step;
    }
  }

  /** Bisects for the least power of two that leaves few enough bins. */
  private double widthFor(double[] x) {
    int high = Math.getExponent(Math.max(Math.abs(x[0]), Math.abs(x[x.length - 1]))) + 1;
    int low = Math.max(Double.MIN_EXPONENT, high - FINEST);
    while (high - low > 1) {
      int middle = (low + high) >> 1;
      double width = Math.scalb(1.0, middle);
      int bins = 1;
      for (int i = 1; i < x.length && bins <= most; i++) {
        bins += bin(x[i], width) == bin(x[i - 1], width) ? 0 : 1;
      }
      if (bins <= most) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return Math.scalb(1.0, high);
  }

  private static double bin(double x, double width) {
    return width == 0 ? x : Math.floor(x / width);
  }

  private Series blank(int size, double width) {
    return new Series(
        new double[size],
        new double[size * targets.outputs()],
        new double[size],
        new double[size],
        width);
  }
}

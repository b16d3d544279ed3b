package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.loss.SquaredLoss;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.RowKeys;
import representer.rows.sample.Sample;
import representer.rows.sample.Sampler;
import representer.rows.stats.Moments;

/** Brings rows to the driver, as blocks in an order that does not depend on the layout. */
final class Samples {
  /** Up to this many rows are one block, which one thread works on. */
  private static final int ONE_BLOCK = 2048;

  private Samples() {}

  private record Row(Block block, int index) {
    long key() {
      return block.keys()[index];
    }

    double[] labels() {
      return Vectors.row(block.y(), index, block.labels());
    }
  }

  /** Returns all the rows, which must be few. */
  static List<Block> gather(Rows rows) {
    List<Row> all = new ArrayList<>();
    for (Block block : LocalRows.gather(rows).blocks()) {
      IntStream.range(0, block.rows()).forEach(i -> all.add(new Row(block, i)));
    }
    all.sort(Comparator.comparingLong(Row::key).thenComparing(Row::labels, Arrays::compare));
    return pack(all);
  }

  /** Returns the rows that train when a fold is held out. */
  static List<Block> without(List<Block> blocks, int heldOut) {
    return blocks.stream()
        .map(
            block ->
                block.select(
                    IntStream.range(0, block.rows())
                        .filter(i -> Folds.trains(block.folds()[i], heldOut))
                        .toArray()))
        .filter(block -> block.rows() > 0)
        .toList();
  }

  /**
   * Draws samples of ascending sizes. Without classes, each is the start of the largest.
   *
   * @param sizes gives those, from the number of distinct points
   */
  static List<List<Block>> draw(Problem problem, Rows rows, LongFunction<int[]> sizes) {
    Sampler sampler = problem.sampler();
    int classes = problem.table().columns().classes().size();
    if (classes > 0) {
      return Arrays.stream(sizes.apply(sampler.distinctPoints()))
          .mapToObj(size -> of(sampler.draw(rows, size, problem.loss()), classes))
          .toList();
    }
    if (!problem.loss().family().isRobust()) {
      return nested(problem, sampler, rows, sizes);
    }
    // A point's mean label says nothing of its quantiles, so only rows of one label are pooled.
    Rows byLabel = rows.map(Samples::mixLabelsIntoKeys);
    return nested(problem, Sampler.of(byLabel, problem.statistics().rows(), 0), byLabel, sizes)
        .stream()
        .map(blocks -> blocks.stream().map(Samples::mixLabelsIntoKeys).toList())
        .toList();
  }

  private static List<List<Block>> nested(
      Problem problem, Sampler sampler, Rows rows, LongFunction<int[]> sizesFor) {
    int[] sizes = sizesFor.apply(sampler.distinctPoints());
    if (sizes.length == 0) {
      return List.of();
    }
    int most = sizes[sizes.length - 1];
    Sample largest =
        sampler.draw(rows, most, SquaredLoss.of(problem.statistics().labels().width()));
    return Arrays.stream(sizes)
        .mapToObj(size -> of(size == most ? largest : largest.first(size), 0))
        .toList();
  }

  /** Doing this twice restores the keys. */
  private static Block mixLabelsIntoKeys(Block block) {
    long[] keys = block.keys().clone();
    Arrays.setAll(keys, i -> keys[i] ^ (RowKeys.combine(0, block.y(), i, block.labels()) >>> 1));
    return block.withKeys(keys);
  }

  /** Returns each feature's variance on all rows if a sample shows little of it, and else 0. */
  static double[] missingVariance(Problem problem, List<Block> sample) {
    Moments seen = new Moments(problem.width());
    for (Block block : sample) {
      for (int i = 0; i < block.rows(); i++) {
        seen.add(block.x(), i * block.width(), block.weights()[i]);
      }
    }

    double[] missingVariance = new double[problem.width()];
    for (int k = 0; k < missingVariance.length; k++) {
      double deviation = problem.deviation(k);
      missingVariance[k] = seen.deviation(k) < deviation / 2 ? deviation * deviation : 0;
    }
    return missingVariance;
  }

  /** Returns a sample's points as rows. A point with several classes gives a row for each. */
  private static List<Block> of(Sample sample, int classes) {
    Block points =
        new Block(sample.x(), sample.targets(), sample.weights(), sample.folds())
            .withKeys(sample.keys());
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < sample.size() && classes == 0; i++) {
      rows.add(new Row(points, i));
    }
    for (int i = 0; i < sample.size() && classes > 0; i++) {
      double[] target = Vectors.row(sample.targets(), i, sample.outputs());
      double[] shares = classes == 2 ? new double[] {1 - target[0], target[0]} : target;
      for (int c = 0; c < classes; c++) {
        if (shares[c] > 0) {
          Block row =
              new Block(
                  Vectors.row(sample.x(), i, sample.width()),
                  new double[] {c},
                  new double[] {shares[c] * sample.weights()[i]},
                  new int[] {sample.folds()[i]});
          rows.add(new Row(row.withKeys(new long[] {sample.keys()[i]}), 0));
        }
      }
    }
    return pack(rows);
  }

  /** Cuts rows into blocks of near-equal length, in a number that suits four threads. */
  private static List<Block> pack(List<Row> rows) {
    int count =
        rows.size() <= ONE_BLOCK ? 1 : (rows.size() + 4 * ONE_BLOCK - 1) / (4 * ONE_BLOCK) * 4;
    return IntStream.range(0, count)
        .mapToObj(
            b ->
                rows.subList(
                    (int) ((long) rows.size() * b / count), (int) (rows.size() * (b + 1L) / count)))
        .map(Samples::block)
        .toList();
  }

  private static Block block(List<Row> rows) {
    int width = rows.get(0).block().width();
    double[] x = new double[rows.size() * width];
    for (int i = 0; i < rows.size(); i++) {
      System.arraycopy(rows.get(i).block().x(), rows.get(i).index() * width, x, i * width, width);
    }
    return new Block(
            x,
            rows.stream().flatMapToDouble(row -> Arrays.stream(row.labels())).toArray(),
            rows.stream().mapToDouble(row -> row.block().weights()[row.index()]).toArray(),
            rows.stream().mapToInt(row -> row.block().folds()[row.index()]).toArray())
        .withKeys(rows.stream().mapToLong(Row::key).toArray());
  }
}

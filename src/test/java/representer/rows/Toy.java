package representer.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import representer.rows.sample.Folds;
import representer.table.Columns;
import representer.table.Table;

/** A small table for tests. With classes, the only label is a class's index. */
public record Toy(double[][] x, double[][] y, double[] weights, int[] folds, int classes) {
  public static Toy of(double[][] x, double[][] y, int classes) {
    int[] folds = new int[x.length];
    double[] weights = new double[x.length];
    Arrays.fill(folds, Folds.NONE);
    Arrays.fill(weights, 1);
    return new Toy(x, y, weights, folds, classes);
  }

  public static double[][] points(int rows, int width, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, rows)
        .mapToObj(i -> random.doubles(width, -2, 2).toArray())
        .toArray(double[][]::new);
  }

  public static double truth(double[] x) {
    return Math.sin(2 * x[0]) + x[0] * x[x.length > 1 ? 1 : 0] / 2;
  }

  /** {@link #truth} with noise of deviation 0.1. */
  public static Toy regression(int rows, int width, long seed) {
    double[][] x = points(rows, width, seed);
    SplittableRandom noise = new SplittableRandom(~seed);
    return of(
        x,
        Arrays.stream(x)
            .map(row -> new double[] {truth(row) + 0.1 * noise.nextGaussian()})
            .toArray(double[][]::new),
        0);
  }

  /** The regression label cut into bands. */
  public static Toy classification(int rows, int width, int classes, long seed) {
    Toy numbers = regression(rows, width, seed);
    double[][] bands =
        Arrays.stream(numbers.y)
            .map(
                label ->
                    new double[] {
                      Math.max(0, Math.min(classes - 1, Math.floor(1.5 * label[0] + classes / 2.0)))
                    })
            .toArray(double[][]::new);
    return of(numbers.x, bands, classes);
  }

  /** Returns counts, from 0 to some tens, whose log is about the label. */
  public Toy asCounts() {
    return withY(i -> new double[] {Math.floor(3 * Math.exp(y[i][0]))});
  }

  public int rows() {
    return x.length;
  }

  public Toy mapX(UnaryOperator<double[]> change) {
    return new Toy(
        Arrays.stream(x).map(change).toArray(double[][]::new), y, weights, folds, classes);
  }

  public Toy withY(IntFunction<double[]> label) {
    return new Toy(
        x,
        IntStream.range(0, rows()).mapToObj(label).toArray(double[][]::new),
        weights,
        folds,
        classes);
  }

  public Toy withWeights(IntToDoubleFunction weight) {
    return new Toy(x, y, IntStream.range(0, rows()).mapToDouble(weight).toArray(), folds, classes);
  }

  public Toy withFolds(IntUnaryOperator fold) {
    return new Toy(x, y, weights, IntStream.range(0, rows()).map(fold).toArray(), classes);
  }

  /** Returns the given rows, in that order; a row may be repeated. */
  public Toy pick(IntStream chosen) {
    int[] rows = chosen.toArray();
    return new Toy(
        Arrays.stream(rows).mapToObj(i -> x[i]).toArray(double[][]::new),
        Arrays.stream(rows).mapToObj(i -> y[i]).toArray(double[][]::new),
        Arrays.stream(rows).mapToDouble(i -> weights[i]).toArray(),
        Arrays.stream(rows).map(i -> folds[i]).toArray(),
        classes);
  }

  public List<Block> blocks(int blockRows) {
    List<Block> blocks = new ArrayList<>();
    BlockBuilder builder = new BlockBuilder(x[0].length, y[0].length);
    for (int i = 0; i < rows(); i++) {
      builder.add(x[i], y[i], weights[i], folds[i]);
      if (!builder.isEmpty() && (builder.isFull() || (i + 1) % blockRows == 0 || i + 1 == rows())) {
        blocks.add(builder.take());
      }
    }
    return blocks;
  }

  public Table table() {
    return table(Math.max(64, rows() / 8), LocalRows::new);
  }

  public Table table(int blockRows, Function<List<Block>, Rows> layout) {
    Columns columns =
        new Columns(
            names("x", x[0].length), names("y", y[0].length), names("class", classes), false);
    return new Table(
        layout.apply(blocks(blockRows)), columns, Arrays.stream(folds).max().orElseThrow() + 1, 0);
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}

package representer.spark.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import representer.rows.Block;
import representer.rows.HashShuffle;
import representer.rows.LocalRows;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.Toy;
import representer.rows.Workers;
import representer.rows.sample.RowKeys;
import representer.spark.TestSpark;

class HashShuffleTest {
  private static final Toy TOY = Toy.regression(4000, 2, 1);

  /** Lists each worker's labels, times their weights, in order. */
  private record Shares() implements Pass<double[][]> {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      Stream.Builder<Double> labels = Stream.builder();
      blocks.forEachRemaining(
          block ->
              IntStream.range(0, block.rows())
                  .forEach(i -> labels.add(block.weights()[i] * block.y()[i])));
      return new double[][] {labels.build().mapToDouble(label -> label).toArray()};
    }

    @Override
    public double[][] merge(double[][] left, double[][] right) {
      return Stream.concat(Arrays.stream(left), Arrays.stream(right)).toArray(double[][]::new);
    }
  }

  private static Workers deal(Rows rows, int buckets) {
    return rows.map(RowKeys.exact(0, new int[] {0, 1}))
        .deal(new HashShuffle(4, buckets, block -> block));
  }

  private static double[][] shares(Rows rows, int buckets) {
    try (Workers workers = deal(rows, buckets)) {
      return workers.run(new Shares());
    }
  }

  private static List<Block> sortedByLabel() {
    return TOY.pick(
            IntStream.range(0, TOY.rows())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> TOY.y()[i][0]))
                .mapToInt(i -> i))
        .blocks(300);
  }

  @Test
  void sortedRowsAreSpreadEvenlyAndNoneIsLost() {
    double[][] shares = shares(new LocalRows(sortedByLabel()), 1);

    assertThat(Arrays.stream(shares).flatMapToDouble(Arrays::stream).sorted().toArray())
        .isEqualTo(Arrays.stream(TOY.y()).mapToDouble(y -> y[0]).sorted().toArray());
    for (double[] share : shares) {
      assertThat(share).hasSizeBetween(900, 1100);
      assertThat(Arrays.stream(share, 0, 400).average().orElseThrow()).isCloseTo(0, within(0.2));
    }
  }

  @Test
  void sparkDealsAnyLayoutAsOneProcessDoes() {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());

    assertThat(shares(new RddRows(spark.parallelize(sortedByLabel(), 20)), 3))
        .isDeepEqualTo(shares(new LocalRows(TOY.blocks(1000)), 1));
  }

  @Test
  void aPassOverSomeWorkersReadsTheirSharesAlone() {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());
    Rows local = new LocalRows(TOY.blocks(1000));
    double[][] all = shares(local, 1);

    for (Rows rows : List.of(local, new RddRows(spark.parallelize(TOY.blocks(1000), 2)))) {
      try (Workers workers = deal(rows, 1)) {
        assertThat(workers.only(worker -> worker % 2 == 1).run(new Shares()))
            .isDeepEqualTo(new double[][] {all[1], all[3]});
      }
    }
  }

  @Test
  void copiesOfARowBecomeItsWeight() {
    Toy twice = TOY.pick(IntStream.range(0, 2 * TOY.rows()).map(i -> i % TOY.rows()));

    assertThat(shares(new LocalRows(twice.blocks(500)), 2))
        .isDeepEqualTo(shares(new LocalRows(TOY.withWeights(i -> 2).blocks(500)), 1));
  }
}

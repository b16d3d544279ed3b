package representer.spark.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.BroadcastBlockId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.BadInputException;
import representer.linalg.Parallel;
import representer.rows.Block;
import representer.rows.Failures;
import representer.rows.LocalRows;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.spark.TestSpark;

class RddRowsTest {
  private static final JavaSparkContext SPARK =
      JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());

  /** Enough that a pass is broadcast. */
  private static final byte[] HEAVY = new byte[1 << 20];

  /** Every third partition holds one row with its own number, and the others are empty. */
  private static Rows numbered(int partitions) {
    return new RddRows(
        SPARK
            .parallelize(
                new ArrayList<>(IntStream.range(0, partitions).boxed().toList()), partitions)
            .filter(p -> p % 3 == 0)
            .map(p -> new Block(new double[] {p}, new double[1], new double[] {1}, new int[1])));
  }

  /** Merging is not commutative, so any change of order shows. */
  private record Spell(long bytes, byte[] load) implements Pass<String> {
    Spell(long bytes) {
      this(bytes, new byte[0]);
    }

    @Override
    public String sum(Iterator<Block> blocks) {
      return blocks.hasNext() ? (int) blocks.next().x()[0] + " " : "";
    }

    @Override
    public String merge(String left, String right) {
      return left + right;
    }
  }

  private record Refuse(byte[] load) implements Pass<String> {
    @Override
    public String sum(Iterator<Block> blocks) {
      throw new BadInputException("refused");
    }

    @Override
    public String merge(String left, String right) {
      return left;
    }
  }

  @ParameterizedTest
  @CsvSource({"7, 1", "40, 100000000", "600, 1", "300, 10000000"})
  void mergesInPartitionOrderOnTheDriverOrOnExecutors(int partitions, long bytes) {
    assertThat(numbered(partitions).run(new Spell(bytes)))
        .isEqualTo(
            IntStream.range(0, partitions)
                .filter(p -> p % 3 == 0)
                .mapToObj(p -> p + " ")
                .collect(Collectors.joining()));
  }

  @Test
  void borrowsFewRowsInOrderUnlessTheirJobsMayBeCancelled() {
    Rows rows = numbered(8);
    assertThat(rows.borrowed(100) instanceof LocalRows)
        .isEqualTo(Parallel.cores() == SPARK.defaultParallelism());
    assertThat(rows.borrowed(100).run(new Spell(1))).isEqualTo("0 3 6 ");
    assertThat(rows.borrowed(5)).isSameAs(rows);
    try (TimedJobs jobs = new TimedJobs(SPARK.sc(), Double.POSITIVE_INFINITY)) {
      assertThat(jobs.run("timed", () -> rows.borrowed(100))).isSameAs(rows);
    }
  }

  @Test
  void leavesNothingCachedOrBroadcastEvenAfterAFailure() throws InterruptedException {
    Set<Integer> cached = Set.copyOf(SPARK.getPersistentRDDs().keySet());
    long before = SPARK.broadcast(0).id();
    assertThat(numbered(2).run(new Spell(1, HEAVY))).isEqualTo("0 ");
    long between = SPARK.broadcast(0).id();
    assertThatThrownBy(() -> Failures.unwrapping(() -> numbered(2).run(new Refuse(HEAVY))))
        .isInstanceOf(BadInputException.class)
        .hasMessage("refused");

    // A large pass is the first thing that its run broadcasts, and Spark removes it in the
    // background.
    for (int tries = 0; tries < 600 && (isHeld(before + 1) || isHeld(between + 1)); tries++) {
      Thread.sleep(50);
    }
    assertThat(isHeld(before + 1)).isFalse();
    assertThat(isHeld(between + 1)).isFalse();
    assertThat(SPARK.getPersistentRDDs().keySet()).isSubsetOf(cached);
  }

  private static boolean isHeld(long broadcast) {
    return SparkEnv.get()
        .blockManager()
        .getStatus(new BroadcastBlockId(broadcast, "piece0"))
        .isDefined();
  }

  @Test
  void findsARefusalOfWhichOnlyTheTextArrived() {
    Exception wrapped =
        new SparkException(
            "Lost task 0.3 (executor 1): representer.BadInputException: bad cell\n\tat somewhere");
    assertThat(Failures.badInput(wrapped).map(Throwable::getMessage)).contains("bad cell");
  }
}

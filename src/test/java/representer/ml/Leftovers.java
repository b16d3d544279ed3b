package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BroadcastBlockId;
import scala.jdk.javaapi.CollectionConverters;

/** Looks in a local session's block manager for what some work left there. */
final class Leftovers {
  private Leftovers() {}

  /** Runs the work, and fails unless it has freed every RDD that it cached and every broadcast. */
  static void assertNone(SparkContext spark, int patienceSeconds, Runnable work) {
    // Spark's cleaner frees whatever the collector finds unreachable, but waits for this lock.
    synchronized (spark.cleaner().get()) {
      Collection<Object> cached =
          Set.copyOf(CollectionConverters.asJava(spark.getPersistentRDDs()).keySet());
      Set<BlockId> before = blocks(spark);
      work.run();
      assertThat(CollectionConverters.asJava(spark.getPersistentRDDs()).keySet())
          .isSubsetOf(cached);
      // Blocks are removed in the background.
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(patienceSeconds);
      while (!before.containsAll(blocks(spark)) && System.nanoTime() < deadline) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
      assertThat(blocks(spark)).as("blocks left").isSubsetOf(before);
    }
  }

  private static Set<BlockId> blocks(SparkContext spark) {
    BlockManager manager = spark.env().blockManager();
    return CollectionConverters.asJava(manager.getMatchingBlockIds(id -> true)).stream()
        .filter(id -> id.isRDD() || isOurBroadcast(manager, id))
        .collect(Collectors.toSet());
  }

  /** Spark itself broadcasts each stage's tasks, as an array of bytes. */
  private static boolean isOurBroadcast(BlockManager manager, BlockId id) {
    return id instanceof BroadcastBlockId broadcast
        && broadcast.field().isEmpty()
        && manager.memoryStore().getValues(id).exists(values -> !(values.next() instanceof byte[]));
  }
}

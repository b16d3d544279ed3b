package representer.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import representer.data.Block;
import representer.data.Pass;
import representer.data.Rows;
import scala.Tuple2;

/** Rows in blocks on executors. Each pass is one Spark job. The caller caches and frees them. */
public final class RddRows implements Rows {
  /** Partial sums larger than this together are first merged on executors. */
  private static final long MOST_COLLECTED_BYTES = 64L << 20;

  private static final int MOST_COLLECTED_SUMS = 256;
  private static final int FAN_IN = 16;

  /** The share of an executor's memory left for tasks beside Spark's cache. */
  private static final double TASK_SHARE = 0.35;

  private final JavaRDD<Block> blocks;
  private final JavaSparkContext spark;

  public RddRows(JavaRDD<Block> blocks) {
    this.blocks = blocks;
    this.spark = JavaSparkContext.fromSparkContext(blocks.context());
  }

  @Override
  public <A extends Serializable> A run(Pass<A> pass) {
    Broadcast<Parcel<Pass<A>>> shared = spark.broadcast(new Parcel<>(pass));
    try {
      JavaRDD<Parcel<A>> sums =
          blocks.mapPartitions(
              part -> List.of(new Parcel<>(shared.value().open().sum(part))).iterator());
      long most = Math.max(1, Math.min(MOST_COLLECTED_SUMS, MOST_COLLECTED_BYTES / pass.bytes()));
      while (sums.getNumPartitions() > most) {
        sums = mergeNeighbours(sums, shared);
      }
      return merge(pass, sums.collect().iterator());
    } finally {
      shared.destroy();
    }
  }

  /** Unlike treeAggregate, this merges in partition order, not in the order that tasks finish. */
  private static <A extends Serializable> JavaRDD<Parcel<A>> mergeNeighbours(
      JavaRDD<Parcel<A>> sums, Broadcast<Parcel<Pass<A>>> shared) {
    return sums.mapPartitionsWithIndex(
            (index, part) -> List.of(new Tuple2<>(index, part.next())).iterator(), false)
        .mapToPair(pair -> pair)
        .repartitionAndSortWithinPartitions(
            new Neighbours((sums.getNumPartitions() + FAN_IN - 1) / FAN_IN))
        .values()
        .mapPartitions(
            part -> List.of(new Parcel<>(merge(shared.value().open(), part))).iterator());
  }

  private static <A extends Serializable> A merge(Pass<A> pass, Iterator<Parcel<A>> sums) {
    A total = sums.next().open();
    while (sums.hasNext()) {
      total = pass.merge(total, sums.next().open());
    }
    return total;
  }

  @Override
  public long taskMemory() {
    if (spark.isLocal()) {
      return (long) (TASK_SHARE * Runtime.getRuntime().maxMemory() / localTasks());
    }
    SparkConf conf = spark.getConf();
    // Where the cores are not stated, an executor takes all of its machine's: assume one like ours.
    int cores =
        conf.getInt(
            "spark.executor.cores",
            Math.min(spark.defaultParallelism(), Runtime.getRuntime().availableProcessors()));
    int tasks = Math.max(1, cores / conf.getInt("spark.task.cpus", 1));
    return (long) (TASK_SHARE * (conf.getSizeAsMb("spark.executor.memory", "1g") << 20) / tasks);
  }

  @Override
  public int localTasks() {
    return spark.isLocal() ? Math.min(spark.defaultParallelism(), blocks.getNumPartitions()) : 0;
  }

  @Override
  public int parallelism() {
    return Math.max(1, Math.min(spark.defaultParallelism(), blocks.getNumPartitions()));
  }

  private static final class Neighbours extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int groups;

    Neighbours(int groups) {
      this.groups = groups;
    }

    @Override
    public int numPartitions() {
      return groups;
    }

    @Override
    public int getPartition(Object index) {
      return (Integer) index / FAN_IN;
    }
  }
}

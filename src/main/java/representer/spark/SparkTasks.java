package representer.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import representer.data.Merger;
import representer.data.Tasks;
import scala.Tuple2;

/** Runs work as one Spark job, and merges its results in a fixed order. */
record SparkTasks(JavaSparkContext spark) implements Tasks {
  /** Partial sums larger than this together are first merged on executors. */
  private static final long MOST_COLLECTED_BYTES = 64L << 20;

  private static final int MOST_COLLECTED_SUMS = 256;
  private static final int FAN_IN = 16;

  @Override
  public <A extends Serializable> A run(Work<A> work) {
    JavaRDD<Integer> pieces =
        spark.parallelize(IntStream.range(0, work.pieces()).boxed().toList(), work.pieces());
    return run(pieces, work, (Work<A> shared, Iterator<Integer> piece) -> shared.run(piece.next()));
  }

  /** Broadcasts the work, and applies it to each partition. */
  <T, A extends Serializable, W extends Merger<A>> A run(
      JavaRDD<T> input, W work, Function2<W, Iterator<T>, A> task) {
    Broadcast<Parcel<W>> shared = spark.broadcast(new Parcel<>(work));
    try {
      JavaRDD<Parcel<A>> sums =
          input.mapPartitions(
              part -> List.of(new Parcel<>(task.call(shared.value().open(), part))).iterator());
      long most =
          Math.max(
              1, Math.min(MOST_COLLECTED_SUMS, MOST_COLLECTED_BYTES / Math.max(1, work.bytes())));
      while (sums.getNumPartitions() > most) {
        sums = mergeNeighbours(sums, shared);
      }
      return merge(work, sums.collect().iterator());
    } finally {
      shared.destroy();
    }
  }

  @Override
  public int parallelism() {
    return spark.defaultParallelism();
  }

  /** Unlike treeAggregate, this merges in partition order, not in the order that tasks finish. */
  private static <A extends Serializable> JavaRDD<Parcel<A>> mergeNeighbours(
      JavaRDD<Parcel<A>> sums, Broadcast<? extends Parcel<? extends Merger<A>>> shared) {
    return sums.mapPartitionsWithIndex(
            (index, part) -> List.of(new Tuple2<>(index, part.next())).iterator(), false)
        .mapToPair(pair -> pair)
        .repartitionAndSortWithinPartitions(
            new Neighbours((sums.getNumPartitions() + FAN_IN - 1) / FAN_IN))
        .values()
        .mapPartitions(
            part -> List.of(new Parcel<>(merge(shared.value().open(), part))).iterator());
  }

  private static <A extends Serializable> A merge(Merger<A> merger, Iterator<Parcel<A>> sums) {
    A total = sums.next().open();
    while (sums.hasNext()) {
      total = merger.merge(total, sums.next().open());
    }
    return total;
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

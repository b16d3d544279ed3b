package representer.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import representer.data.Merger;

/** The tally of a whole table, and the number of rows in each of its partitions. */
record Count(Tally total, long[] rows) implements Serializable {
  /** Reads the table. */
  static Count of(JavaRDD<RawBlock> raw) {
    if (raw.getNumPartitions() == 0) {
      return new Count(new Tally(), new long[0]);
    }
    Merger<Count> merger = Count::then;
    return new SparkTasks(JavaSparkContext.fromSparkContext(raw.context()))
        .run(raw, merger, (unused, blocks) -> of(blocks));
  }

  private static Count of(Iterator<RawBlock> blocks) {
    Tally tally = new Tally();
    blocks.forEachRemaining(block -> tally.add(block.tally.open()));
    return new Count(tally, new long[] {tally.rows});
  }

  private Count then(Count later) {
    total.add(later.total);
    return new Count(
        total, LongStream.concat(LongStream.of(rows), LongStream.of(later.rows)).toArray());
  }
}

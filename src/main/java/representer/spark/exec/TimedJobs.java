package representer.spark.exec;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;

/** A group of Spark jobs that all fail once its time is up, whether under way or yet to start. */
public final class TimedJobs implements AutoCloseable {
  /** Longer than any run, and short enough to count in nanoseconds. */
  private static final double FOREVER = 1e9;

  private final SparkContext spark;
  private final String group = UUID.randomUUID().toString();
  private final CompletableFuture<Boolean> timer = new CompletableFuture<>();
  private final CompletableFuture<Void> cancelling;

  /** The seconds may be infinite. */
  public TimedJobs(SparkContext spark, double seconds) {
    this.spark = spark;
    cancelling =
        timer
            .completeOnTimeout(
                true, (long) (1000 * Math.min(FOREVER, seconds)), TimeUnit.MILLISECONDS)
            .thenRun(() -> spark.cancelJobGroupAndFutureJobs(group));
  }

  /** Runs work in this thread, with the jobs that it starts in the group. */
  public <T> T run(String description, Supplier<T> work) {
    spark.setJobGroup(group, description, /* interruptOnCancel= */ false);
    try {
      return work.get();
    } finally {
      spark.clearJobGroup();
    }
  }

  public boolean isLate() {
    return timer.isDone();
  }

  @Override
  public void close() {
    cancelling.cancel(false);
    timer.cancel(false);
  }
}

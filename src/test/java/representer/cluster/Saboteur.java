package representer.cluster;

import java.io.File;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;

/** Makes trouble on executors: each kind once, in a task of a stage that the driver picks. */
public final class Saboteur implements SparkPlugin, ExecutorPlugin {
  /** Local properties: the first stage in which to make trouble, and a folder of tokens. */
  static final String FROM = "saboteur.from";

  static final String TOKENS = "saboteur.tokens";

  enum Trouble {
    FAIL,
    STRAGGLE,
    DIE
  }

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void onTaskStart() {
    TaskContext task = TaskContext.get();
    String from = task.getLocalProperty(FROM);
    if (from == null
        || task.attemptNumber() > 0
        || task.partitionId() > 0
        || task.numPartitions() < 2) {
      return;
    }
    if (token(task, Trouble.FAIL).exists()) {
      task.addTaskCompletionListener(
          (TaskCompletionListener)
              done -> {
                // A slow task may have been overtaken and killed, which is no failure.
                if (!done.isInterrupted() && takes(done, Trouble.FAIL)) {
                  throw new IllegalStateException("a task fails after doing its work");
                }
              });
    } else if (takes(task, Trouble.STRAGGLE)) {
      // Spark interrupts it when a speculative copy has finished.
      long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      while (!task.isInterrupted() && System.nanoTime() < end) {
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    } else if (task.stageId() >= Integer.parseInt(from) && takes(task, Trouble.DIE)) {
      Runtime.getRuntime().halt(137);
    }
  }

  private static boolean takes(TaskContext task, Trouble trouble) {
    return token(task, trouble).delete();
  }

  private static File token(TaskContext task, Trouble trouble) {
    return new File(task.getLocalProperty(TOKENS), trouble.name());
  }
}

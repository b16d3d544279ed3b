package representer.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.SparkSession;
import representer.cli.Main;

/**
 * A Spark application, {@code Drills FOLDER COMMAND...}. It runs each command in calm, and then
 * with trouble and a tiny cache. In a command, @ stands for which. Each run's output and what
 * befell it are left in the folder.
 */
public final class Drills {
  private static final Map<String, Object> TROUBLE =
      Map.of(
          "spark.plugins", Saboteur.class.getName(),
          "spark.memory.fraction", "0.005",
          "spark.speculation", "true",
          "spark.speculation.quantile", "0.5",
          "spark.speculation.multiplier", "1.5",
          "spark.speculation.minTaskRuntime", "1s",
          "spark.speculation.efficiency.enabled", "false");

  private final Path folder;
  private final Map<String, Integer> stages = new HashMap<>();

  private Drills(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] arguments) throws IOException, TimeoutException {
    Drills drills = new Drills(Path.of(arguments[0]));
    List<String> commands = List.of(arguments).subList(1, arguments.length);
    drills.run("calm", Map.of(), commands);
    drills.run("troubled", TROUBLE, commands);
  }

  private void run(String mode, Map<String, Object> settings, List<String> commands)
      throws IOException, TimeoutException {
    SparkContext spark = SparkSession.builder().config(settings).getOrCreate().sparkContext();
    spark.setLogLevel("ERROR");
    Witness witness = new Witness();
    spark.addSparkListener(witness);
    for (int k = 0; k < commands.size(); k++) {
      String command = commands.get(k);
      Path own = Files.createDirectory(folder.resolve(mode + k));
      int first = witness.stage.get();
      if (!settings.isEmpty()) {
        for (Saboteur.Trouble trouble : Saboteur.Trouble.values()) {
          Files.createFile(own.resolve(trouble.name()));
        }
        spark.setLocalProperty(Saboteur.TOKENS, own.toString());
        spark.setLocalProperty(Saboteur.FROM, String.valueOf(first + stages.get(command) * 2 / 3));
        while (spark.getExecutorIds().size() < 2) {
          LockSupport.parkNanos(100_000_000);
        }
      }
      StringWriter out = new StringWriter();
      Main.execute(
          command.replace("@", mode).split(" ", -1),
          new PrintWriter(out),
          new PrintWriter(System.err, true, UTF_8));
      spark.listenerBus().waitUntilEmpty();
      stages.put(command, witness.stage.get() - first);
      if (!spark.getPersistentRDDs().isEmpty()) {
        witness.saw("left a cache");
      }
      Files.writeString(own.resolve("out"), out.toString());
      Files.write(own.resolve("events"), witness.seen);
      witness.seen.clear();
    }
    spark.stop();
  }

  private static final class Witness extends SparkListener {
    final AtomicInteger stage = new AtomicInteger();
    final Set<String> seen = ConcurrentHashMap.newKeySet();

    void saw(String event) {
      seen.add(event);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
      stage.accumulateAndGet(event.stageInfo().stageId(), Math::max);
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart event) {
      if (event.taskInfo().speculative()) {
        saw("speculated");
      }
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
      if (event.reason() instanceof ExceptionFailure) {
        saw("retried");
      }
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
      saw("lost an executor");
    }

    @Override
    public void onBlockUpdated(SparkListenerBlockUpdated event) {
      if (event.blockUpdatedInfo().blockId().isRDD() && event.blockUpdatedInfo().diskSize() > 0) {
        saw("spilled");
      }
    }
  }
}

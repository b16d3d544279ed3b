package representer.cli;

import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import representer.spark.Registrator;

/** Starts Spark when it is first needed, and stops it only if it was started here. */
final class Cluster implements AutoCloseable {
  private static final String REGISTRATOR = "spark.kryo.registrator";

  private @Nullable SparkSession started;

  /** Returns Hadoop's settings as Spark would make them, without starting it. */
  Configuration hadoop() {
    return running()
        .map(spark -> spark.sparkContext().hadoopConfiguration())
        .orElseGet(() -> SparkHadoopUtil.get().newConfiguration(new SparkConf()));
  }

  SparkSession spark() {
    return running().orElseGet(this::start);
  }

  private static Optional<SparkSession> running() {
    scala.Option<SparkSession> active = SparkSession.getActiveSession();
    scala.Option<SparkSession> any = active.isDefined() ? active : SparkSession.getDefaultSession();
    return any.isDefined() ? Optional.of(any.get()) : Optional.empty();
  }

  private SparkSession start() {
    started = SparkSession.builder().config(withDefaults(new SparkConf())).getOrCreate();
    return started;
  }

  static SparkConf withDefaults(SparkConf conf) {
    if (conf.get("spark.app.name", Main.class.getName()).equals(Main.class.getName())) {
      conf.setAppName("representer");
    }
    return conf.setIfMissing("spark.master", "local[*]")
        .setIfMissing("spark.serializer", KryoSerializer.class.getName())
        .setIfMissing(REGISTRATOR, Registrator.class.getName());
  }

  @Override
  public void close() {
    if (started != null) {
      started.stop();
    }
  }
}

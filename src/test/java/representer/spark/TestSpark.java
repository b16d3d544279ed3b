package representer.spark;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The one Spark session that all tests share. Nothing may stop it. */
public final class TestSpark {
  private static @Nullable SparkSession session;

  private TestSpark() {}

  public static synchronized SparkSession session() {
    if (session == null) {
      // Many tests make tasks fail on purpose.
      new SparkConf(false).initializeLogIfNecessary(false, true);
      Configurator.setRootLevel(Level.OFF);
      session =
          SparkSession.builder()
              .master("local[2]")
              .appName("representer-tests")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.ui.enabled", false)
              .config("spark.sql.shuffle.partitions", 2)
              .config("spark.serializer", KryoSerializer.class.getName())
              .config("spark.kryo.registrator", Registrator.class.getName())
              .config("spark.kryo.registrationRequired", true)
              .getOrCreate();
    }
    return session;
  }
}

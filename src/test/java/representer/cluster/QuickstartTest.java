package representer.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.Launcher;
import representer.model.Model;

@Tag("cluster")
class QuickstartTest {
  private static final Path JOBS = Launcher.ROOT.resolve("jobs");

  @TempDir private static Path folder;
  private static Path elsewhere;
  private static Path model;
  private static Launcher.Result quickstart;

  @BeforeAll
  static void runFromAnotherDirectory() throws IOException {
    elsewhere = Files.createDirectory(folder.resolve("some where"));
    model = folder.resolve("the model");
    Path link = Files.createSymbolicLink(folder.resolve("link"), Launcher.SCRIPT);
    quickstart =
        new Launcher()
            .optimised()
            .through(link)
            .in(elsewhere)
            .run("run", JOBS.resolve("quickstart.conf"), "--set", "model=" + model, "--json");
    // JUnit warns of a link that leads out of its temporary folder.
    Files.delete(link);
  }

  @Test
  void itPredictsWellAndLeavesNoNoiseOrLitter() {
    JsonObject test = quickstart.json().getAsJsonObject("test");
    assertThat(test.get("rows").getAsInt()).isEqualTo(206);
    assertThat(test.get("r2").getAsDouble()).isGreaterThan(0.85);
    assertThat(quickstart.stderr()).doesNotContain("WARN", "INFO", "log4j", "SLF4J");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void itsModelScoresWithOnlyTheApplicationJar() throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("Score.java"),
            """
            public class Score {
              public static void main(String[] arguments) throws Exception {
                var model = representer.model.Model.load(java.nio.file.Path.of(arguments[0]));
                System.out.print(model.predict(540, 0, 0, 162, 2.5, 1040, 676, 28).value());
              }
            }
            """);
    Launcher.Result scored =
        new Launcher()
            .through(Path.of(System.getProperty("java.home"), "bin", "java"))
            .run("-cp", Launcher.ROOT.resolve("target/representer.jar"), program, model)
            .succeeded();
    assertThat(Double.parseDouble(scored.stdout()))
        .isEqualTo(Model.load(model).predict(540, 0, 0, 162, 2.5, 1040, 676, 28).value());
  }

  @Test
  void noArgumentsShowOurHelp() {
    Launcher.Result help = new Launcher().run().succeeded();
    assertThat(help.stdout()).contains("predict", "doctor");
  }

  @Test
  void theDriverGetsTheMemoryAndCollectorAskedFor() {
    Launcher.Result result =
        new Launcher()
            .run(
                "--conf",
                "spark.driver.memory=700m",
                "--driver-java-options=-XX:+UseSerialGC -XX:+PrintCommandLineFlags",
                "--help")
            .succeeded();
    assertThat(result.stdout() + result.stderr())
        .contains("MaxHeapSize=" + (700 << 20), "+UseSerialGC");
  }

  @Test
  void anInstalledSparkRunsAJobWithItsOwnDefaults() throws IOException {
    String home = System.getenv("REPRESENTER_SPARK_HOME");
    assumeTrue(home != null, "REPRESENTER_SPARK_HOME names no Spark installation");
    Path conf = Files.createDirectory(folder.resolve("conf"));
    Path events = Files.createDirectory(folder.resolve("events"));
    Files.writeString(
        conf.resolve("spark-defaults.conf"),
        """
        spark.master local[3]
        spark.eventLog.enabled true
        spark.eventLog.compress false
        spark.eventLog.rolling.enabled false
        spark.eventLog.dir %s
        """
            .formatted(events.toUri()));
    JsonObject fit =
        new Launcher()
            .with("SPARK_HOME", home)
            .with("SPARK_CONF_DIR", conf)
            .run(
                "run",
                JOBS.resolve("penguins.conf"),
                "--set",
                "model=" + folder.resolve("birds"),
                "--json")
            .json();
    assertThat(fit.getAsJsonObject("test").get("accuracy").getAsDouble()).isGreaterThan(0.9);
    try (Stream<Path> logs = Files.list(events)) {
      Path log =
          logs.filter(path -> path.getFileName().toString().startsWith("local"))
              .findFirst()
              .orElseThrow();
      assertThat(Files.readString(log))
          .contains("\"spark.master\":\"local[3]\"", home + "/jars", "KryoSerializer");
    }
  }
}

package representer.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;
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
            .java()
            .run("-cp", Launcher.ROOT.resolve("target/representer.jar"), program, model)
            .succeeded();
    assertThat(Double.parseDouble(scored.stdout()))
        .isEqualTo(Model.load(model).predict(540, 0, 0, 162, 2.5, 1040, 676, 28).value());
  }

  /** The launcher's Spark is the newest, and these tests' own is the oldest. */
  @Test
  void theSameJarRunsOnTheSparkThatItIsCompiledAgainst() {
    String spark =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(
                entry ->
                    entry.endsWith(".jar") && !entry.matches(".*(bytedeco|picocli|typesafe).*"))
            .collect(Collectors.joining(File.pathSeparator));
    JsonObject fit =
        new Launcher()
            .java()
            .run(
                List.of(JavaModuleOptions.defaultModuleOptions().split(" ", -1)),
                List.of(
                    "-cp",
                    spark,
                    "org.apache.spark.deploy.SparkSubmit",
                    "--conf",
                    "spark.ui.enabled=false"),
                List.of(
                    Launcher.ROOT.resolve("target/representer.jar"),
                    "run",
                    JOBS.resolve("quickstart.conf")),
                List.of("--set", "model=" + folder.resolve("oldest"), "--json"))
            .json();
    assertThat(fit.get("objective").getAsDouble())
        .isCloseTo(quickstart.json().get("objective").getAsDouble(), within(1e-9));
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
                // Without this, so small a table would not start Spark.
                "--set",
                "partitions=2",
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

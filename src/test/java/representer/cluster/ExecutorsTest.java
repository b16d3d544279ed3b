package representer.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static representer.cluster.Synthetic.TWO_EXECUTORS;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.Launcher;

@Tag("cluster")
class ExecutorsTest {
  /** More than any sample that these fits draw, so that their passes run on the executors. */
  private static final int ROWS = 20_000;

  @TempDir private Path folder;
  private Path data;

  @BeforeEach
  void writeTable() throws IOException {
    data = Synthetic.write(folder.resolve("table.csv"), ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--label y --approximation nystrom --size 128",
        "--label band --approximation features --size 128 --bandwidth 1.5 --lambda 1e-4"
      })
  void sevenPartitionsOnExecutorsGiveTheModelOfOne(String flags) throws IOException {
    JsonObject one = fit("one", List.of(), 1, flags);
    JsonObject cluster = fit("cluster", TWO_EXECUTORS, 7, flags);
    assertThat(cluster.get("rows").getAsInt()).isEqualTo(ROWS);
    assertThat(cluster.get("converged").getAsBoolean()).isTrue();
    assertThat(cluster.get("blas").getAsString()).isEqualTo("openblas");
    for (String key : List.of("lambda", "objective")) {
      assertThat(cluster.get(key).getAsDouble())
          .as(key)
          .isCloseTo(one.get(key).getAsDouble(), withinPercentage(1e-4));
    }
    assertThat(Synthetic.answers(folder.resolve("cluster")))
        .containsExactly(Synthetic.answers(folder.resolve("one")), within(1e-3));
  }

  @Test
  void doctorListsBothExecutors() {
    JsonObject report = new Launcher().run(TWO_EXECUTORS, "doctor", "--json").json();
    assertThat(report.getAsJsonArray("executors").asList())
        .extracting(executor -> executor.getAsJsonObject().get("blas").getAsString())
        .containsExactly("openblas", "openblas");
  }

  @Test
  void aBadCellOnAnExecutorGivesOneMessage() throws IOException {
    Files.writeString(data, "0.1,oops,0.3,0.4,low\n", StandardOpenOption.APPEND);
    Launcher.Result result = launch("bad", TWO_EXECUTORS, 4, "--label y");
    assertThat(result.exitCode()).as(result.stderr()).isEqualTo(2);
    assertThat(result.stderr()).containsOnlyOnce("oops").doesNotContain("Exception", "\tat ");
    assertThat(folder.resolve("bad")).doesNotExist();
  }

  private JsonObject fit(String model, List<String> spark, int partitions, String flags) {
    return launch(model, spark, partitions, flags).json();
  }

  private Launcher.Result launch(String model, List<String> spark, int partitions, String flags) {
    return new Launcher()
        .run(
            spark,
            List.of("fit", "kernel", "--data", data, "--features", "a,b,c", "--tol", "1e-7"),
            List.of("--partitions", partitions, "--model", folder.resolve(model), "--json"),
            List.of(flags.split(" ", -1)));
  }
}

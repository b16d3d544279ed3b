package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.data.TestCluster;
import representer.study.cell.Cell;
import representer.study.cell.Cells;
import representer.study.cell.Measure;

@Tag("cluster")
class StudyExecutorsTest {
  @Test
  void cellsOnExecutorsMatchThoseRunHere(@TempDir Path temp) throws IOException {
    // A session on the test cluster is one that the command uses, and leaves running.
    TestCluster.rows(List.of());
    SparkSession.builder().getOrCreate();
    Files.writeString(
        temp.resolve("job.conf"),
        """
        rows = [100, 3000], replicates = 1, noise = 0.1, task-rows = 1000
        targets { expression { expression = "abs(x1 - 0.5)" } }
        estimators { spline { lambda = 1e-3 } }
        """);
    JsonArray means =
        Outcome.in(temp, "study @job.conf --output @out --json").json().getAsJsonArray("means");
    assertThat(means).hasSize(2);
    for (JsonElement mean : means) {
      long rows = mean.getAsJsonObject().get("x").getAsLong();
      Cell here =
          Cells.cell(
              Cells.drawn("kink"),
              Cells.estimator("spline", "lambda", "1e-3"),
              rows,
              Cell.seed(0, rows, 1));
      assertThat(mean.getAsJsonObject().get("mean").getAsDouble())
          .isCloseTo(Cells.run(here).get(Measure.RISK), withinPercentage(1e-6));
    }
  }
}

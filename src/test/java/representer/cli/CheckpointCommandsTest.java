package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.spark.TestSpark;

class CheckpointCommandsTest {
  private static final String FIT =
      "fit lasso --data @table.csv --label y --lambda 0.01 --model @model --json --checkpoint ";

  @TempDir Path temp;

  @BeforeEach
  void writeTable() {
    TestSpark.session();
    Outcome.in(temp, "generate kink --rows 100 --output @table.csv").succeeded();
  }

  @Test
  void anUnbrokenFitLeavesNoCheckpoint() {
    assertThat(Outcome.in(temp, FIT + "@kept").json().get("resumed").getAsBoolean()).isFalse();
    assertThat(temp.resolve("kept")).isEmptyDirectory();
  }

  @Test
  void aCheckpointInTheModelsFolderIsRefusedBeforeTheFit() {
    Outcome.in(temp, FIT + "@model/kept").isRefusal("is where the model goes");
    assertThat(temp.resolve("model")).doesNotExist();
  }
}

package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.linalg.Backend;
import representer.model.Model;
import representer.model.internal.Json;
import representer.spark.TestSpark;

/** The commands from end to end, on one shared session. */
class CommandsTest {
  private static final String FIT = "fit kernel --label y --lambda 1e-5 --bandwidth 4 ";

  @TempDir static Path temp;

  @BeforeAll
  static void generate() {
    TestSpark.session();
    run("generate friedman1 --dimension 5 --rows 300 --output @train.csv").succeeded();
    run("generate friedman1 --dimension 5 --rows 100 --noise 0 --seed 1 --output @test.csv")
        .succeeded();
  }

  private static Outcome run(String line) {
    return Outcome.in(temp, line);
  }

  @Test
  void fitsEvaluatesAndPredictsAlike() throws IOException {
    JsonObject fit = run(FIT + "--data @train.csv --test @test.csv --model @model --json").json();
    assertThat(fit.keySet())
        .contains(
            "method",
            "rows",
            "lambda",
            "objective",
            "norm",
            "atoms",
            "gap",
            "gapKind",
            "converged",
            "passes",
            "blas",
            "seconds",
            "model");
    JsonObject evaluation = run("evaluate --model @model --data @test.csv --json").json();
    assertThat(evaluation).isEqualTo(fit.get("test"));
    assertThat(evaluation.get("r2").getAsDouble()).isGreaterThan(0.9);

    assertThat(
            run("predict --model @model --data @test.csv --output @scored.csv --json")
                .json()
                .get("rows")
                .getAsLong())
        .isEqualTo(100);
    Model model = Model.load(temp.resolve("model"));
    for (String line : Files.readAllLines(temp.resolve("scored.csv")).subList(1, 101)) {
      double[] cells = Arrays.stream(line.split(",")).mapToDouble(Double::parseDouble).toArray();
      assertThat(cells[6]).isCloseTo(model.predict(Arrays.copyOf(cells, 5)).value(), within(1e-6));
    }
    run(FIT + "--data @train.csv --model @model").isRefusal("--overwrite");
  }

  @Test
  void generatesTheSameRowsInAnyLayoutAndFormat() {
    String generate = "generate friedman1 --dimension 5 --rows 300 --partitions 7 --output ";
    run(generate + "@seven.csv").succeeded();
    assertThat(temp.resolve("seven.csv")).hasSameTextualContentAs(temp.resolve("train.csv"));
    double objective =
        run(FIT + "--data @train.csv --model @csv --json").json().get("objective").getAsDouble();
    for (String format : List.of("parquet", "libsvm")) {
      run(generate + "@seven." + format).succeeded();
      JsonObject fit =
          run(FIT + "--partitions 3 --json --data @seven." + format + " --model @" + format).json();
      assertThat(fit.get("objective").getAsDouble()).isCloseTo(objective, within(1e-6 * objective));
    }
  }

  @Test
  void runsAJobAndShowsTheValidationErrorBesideTheBaseline() throws IOException {
    Files.writeString(
        temp.resolve("job.conf"),
        "method = kernel\ndata = train.csv\nlabel = y\nmodel = job\nbandwidth = 4");
    assertThat(run("run @job.conf --dry-run --json").json().get("rows").getAsLong()).isEqualTo(300);
    assertThat(temp.resolve("job")).doesNotExist();
    assertThat(run("run @job.conf --set folds=3").succeeded().out())
        .containsPattern("validation rmse +[\\d.]+ \\(a constant has [\\d.]+\\)")
        .contains("3-fold");
  }

  @Test
  void aBadTestTableDoesNotLoseTheModel() throws IOException {
    Files.writeString(temp.resolve("bad.csv"), "x1,x2,x3,x4,x5,y\n1,1,oops,1,1,1\n");
    Outcome outcome = run(FIT + "--data @train.csv --test @bad.csv --model @kept --json");
    outcome.isRefusal("line 2: column 'x3' holds 'oops'");
    assertThat(Json.GSON.fromJson(outcome.out(), JsonObject.class).keySet())
        .contains("model")
        .doesNotContain("test");
    assertThat(Model.load(temp.resolve("kept")).summary().rows()).isEqualTo(300);
  }

  @Test
  void doctorNamesTheBlas() {
    JsonObject health = run("doctor --json").json();
    assertThat(health.get("spark").getAsString()).isEqualTo(TestSpark.session().version());
    assertThat(
            health.getAsJsonArray("executors").get(0).getAsJsonObject().get("blas").getAsString())
        .isEqualTo(Backend.name());
  }

  @Test
  void aTestTableThatLacksAColumnIsRefusedBeforeTheFit() throws IOException {
    Files.writeString(temp.resolve("narrow.csv"), "x1,x2,x3,x4,y\n1,1,1,1,1\n");
    run(FIT + "--data @train.csv --test @narrow.csv --model @unmade").isRefusal("'x5'");
    assertThat(temp.resolve("unmade")).doesNotExist();
  }
}

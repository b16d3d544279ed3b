package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.spark.TestSpark;

/** {@code compare} from end to end. XGBoost is on the class path. */
class CompareTest {
  private static final String COMPARE = "compare --label y --data @train.csv --folds 2 ";

  @TempDir static Path temp;

  @BeforeAll
  static void generate() {
    TestSpark.session();
    run("generate friedman1 --dimension 5 --rows 200 --output @train.csv").succeeded();
    run("generate friedman1 --dimension 5 --rows 50 --seed 1 --output @test.csv").succeeded();
  }

  private static Outcome run(String line) {
    return Outcome.in(temp, line);
  }

  @Test
  void savesTheWinnerAsFitWould() {
    JsonObject json =
        run(COMPARE + "--methods linear,kernel,wavelet --test @test.csv --model @best --json")
            .json();

    List<JsonObject> ranking =
        json.getAsJsonArray("ranking").asList().stream().map(JsonElement::getAsJsonObject).toList();
    assertThat(ranking)
        .extracting(line -> line.get("method").getAsString())
        .containsExactly("kernel", "linear");
    assertThat(ranking)
        .allSatisfy(
            line ->
                assertThat(line.keySet())
                    .contains("error", "standardError", "seconds", "atoms", "bytes", "test"));
    assertThat(json.getAsJsonObject("skipped").get("wavelet").getAsString()).endsWith("5 vary");
    assertThat(json.get("test"))
        .isEqualTo(run("evaluate --model @best --data @test.csv --json").json())
        .isEqualTo(
            run("fit kernel --label y --data @train.csv --test @test.csv --model @alone --json")
                .json()
                .get("test"));
  }

  @Test
  void theBaselineIsXgboostGrownToItsEnd() {
    JsonObject json = run(COMPARE + "--methods linear,boosting --json").json();

    assertThat(json.get("baseline").getAsString()).isEqualTo("XGBoost");
    assertThat(json.get("decided").getAsBoolean()).isTrue();
    assertThat(json.getAsJsonArray("ranking").toString()).doesNotContain("\"cutShort\":true");
  }

  @Test
  void ranksRowsOnExecutorsAsItDoesHere() {
    String line = COMPARE + "--methods linear";
    String error =
        run(line).succeeded().out().replaceFirst("(?s).*\\Rlinear +(\\S+ \\S+ \\S+).*", "$1");

    assertThat(error).matches("[\\d.]+ \\+/- [\\d.]+");
    assertThat(run(line + " --partitions 3").succeeded().out())
        .contains(error, "Boosting did not run");
  }

  @Test
  void theWinnerOfARawTableScoresItWithIntervals() throws IOException {
    Path file = temp.resolve("raw.csv");
    Files.writeString(
        file,
        Files.readString(Path.of("data-samples/penguins-raw.csv"))
            .replace("Body Mass (g)", "mass")
            .replace("Date Egg", "laid"));
    String table =
        " --data @raw.csv --label mass --features Species,Sex,laid --calibrate 0.3 --json ";

    JsonObject json =
        run("compare --methods linear --folds 2 --model @raw --report @raw.html" + table).json();
    long held = json.getAsJsonObject("fit").get("calibrationRows").getAsLong();
    assertThat(held).isBetween(70L, 130L);
    assertThat(json.get("heldOutRows").getAsLong()).isLessThanOrEqualTo(342 - held);
    assertThat(temp.resolve("raw.html"))
        .content()
        .contains("90% interval", "<title>The effect of Species<");

    run("fit lasso --model @raw-alone" + table).succeeded();
    for (String model : List.of("raw", "raw-alone")) {
      run("predict --data @raw.csv --interval 0.9 --model @%s --output @%1$s-scored.csv"
              .formatted(model))
          .succeeded();
    }
    assertThat(temp.resolve("raw-scored.csv"))
        .hasSameTextualContentAs(temp.resolve("raw-alone-scored.csv"));
  }

  @Test
  void refusesIntervalsThatWouldBeLostOrUnfounded() {
    run(COMPARE + "--calibrate 0.2").isRefusal("needs --model");
    run(COMPARE + "--calibrate 0.01 --model @few").isRefusal("holds out only");
  }

  @Test
  void refusesMethodsThatCannotGiveAModel() {
    run(COMPARE + "--methods kernal").isRefusal("'kernel'");
    run(COMPARE + "--methods boosting").isRefusal("besides boosting");
    run(COMPARE + "--methods wavelet").isRefusal("takes one feature");
  }
}

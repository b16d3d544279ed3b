package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.DOUBLE;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.report.Text;
import representer.spark.TestSpark;
import representer.store.Modes;

/** What {@code --report} writes and refuses. */
class ReportsTest {
  private static final String FIT = "fit lasso --label y --data @train.csv ";

  @TempDir static Path temp;

  @BeforeAll
  static void generate() {
    TestSpark.session();
    run("generate friedman1 --dimension 5 --rows 200 --output @train.csv").succeeded();
  }

  private static Outcome run(String line) {
    return Outcome.in(temp, line);
  }

  @Test
  void aFitsPageHasTheErrorsOfItsTestRows() throws IOException {
    run("generate friedman1 --dimension 5 --rows 150 --seed 1 --output @test.csv").succeeded();
    Modes.set(temp.resolve("test.csv"), "rw-------");
    JsonObject json = run(FIT + "--model @model --test @test.csv --report @fit.html --json").json();
    JsonObject test = json.getAsJsonObject("test");
    double rmse = test.get("rmse").getAsDouble();
    double constant = rmse / Math.sqrt(1 - test.get("r2").getAsDouble());

    assertThat(json.keySet()).contains("report");
    assertThat(temp.resolve("fit.html"))
        .content()
        .containsSubsequence(
            "On the test table",
            "<td>150 test rows</td>",
            "<td>%s</td><td>%s</td>".formatted(Text.number(rmse, 4), Text.number(constant, 4)),
            "The dots are the 150 test rows",
            "<title>Residuals of y",
            "<title>The columns that matter",
            "<title>The effect of x4",
            "<h2>The mathematics",
            "<title>The fitted surface",
            "<title>The validation path")
        .doesNotContain("NaN", "flatter");
    assertThat(Modes.of(temp.resolve("fit.html"))).isEqualTo("rw-------");
  }

  @Test
  void trainingRowsNeverPassForHeldOutOnes() {
    run(FIT + "--lambda 0.1 --model @own --test @train.csv --report @own.html").succeeded();
    assertThat(temp.resolve("own.html"))
        .content()
        .contains("its error on new rows is not known", "the 200 training rows", "flatter")
        .doesNotContain("On the test table");
  }

  @Test
  void theConsoleTheJsonAndThePagesAgreeOnImportance() throws IOException {
    Files.write(
        temp.resolve("birds.csv"),
        Files.readAllLines(Path.of("data-samples/penguins-raw.csv")).stream()
            .filter(line -> !line.contains(",NA,NA,NA,NA,"))
            .map(line -> line.replace("Body Mass (g)", "mass").replace("Date Egg", "laid"))
            .toList());
    String table = " --data @birds.csv --model @birds";
    run("fit lasso --lambda 0.01 --label mass --features Species,Sex,laid,Island --report @birds.html"
            + table)
        .succeeded();
    String console = run("inspect --report @seen.html" + table).succeeded().out();
    Map.Entry<String, JsonElement> first =
        Collections.max(
            run("inspect --json" + table).json().getAsJsonObject("columnImportance").entrySet(),
            Comparator.comparingDouble(column -> column.getValue().getAsDouble()));
    String share = Text.percent(first.getValue().getAsDouble());

    assertThat(console).contains(first.getKey() + " " + share);
    for (String page : List.of("birds.html", "seen.html")) {
      assertThat(temp.resolve(page)).content().contains("Its importance is " + share);
    }
  }

  @ParameterizedTest
  @CsvSource({"kernel, --kernel laplace", "spline, --order 2"})
  void aSearchForLambdaLeavesItsPath(String method, String flags) {
    JsonObject json =
        run("fit %s --label y --data @train.csv --model @%1$s --report @%1$s.html --json %2$s"
                .formatted(method, flags))
            .json();

    double rmse = json.getAsJsonObject("validation").get("error").getAsDouble();
    assertThat(json.getAsJsonArray("path").asList())
        .map(JsonElement::getAsJsonObject)
        .filteredOn(step -> step.get("lambda").equals(json.get("lambda")))
        .map(step -> step.get("validationLoss").getAsDouble())
        .singleElement(DOUBLE)
        .isCloseTo(rmse * rmse / 2, within(1e-9));
    assertThat(temp.resolve(method + ".html")).content().contains("<title>The validation path");
  }

  @Test
  void aPageThatWouldReplaceAFileIsRefusedBeforeTheFit() throws IOException {
    Files.writeString(temp.resolve("old.html"), "mine");

    run(FIT + "--model @unmade --report @old.html").isRefusal("--overwrite");
    run(FIT + "--model @unmade --overwrite --report @train.csv").isRefusal(".html");

    assertThat(temp.resolve("old.html")).hasContent("mine");
    assertThat(temp.resolve("unmade")).doesNotExist();
  }
}

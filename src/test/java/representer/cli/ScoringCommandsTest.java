package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.model.Explanation;
import representer.model.Model;

/** Exposures, quantiles, thresholds and explanations, from files to files. */
class ScoringCommandsTest {
  private static final String CLAIMS = "--label claims --loss poisson --exposure years --lambda ";

  @TempDir Path temp;

  private void write(String header, int rows, IntFunction<String> row) throws IOException {
    Files.write(
        temp.resolve("t.csv"),
        Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row)).toList());
  }

  private Outcome run(String command, String flags) {
    return Outcome.in(temp, (command + " --data @t.csv --model @m --json " + flags).strip());
  }

  private JsonObject fit(String method, String flags) {
    return run("fit " + method, "--overwrite " + flags).json();
  }

  private List<Map<String, String>> predict(String flags) throws IOException {
    run("predict", "--output @out.csv --overwrite " + flags).succeeded();
    List<String> lines = Files.readAllLines(temp.resolve("out.csv"));
    String[] names = lines.get(0).split(",", -1);
    List<Map<String, String>> rows = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      Map<String, String> row = new LinkedHashMap<>();
      Stream.of(line.split(",", -1)).forEach(cell -> row.put(names[row.size()], cell));
      rows.add(row);
    }
    return rows;
  }

  private static double number(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }

  private static double explained(Map<String, String> row, String suffix) {
    return row.keySet().stream()
        .filter(name -> name.matches("(baseline|contribution_.*)" + suffix))
        .mapToDouble(name -> number(row, name))
        .sum();
  }

  /** Claims come at 2 a year in the country, and 6 in town. */
  private void writeClaims() throws IOException {
    write(
        "area,years,claims",
        60,
        i ->
            (i % 3 == 0 ? "town," : "country,") + i % 4 / 2.0 + "," + i % 4 * (i % 3 == 0 ? 3 : 1));
  }

  @Test
  void anExposureMultipliesTheMeanAndIsReadAgain() throws IOException {
    writeClaims();
    assertThat(fit("lasso", CLAIMS + "1e-9").get("rows").getAsInt()).isEqualTo(45);
    assertThat(predict("--explain"))
        .hasSize(60)
        .allSatisfy(
            row -> {
              assertThat(number(row, "prediction")).isCloseTo(number(row, "claims"), within(1e-3));
              assertThat(Math.exp(explained(row, "")))
                  .isCloseTo(number(row, "prediction"), within(1e-9));
              assertThat(number(row, "baseline")).isCloseTo(Math.log(2), within(1e-3));
            });
    assertThat(run("evaluate", "").json().get("deviance").getAsDouble()).isLessThan(1e-6);
    Model model = Model.load(temp.resolve("m"));
    assertThat(model.features()).containsExactly("area", "years");
    Map<String, Object> row = Map.of("area", "town", "years", 10);
    assertThat(model.predict(row).value()).isCloseTo(60, within(0.01));
    assertThat(model.predictAll(List.of(row)).get(0).value()).isCloseTo(60, within(0.01));
    assertThat(model.predict(row).explain().contributions().get("years")).isEqualTo(Math.log(10));
    assertThatThrownBy(() -> model.predict(Map.of("area", "town"))).hasMessageContaining("'years'");
    // A new area takes the mean of the known ones' rates.
    assertThat(model.predict(Map.of("area", "sea", "years", 1)).value())
        .isCloseTo(10.0 / 3, within(0.01));

    write("area,years,claims", 3, i -> "town,1," + (i - 1));
    run("evaluate", "").isRefusal("the labels must be 0 or more, but 'claims' holds -1");
    write("area", 3, i -> "town");
    run("predict", "--output @none.csv").isRefusal("the model needs its exposure 'years'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"town,,1", "town,-1,1", "town,0,1", "town,9999,1"})
  void aBadExposureIsRefusedByItsLineOrSkipped(String line) throws IOException {
    writeClaims();
    Files.writeString(temp.resolve("t.csv"), Files.readString(temp.resolve("t.csv")) + line + "\n");
    String flags = CLAIMS + "1e-3 --missing 9999";
    run("fit lasso", flags).isRefusal("line 62");
    assertThat(fit("lasso", flags + " --bad-rows skip").get("badRows").getAsInt()).isEqualTo(1);
    run("evaluate", "").isRefusal("line 62");
    run("fit lasso", "--label claims --exposure years").isRefusal("needs --loss poisson");
  }

  @Test
  void aLinearModelsContributionsAreItsTerms() throws IOException {
    Sheet.of(300, 1e-3, 1).save(temp.resolve("t.csv"));
    fit("lasso", "--label sales --lambda 1e-9 --tol 1e-9");
    List<Map<String, String>> rows = predict("--explain");
    double size = rows.stream().mapToDouble(row -> number(row, "size")).average().orElseThrow();
    Map<String, String> north =
        rows.stream().filter(row -> row.get("shop").equals("north")).findFirst().orElseThrow();
    for (Map<String, String> row : rows) {
      assertThat(explained(row, "")).isCloseTo(number(row, "prediction"), within(1e-9));
      assertThat(number(row, "contribution_size"))
          .isCloseTo(2 * (number(row, "size") - size), within(1e-3));
      assertThat(number(row, "contribution_shop") - number(north, "contribution_shop"))
          .isCloseTo(
              5.0 * List.of("north", "south", "'=SUM(A1)").indexOf(row.get("shop")), within(1e-3));
    }
    Explanation one =
        Model.load(temp.resolve("m"))
            .predict(Map.of("size", size + 1, "shop", "north", "open", true, "day", "2021-01-01"))
            .explain();
    assertThat(one.contributions()).containsOnlyKeys("size", "shop", "open", "day");
    assertThat(one.contributions().get("size")).isCloseTo(2, within(1e-3));
    assertThat(one.method()).isEqualTo("exact Shapley values");
  }

  @Test
  void quantilesNeverCrossAndEachIsExplained() throws IOException {
    Sheet.of(2000, 2, 1).save(temp.resolve("t.csv"));
    fit("lasso", "--label sales --loss quantile --quantiles 0.9,0.1,0.5 --lambda 1e-4");
    JsonObject metrics = run("evaluate", "").json();
    assertThat(metrics.get("interval").getAsDouble()).isEqualTo(0.8);
    assertThat(metrics.get("coverage").getAsDouble()).isCloseTo(0.8, within(0.03));
    assertThat(metrics.get("width").getAsDouble()).isCloseTo(2 * 2 * 1.2816, within(0.5));
    // Far outside the training range, the three lines have crossed.
    write("size,shop,open,day", 2, i -> (i == 0 ? "-1e6" : "1e6") + ",north,true,2021-01-01");
    for (Map<String, String> row : predict("--explain")) {
      assertThat(Stream.of("0.1", "0.5", "0.9").map(level -> number(row, "prediction_" + level)))
          .isSorted();
      assertThat(explained(row, "_0.9")).isCloseTo(number(row, "prediction_0.9"), within(1e-6));
    }
  }

  @Test
  void aThresholdMovesThePredictedClass() throws IOException {
    Sheet.of(300, 3, 1).save(temp.resolve("t.csv"));
    fit("lasso", "--label open --lambda 1e-3");
    assertThat(predict("--threshold 0.8 --explain"))
        .allSatisfy(
            row -> {
              double probability = number(row, "probability_true");
              assertThat(row.get("prediction")).isEqualTo(String.valueOf(probability > 0.8));
              assertThat(1 / (1 + Math.exp(-explained(row, ""))))
                  .isCloseTo(probability, within(1e-9));
            });
    JsonObject usual = run("evaluate", "").json();
    JsonObject strict = run("evaluate", "--threshold 0.8").json();
    assertThat(strict.get("recall").getAsDouble()).isLessThan(usual.get("recall").getAsDouble());
    assertThat(strict.get("auc")).isEqualTo(usual.get("auc"));
    fit("lasso", "--label shop --lambda 1e-3");
    run("evaluate", "--threshold 0.8").isRefusal("for a model of two classes, and this has 3");
    for (Map<String, String> row : predict("--explain --keep size")) {
      double[] logs =
          row.keySet().stream()
              .filter(name -> name.startsWith("probability_"))
              .mapToDouble(name -> Math.log(number(row, name)))
              .sorted()
              .toArray();
      assertThat(explained(row, ""))
          .isCloseTo(logs[2] - (logs[0] + logs[1] + logs[2]) / 3, within(1e-9));
    }
  }
}

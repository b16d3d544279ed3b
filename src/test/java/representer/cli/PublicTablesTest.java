package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.spark.TestSpark;

/** Public files, byte for byte as their mirrors have them. */
@Tag("public-data")
@EnabledIfEnvironmentVariable(named = "REPRESENTER_DATA", matches = ".+")
class PublicTablesTest {
  @TempDir Path temp;

  @BeforeAll
  static void startSpark() {
    TestSpark.session();
  }

  private static Path file(String name) {
    return Path.of(System.getenv("REPRESENTER_DATA"), name);
  }

  private Outcome fit(String flags, Path data, String label) {
    Stream<Object> rest =
        Stream.of("--data", data, "--label", label, "--model", temp.resolve("model"), "--json");
    return Outcome.of(Stream.concat(Stream.of(("fit " + flags).split(" ", -1)), rest).toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          uci/protein/data.txt       | c10                       | 45730 | --no-header
          uci/power/data.txt         | c5                        | 9568  | --no-header
          uci/concrete/data.txt      | c9                        | 1030  | --no-header
          uci/energy/data.txt        | c9                        | 768   | --no-header
          uci/winered/data.txt       | c12                       | 1599  | --no-header
          winequality-red.csv        | quality                   | 1599  | --seed 0
          ENB2012_bom_emptyrows.csv  | Heating Load,Cooling Load | 768   | --seed 0
          housing.csv                | median_house_value        | 20640 | --seed 0
          letter-recognition.data    | Letter                    | 20000 | --seed 0
          spam.txt                   | spam                      | 4601  | --seed 0
          prostate.txt               | lpsa                      | 97    | --seed 0
          diabetes.tab.txt           | Y                         | 442   | --seed 0
          riboflavin.csv.gz          | y                         | 71    | --seed 0
          mcycle.csv                 | accel                     | 133   | --seed 0
          ecg.csv                    | ecg                       | 1024  | --seed 0
          monthly-sunspots.csv       | Sunspots                  | 2820  | --seed 0
          sample_libsvm_data.txt     | label                     | 100   | --format libsvm
          """)
  void eachFileFitsAsItIs(String name, String label, int rows, String flags) {
    String quick =
        "kernel --kernel gaussian --bandwidth 4 --lambda 1e-3 --approximation features --size 32 ";
    assertThat(fit(quick + flags, file(name), label).json().get("rows").getAsInt()).isEqualTo(rows);
  }

  @Test
  void monthsAreAnEvenSignal() {
    JsonObject fit = fit("wavelet --threshold 0", file("monthly-sunspots.csv"), "Sunspots").json();
    assertThat(fit.get("gapKind").getAsString()).isEqualTo("proved");
    JsonObject errors =
        Outcome.of(
                "evaluate",
                "--model",
                temp.resolve("model"),
                "--data",
                file("monthly-sunspots.csv"),
                "--json")
            .json();
    assertThat(errors.get("rmse").getAsDouble()).isLessThan(1e-6);
  }

  @ParameterizedTest
  @CsvSource({"housing.csv, median_house_value, 8, 1", "uci/protein/data.txt, c10, 9, 0"})
  void aNinetyPercentIntervalCoversHeldOutRows(String name, String label, int column, int headers)
      throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(file(name)));
    lines.removeIf(String::isBlank);
    Collections.shuffle(lines.subList(headers, lines.size()), new Random(0));
    int cut = lines.size() * 3 / 4;
    Path train = Files.write(temp.resolve("train.txt"), lines.subList(0, cut));
    lines.subList(headers, cut).clear();
    Files.write(temp.resolve("test.txt"), lines);
    String header = headers == 0 ? " --no-header" : "";
    fit(
            "kernel --kernel laplace --bandwidth 8 --lambda 1e-6 --size 512 --calibrate 0.2"
                + header,
            train,
            label)
        .succeeded();
    Outcome.in(
            temp,
            "predict --model @model --data @test.txt --output @scored.csv --interval 0.9" + header)
        .succeeded();
    double covered =
        Files.readAllLines(temp.resolve("scored.csv")).stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .mapToInt(
                cells -> {
                  double y = Double.parseDouble(cells[column]);
                  return Double.parseDouble(cells[11]) <= y && y <= Double.parseDouble(cells[12])
                      ? 1
                      : 0;
                })
            .average()
            .orElseThrow();
    System.out.println(name + " is covered at " + covered);
    assertThat(covered).isBetween(0.88, 0.92);
  }
}

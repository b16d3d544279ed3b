package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** Models saved in each format version still open and score as they did. Never regenerate them. */
class FormatFixturesTest {
  @ParameterizedTest
  @CsvFileSource(resources = "/models/v1/expected.csv", numLinesToSkip = 1)
  void version1(String name, double x0, double x1, String outputs) throws IOException {
    Model model = Model.load(Path.of("src/test/resources/models/v1", name));
    Prediction prediction = model.predict(x0, x1);
    assertThat(model.classes().isEmpty() ? prediction.values() : prediction.probabilities())
        .containsExactly(
            Arrays.stream(outputs.split(" ", -1)).mapToDouble(Double::parseDouble).toArray(),
            within(1e-9));
    assertThat(model.summary().method()).isEqualTo("kernel");
    assertThat(model.summary().converged()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      nullValues = "NA",
      textBlock =
          """
          Adelie Penguin (Pygoscelis adeliae), MALE, Yes, 2007-11-11, 181, 3698.158, 3029.641
          Adelie Penguin (Pygoscelis adeliae), NA, Yes, 2007-11-16, NA, 3776.213, 3107.695
          Chinstrap penguin (Pygoscelis antarctica), FEMALE, No, 2007-11-28, 187, 3625.465, 2956.947
          """)
  void version1KeepsItsRawColumnsAndIntervals(
      String species, String sex, String full, String laid, String flipper, double mass, double low)
      throws IOException {
    Map<String, Object> row = new HashMap<>();
    row.put("Species", species);
    row.put("Sex", sex);
    row.put("Clutch Completion", full);
    row.put("Date Egg", laid);
    row.put("Flipper Length (mm)", flipper);
    Prediction prediction =
        Model.load(Path.of("src/test/resources/models/v1/raw-columns")).predict(row);
    assertThat(prediction.value()).isCloseTo(mass, within(1e-3));
    assertThat(prediction.lower(0.9)).isCloseTo(low, within(1e-3));
  }
}

package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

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
}

package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Saved splines still open and score as they did. Never regenerate them. */
class SplineFixturesTest {
  @ParameterizedTest
  @CsvFileSource(resources = "/models/v1/splines.csv", numLinesToSkip = 1)
  void version1(String name, String row, String outputs) throws IOException {
    Model model = Model.load(Path.of("src/test/resources/models/v1", name));
    assertThat(model.predict(numbers(row)).values())
        .containsExactly(numbers(outputs), within(1e-9));
    assertThat(model.summary().method()).isEqualTo("spline");
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }
}

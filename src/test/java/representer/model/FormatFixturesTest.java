package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Method;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.model.internal.Json;
import representer.model.internal.ModelFolder;
import representer.model.internal.Term;
import representer.store.LocalStore;

/** Models saved in each format version still open and score as they did. Never regenerate them. */
class FormatFixturesTest {
  private static final Path V1 = Path.of("src/test/resources/models/v1");

  private static Fitted fitted(String name) throws IOException {
    return ModelFolder.load(new LocalStore(V1.resolve(name)));
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  @Test
  void everyMethodHasOne() throws IOException {
    Set<String> methods = new HashSet<>();
    for (Path folder : ModelFuzzTest.fixtures()) {
      methods.add(Model.load(folder).summary().method());
    }
    methods.add(Model.load(V1.resolveSibling("v2/auto")).summary().method());
    methods.add(Model.load(V1.resolveSibling("v2/additive")).summary().method());
    assertThat(Methods.ALL).map(Method::name).isSubsetOf(methods);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/models/v1/expected.csv", numLinesToSkip = 1)
  void version1(String name, String method, String row, String outputs) throws IOException {
    Model model = Model.load(V1.resolve(name));
    Prediction prediction = model.predict(numbers(row));

    assertThat(model.classes().isEmpty() ? prediction.values() : prediction.probabilities())
        .containsExactly(numbers(outputs), within(1e-9));
    assertThat(model.summary().method()).isEqualTo(method);
  }

  /** A compressed stack of the lasso, six embedded networks and a learned kernel. */
  @ParameterizedTest
  @CsvSource({
    "0.3, -1, 0.2142771730921113, 0.48377670395115724",
    "40, -40, 0.2626487779943126, 0.5334158349239939"
  })
  void version2KeepsAStack(double x, double z, double high, double low) throws IOException {
    assertThat(Model.load(V1.resolveSibling("v2/auto")).predict(x, z).probabilities())
        .containsExactly(new double[] {high, low, 1 - high - low}, within(1e-9));
  }

  /** It has a weekday, a number that may be missing, a category and a pair. */
  @ParameterizedTest
  @CsvSource({"2024-02-10, 6.5, b, 6.000384535396259", "2024-03-05, NA, new, 3.1959399443697727"})
  void version2KeepsAnAdditiveModel(String day, String x, String g, double value)
      throws IOException {
    Model model = Model.load(V1.resolveSibling("v2/additive"));
    assertThat(model.predict(Map.of("day", day, "x", x, "g", g)).value())
        .isCloseTo(value, within(1e-9));
  }

  /** A key that was renamed would be read as 0, false or nothing. */
  @ParameterizedTest
  @MethodSource("representer.model.ModelFuzzTest#fixtures")
  void version1KeepsItsWholeSummary(Path folder) throws IOException {
    JsonObject saved =
        Json.GSON.fromJson(Files.readString(folder.resolve("model.json")), JsonObject.class);
    Fitted fitted = ModelFolder.load(new LocalStore(folder));

    assertThat(Json.GSON.toJsonTree(fitted.summary())).isEqualTo(saved.get("summary"));
    assertThat(Json.GSON.toJsonTree(fitted.settings())).isEqualTo(saved.get("settings"));
    assertThat(Json.GSON.toJsonTree(fitted.provenance())).isEqualTo(saved.get("provenance"));
  }

  @ParameterizedTest
  @CsvSource({"network, 6", "power, 7", "sigmoid, 4", "barron, 4", "deep-network, 0", "wide, 3"})
  void version1KeepsItsTerms(String name, int terms) throws IOException {
    Fitted fitted = fitted(name);

    assertThat(fitted.function().terms(fitted.units())).hasSize(terms);
  }

  @ParameterizedTest
  @CsvSource({"network, path, atoms", "tangent, network, network"})
  void version1sFlatEntriesBecomeAPart(String name, String part, String kind, @TempDir Path folder)
      throws IOException {
    Fitted old = fitted(name);
    ModelFolder.save(old, new LocalStore(folder), false);
    JsonObject function =
        Json.GSON
            .fromJson(Files.readString(folder.resolve("model.json")), JsonObject.class)
            .getAsJsonObject("function");
    Fitted again = ModelFolder.load(new LocalStore(folder));
    double[] row = new double[old.scaling().width()];
    Arrays.fill(row, 0.3);

    assertThat(function.getAsJsonObject("parts").getAsJsonObject(part).get("kind").getAsString())
        .isEqualTo(kind);
    assertThat(function.getAsJsonObject("arrays").keySet())
        .noneMatch(key -> key.startsWith("path_"));
    assertThat(again.outputs(row)).isEqualTo(old.outputs(row));
    assertThat(again.function().termsOnPath(0, again.units()))
        .isEqualTo(old.function().termsOnPath(0, old.units()));
    assertThat(again.function().termsOnPath(0, again.units()).isEmpty())
        .isEqualTo(!part.equals("path"));
  }

  @Test
  void version1KeepsALassosPath() throws IOException {
    Fitted fitted = fitted("atoms");

    assertThat(fitted.function().termsOnPath(0, fitted.units())).hasSize(1);
    assertThat(fitted.function().terms(fitted.units())).hasSize(1 + (int) fitted.summary().atoms());
  }

  /** The fixture is Haar's fit to 1, 1, 6, 2 at x = 0 to 3 and threshold 1. */
  @Test
  void version1KeepsAWaveletsCurveAndTerms() throws IOException {
    Model model = Model.load(V1.resolve("wavelet"));
    Fitted fitted = fitted("wavelet");

    assertThat(model.predict(-1.0).value()).isCloseTo(1, within(1e-12));
    assertThat(model.predict(2.0).value()).isCloseTo(6 - Math.sqrt(0.5), within(1e-12));
    assertThat(model.predict(2.5).value()).isCloseTo(4, within(1e-12));
    assertThat(fitted.function().terms(fitted.units()))
        .extracting(Term::atom)
        .containsExactly("haar(level 1, x0 near 3)");
  }

  @Test
  void version1KeepsARunOfFeatureNames() throws IOException {
    Model model = Model.load(V1.resolve("wide"));

    assertThat(model.features()).hasSize(20_000).endsWith("features_19999");
    assertThat(model.predictSparse(new int[] {3, 19_999}, new double[] {0.5, -1}).value())
        .isCloseTo(2.9592191464024244, within(1e-9));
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
    Prediction prediction = Model.load(V1.resolve("raw-columns")).predict(row);
    assertThat(prediction.value()).isCloseTo(mass, within(1e-3));
    assertThat(prediction.lower(0.9)).isCloseTo(low, within(1e-3));
  }

  /**
   * Each table holds what its release predicted for codes, missing cells, new levels and far rows.
   */
  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void eachVersionKeepsItsReadingOfCells(String version) throws IOException {
    Model model = Model.load(V1.resolveSibling(version).resolve("codes"));
    List<String> lines = Files.readAllLines(V1.resolveSibling(version).resolve("codes.csv"));
    assertThat(lines).hasSize(5);
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", -1);
      Prediction prediction =
          model.predict(Map.of("x", cells[0], "code", cells[1], "mark", cells[2], "at", cells[3]));
      assertThat(prediction.value()).isCloseTo(Double.parseDouble(cells[4]), within(1e-9));
      assertThat(prediction.lower(0.8))
          .isCloseTo(cells[5].isEmpty() ? Double.NaN : Double.parseDouble(cells[5]), within(1e-9));
    }
  }
}

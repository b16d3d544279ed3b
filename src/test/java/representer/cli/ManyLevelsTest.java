package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.model.Model;
import representer.spark.TestSpark;

/** A category of more levels than can be indicators, from the file to the prediction. */
class ManyLevelsTest {
  private static final int LEVELS = 1200;
  private static final String FIT = "fit lasso --path-length 6 --label y --json --overwrite ";

  @TempDir static Path temp;
  private static JsonObject fit;

  @BeforeAll
  static void fit() throws IOException {
    TestSpark.session();
    write("train.csv", 7200, 1, ManyLevelsTest::shop);
    write("test.csv", 2000, 2, ManyLevelsTest::shop);
    Files.setPosixFilePermissions(
        temp.resolve("train.csv"), PosixFilePermissions.fromString("rw-------"));
    fit = run(FIT + "--data @train.csv --model @model").json();
  }

  private static String shop(int level) {
    return level == 0 ? "" : "caf\u00e9 " + level;
  }

  private static double effect(int level) {
    return 2 * Math.cos(level);
  }

  /** The label is x, plus the level's effect, plus noise of deviation 0.3. */
  private static void write(String name, int rows, long seed, IntFunction<String> level)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    List<String> lines = new ArrayList<>(List.of("x,shop,y"));
    for (int i = 0; i < rows; i++) {
      int k = i < LEVELS ? i : random.nextInt(LEVELS);
      double x = random.nextDouble();
      lines.add(x + "," + level.apply(k) + "," + (x + effect(k) + 0.3 * random.nextGaussian()));
    }
    Files.write(temp.resolve(name), lines);
  }

  private static Outcome run(String line) {
    return Outcome.in(temp, line);
  }

  private static JsonObject category(JsonObject summary) {
    return summary.getAsJsonArray("columns").get(1).getAsJsonObject();
  }

  private static Path levelsFile(String model) throws IOException {
    try (Stream<Path> files = Files.list(temp.resolve(model))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("levels"))
          .findFirst()
          .orElseThrow();
    }
  }

  @Test
  void theModelScoresAlikeInEveryWay() throws IOException {
    run("predict --model @model --data @test.csv --output @scored.csv").succeeded();
    Model model = Model.load(temp.resolve("model"));
    List<String> rows = Files.readAllLines(temp.resolve("test.csv"));
    List<String> scored = Files.readAllLines(temp.resolve("scored.csv"));
    double squares = 0;
    for (int i = 1; i < rows.size(); i++) {
      String[] cells = rows.get(i).split(",", -1);
      double value = model.predict(Map.of("x", cells[0], "shop", cells[1])).value();
      String line = scored.get(i);
      assertThat(Double.parseDouble(line.substring(line.lastIndexOf(',') + 1)))
          .isCloseTo(value, within(1e-9));
      squares += Math.pow(value - Double.parseDouble(cells[2]), 2);
    }

    assertThat(Math.sqrt(squares / 2000)).isLessThan(0.38);
    assertThat(run("evaluate --model @model --data @test.csv --json").succeeded().out())
        .contains(String.valueOf(Math.sqrt(squares / 2000)).substring(0, 8));
    assertThat(model.predict(Map.of("x", 0.5, "shop", "new")).value()).isCloseTo(0.5, within(0.1));
    assertThat(model.predict(Map.of("x", 0.5, "shop", "NA")).value())
        .isCloseTo(0.5 + effect(0), within(0.6));
  }

  @Test
  void theLevelsAreInAFileAsPrivateAsTheTable() throws IOException {
    assertThat(category(fit).get("levelCount").getAsInt()).isEqualTo(LEVELS);
    assertThat(Files.readString(temp.resolve("model/model.json")))
        .doesNotContain("caf\u00e9", "caf\\u");
    assertThat(fit.get("holdsRows").getAsBoolean()).isTrue();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(levelsFile("model"))))
        .isEqualTo("rw-------");

    run(FIT + "--data @train.csv --model @altered").succeeded();
    byte[] bytes = Files.readAllBytes(levelsFile("altered"));
    bytes[bytes.length - 2]++;
    Files.write(levelsFile("altered"), bytes);
    assertThatThrownBy(() -> Model.load(temp.resolve("altered")))
        .hasMessageContaining("altered: restore it");
  }

  @Test
  void withoutStoredRowsRareLevelsAreNotEvenNamed() throws IOException {
    JsonObject guarded = run(FIT + "--data @train.csv --model @guarded --store-rows false").json();
    String names = new String(Files.readAllBytes(levelsFile("guarded")), StandardCharsets.UTF_8);
    List<String> rows = Files.readAllLines(temp.resolve("train.csv"));

    assertThat(guarded.get("holdsRows").getAsBoolean()).isFalse();
    for (int level = 1; level < 100; level++) {
      String cell = "," + shop(level) + ",";
      assertThat(names.contains(shop(level) + "\ufffd"))
          .isEqualTo(rows.stream().filter(row -> row.contains(cell)).count() >= 5);
    }
  }

  @Test
  void theOnlyLevelThatIsNotRareIsToldFromNewOnes() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>(List.of("x,shop,y"));
    for (int level = 1; level <= LEVELS; level++) {
      lines.add(random.nextDouble() + ",online,5");
      lines.add(random.nextDouble() + "," + shop(level) + ",0");
    }
    Files.write(temp.resolve("lone.csv"), lines);
    run("fit lasso --dictionary linear --lambda 0.001 --loss squared --label y --data @lone.csv --model @lone --store-rows false")
        .succeeded();
    Model model = Model.load(temp.resolve("lone"));

    assertThat(model.predict(Map.of("x", 0.5, "shop", "online")).value()).isCloseTo(5, within(0.1));
    assertThat(model.predict(Map.of("x", 0.5, "shop", "new")).value()).isCloseTo(0, within(0.1));
  }

  /** Its counts all but agree, so one row more is many deviations. */
  @Test
  void aPanelThatLacksOneRowIsScoredAsItWasFitted() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>(List.of("x,shop,y"));
    for (int i = 1; i < 5 * LEVELS; i++) {
      double x = random.nextDouble();
      lines.add(x + "," + shop(1 + i % LEVELS) + "," + (4 * x + effect(i % LEVELS)));
    }
    Files.write(temp.resolve("panel.csv"), lines);
    run("fit kernel --kernel gaussian --bandwidth 3 --lambda 1e-5 --size 100 --label y --data @panel.csv --model @panel")
        .succeeded();
    Model model = Model.load(temp.resolve("panel"));

    for (int level = 1; level < 10; level++) {
      assertThat(model.predict(Map.of("x", 0.8, "shop", shop(1 + level))).value())
          .isCloseTo(3.2 + effect(level), within(0.9));
    }
  }

  @Test
  void partitionsAndSkippedRowsChangeNothing() throws IOException {
    Files.writeString(
        temp.resolve("bad.csv"), Files.readString(temp.resolve("train.csv")) + "oops,other,1\n");
    JsonObject other =
        run(FIT + "--data @bad.csv --model @other --partitions 3 --bad-rows skip").json();

    assertThat(category(other)).isEqualTo(category(fit));
    assertThat(other.get("objective").getAsDouble())
        .isCloseTo(fit.get("objective").getAsDouble(), within(1e-6));
  }

  @Test
  void longNumbersStayApart() throws IOException {
    write("ids.csv", 7200, 1, level -> String.valueOf(9_000_000_000_000_000_000L + level));
    run(FIT + "--data @ids.csv --model @ids --categorical shop").succeeded();
    Model model = Model.load(temp.resolve("ids"));

    for (int level = 0; level < 10; level++) {
      assertThat(model.predict(Map.of("x", 0, "shop", 9_000_000_000_000_000_000L + level)).value())
          .isCloseTo(effect(level), within(0.6));
    }
  }

  @Test
  void anIdentifierIsRefusedUnlessMarkedAndThenIgnored() throws IOException {
    write("unique.csv", LEVELS, 1, level -> "id" + level);
    run(FIT + "--data @unique.csv --model @unique").isRefusal("'shop' looks like an identifier");
    run(FIT + "--data @unique.csv --model @unique --categorical shop --min-ratio 0.01").succeeded();
    Model model = Model.load(temp.resolve("unique"));

    assertThat(model.predict(Map.of("x", 0.5, "shop", "id3")).value())
        .isEqualTo(model.predict(Map.of("x", 0.5, "shop", "new")).value());
  }

  @Test
  void itIsInspectedReportedAndCompared() throws IOException {
    JsonObject inspected =
        run("inspect --model @model --data @test.csv --json --report @page.html").json();

    // The effects have variance 2, and x has 1 / 12.
    assertThat(inspected.getAsJsonObject("columnImportance").get("shop").getAsDouble())
        .isCloseTo(0.96, within(0.02));
    assertThat(Files.readString(temp.resolve("page.html")))
        .contains("The effect of shop", "commonest of 1,200");
    run("compare --methods linear --data @train.csv --label y --model @best").succeeded();
    assertThat(Model.load(temp.resolve("best")).predict(Map.of("x", 0, "shop", shop(3))).value())
        .isCloseTo(effect(3), within(0.6));
  }

  @Test
  void aNetworkIsNotBuiltOnAcrossCodes() {
    String network =
        "fit network --hidden 4 --epochs 2 --lambda 1e-4 --label y --data @train.csv --model ";
    run(network + "@coded").succeeded();
    run(network + "@plain --drop shop").succeeded();

    run("fit network --label y --data @train.csv --model @next --start @coded --drop shop")
        .isRefusal("networks read embedded columns or coded categories");
    run("fit kernel --network @plain --label y --data @train.csv --model @next")
        .isRefusal("cannot code the many levels of 'shop'");
  }

  @Test
  void categoriesThatTogetherAreTooWideAreCoded() throws IOException {
    List<String> lines = new ArrayList<>(List.of("a,b,c,d,e,f,g,h,i,j,k,y"));
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 3000; i++) {
      lines.add(
          String.join(",", random.ints(11, 0, 999).mapToObj(k -> "v" + k).toList()) + "," + i % 7);
    }
    Files.write(temp.resolve("wide.csv"), lines);

    assertThat(
            category(
                    run("fit kernel --kernel gaussian --bandwidth 3 --lambda 0.1 --approximation features --size 32 --label y --json --data @wide.csv --model @wide")
                        .json())
                .has("levelCount"))
        .isTrue();
  }
}

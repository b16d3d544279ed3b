package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.Method;
import representer.method.Methods;
import representer.spark.StockSpark;

/** The pages as Chromium lays them out, for a table whose names and classes are markup. */
@Tag("browser")
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BrowserTest {
  private static final int DESKTOP = 1200;
  private static final int PHONE = 390;
  private static final String SCRIPT = "<script>ran=1</script>";
  private static final String IMAGE = "</svg><img/src=a.png>";

  private static final String SURVEY =
      """
      ({
        ran: 'ran' in window,
        active: document.querySelectorAll('script, img, iframe, link, object, a').length,
        text: document.body.innerText,
        overflows: document.documentElement.scrollWidth > innerWidth,
        charts: [...document.querySelectorAll('figure')].map(figure => {
          const box = figure.querySelector('svg').getBoundingClientRect();
          const texts = [...figure.querySelectorAll('text')].filter(text => text.textContent);
          const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
          const outside = ({left, right, top, bottom}) =>
            left < box.left - 2 || right > box.right + 2 || top < box.top - 2 || bottom > box.bottom + 2;
          return {
            caption: figure.querySelector('figcaption').innerText,
            fontSize: Math.min(...texts.map(text => {
              const {a, b} = text.getScreenCTM();
              return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
            })),
            overlapping: texts.filter(a => texts.some(b => a != b && meet(a.getBoundingClientRect(), b.getBoundingClientRect())))
              .map(text => text.textContent),
            marks: [...figure.querySelectorAll('.data :is(path, circle)')].filter(mark => mark.getTotalLength() > 0).length,
            words: texts.filter(text => /[a-z]/.test(text.textContent)).length,
            clipped: texts.filter(text => outside(text.getBoundingClientRect())).map(text => text.textContent)
          };
        })
      })""";

  @TempDir static Path temp;
  private static Chromium chromium;

  @BeforeAll
  static void start() throws IOException {
    StockSpark.session();
    chromium = new Chromium(temp.resolve("profile"));
    SplittableRandom random = new SplittableRandom(0);
    List<String> lines = new ArrayList<>(List.of(SCRIPT + "," + IMAGE + ",y,class"));
    for (int i = 0; i < 128; i++) {
      double u = i / 64.0 - 1;
      double v = random.nextGaussian();
      double y = Math.abs(u) + random.nextGaussian() / 10;
      lines.add(u + "," + v + "," + y + "," + (y + v / 4 > 0.5 ? SCRIPT : IMAGE));
    }
    Files.write(temp.resolve("table.csv"), lines);
  }

  @AfterAll
  static void stop() throws IOException {
    chromium.close();
  }

  static Stream<String> methods() {
    return Methods.ALL.stream().map(Method::name);
  }

  @ParameterizedTest
  @MethodSource("methods")
  void aCurve(String method) throws IOException {
    String fit =
        "fit %s --label y --drop class,%s --time-limit 2 --model @%1$s".formatted(method, IMAGE);

    assertThat(check(fit, method)).contains("The fitted curve", "Residuals of y");
  }

  @Test
  void aSurfaceOfClasses() throws IOException {
    assertThat(check("fit kernel --label class --drop y --model @classes", "classes"))
        .contains("The fitted surface", "Calibration", IMAGE);
  }

  @Test
  void aComparison() throws IOException {
    String compare =
        "compare --label y --drop class --methods linear,spline,boosting --time-limit 6 --test @table.csv";

    assertThat(check(compare, "compare"))
        .contains("The ranking", "The fitted surface", "spline")
        .containsPattern("boosting\\s+[\\d.]+ \\+/- ");
  }

  @Test
  void aStudy() throws IOException {
    Files.writeString(
        temp.resolve("study.conf"),
        """
        title = "%1$s", rows = [64, 256], replicates = 2, measures = [risk, norm], worst-case = "%2$s"
        targets { "%2$s" { target = kink } }
        estimators { "%1$s" { method = spline, order = [1, 2] } }
        """
            .formatted(SCRIPT, IMAGE));
    Outcome.in(temp, "study @study.conf --output @study").succeeded();
    assertThat(check(temp.resolve("study/report.html")))
        .contains(IMAGE + ": risk against rows", "worst-case: norm against rows", "95% interval");
  }

  @Test
  void theChecksWouldNoticeMarkup() throws IOException {
    Path page = Files.writeString(temp.resolve("raw.html"), "<body>" + SCRIPT + IMAGE);

    Chromium.Visit visit = chromium.visit(page, DESKTOP, SURVEY);

    assertThat(visit.value().get("ran").getAsBoolean()).isTrue();
    assertThat(visit.requests()).anyMatch(url -> url.endsWith("a.png"));
  }

  private static String check(String command, String name) throws IOException {
    Path page = temp.resolve(name + ".html");
    Outcome.in(temp, command + " --data @table.csv --report " + page).succeeded();
    return check(page);
  }

  /** Checks what holds of every page, and returns its text. */
  private static String check(Path page) throws IOException {
    check(page, PHONE);
    return check(page, DESKTOP);
  }

  private static String check(Path page, int width) throws IOException {
    Chromium.Visit visit = chromium.visit(page, width, SURVEY);

    JsonObject seen = visit.value();
    assertThat(visit.requests()).containsExactly(page.toUri().toString());
    assertThat(seen.get("ran").getAsBoolean()).isFalse();
    assertThat(seen.get("active").getAsInt()).isZero();
    assertThat(seen.get("overflows").getAsBoolean()).isFalse();
    assertThat(seen.getAsJsonArray("charts").asList())
        .map(JsonElement::getAsJsonObject)
        .hasSizeGreaterThanOrEqualTo(3)
        .allSatisfy(
            chart -> {
              assertThat(chart.get("caption").getAsString()).matches(".+ .+\\.");
              assertThat(chart.get("fontSize").getAsDouble()).isGreaterThan(10);
              assertThat(chart.getAsJsonArray("overlapping")).isEmpty();
              assertThat(chart.get("marks").getAsInt()).as("data drawn").isPositive();
              assertThat(chart.get("words").getAsInt()).as("axis labels").isGreaterThanOrEqualTo(2);
              assertThat(chart.getAsJsonArray("clipped")).isEmpty();
            });
    String text = seen.get("text").getAsString();
    assertThat(text).contains(SCRIPT).doesNotContain("NaN", "Infinity");
    return text;
  }
}

package representer.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.Launcher;
import representer.model.Model;

/** Types each {@code sh} block of a page into a shell, and looks for what the page says follows. */
@Tag("cluster")
class ManualCommandsTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)```sh\n(.*?)```\n(?:```text\n(.*?)```\n)?");

  @TempDir Path folder;

  private void follow(String page) throws IOException {
    Launcher shell = new Launcher().through(Path.of("bash")).in(folder);
    shell
        .run(
            "-c",
            "cp -R \"$0/jobs\" \"$0/data-samples\" . && ln -s \"$0/spark-submit.sh\" .",
            Launcher.ROOT)
        .succeeded();
    var blocks = BLOCK.matcher(Files.readString(Launcher.ROOT.resolve(page))).results().toList();
    assertThat(blocks).isNotEmpty();
    for (var block : blocks) {
      String shown = block.group(2) == null ? "" : block.group(2);
      Launcher.Result result = shell.run("-ec", block.group(1));
      assertThat(result.exitCode())
          .as(result.stderr())
          .isEqualTo(shown.startsWith("error:") ? 2 : 0);
      assertThat(words(result.stderr() + result.stdout())).containsAll(words(shown));
    }
    // JUnit warns of a link that leads out of its temporary folder.
    Files.delete(folder.resolve("spark-submit.sh"));
  }

  /** Figures may differ in their last digits from one processor to another. */
  private static List<String> words(String text) {
    return text.lines()
        .map(line -> line.replaceAll("-?\\d[\\d.]*([eE]-?\\d+)?", "0").replaceAll(" +", " "))
        .toList();
  }

  @Test
  void theReadmeRuns() throws IOException {
    follow("README.md");
    assertThat(Files.readAllLines(folder.resolve("output/predictions.csv"))).hasSize(207);
  }

  @Test
  void theWorkedExampleRunsAndItsModelIsServedWithOnlyTheJar() throws IOException {
    follow("docs/example.md");
    Path saved = folder.resolve("output/mass");
    String bird =
        "Species=Gentoo penguin (Pygoscelis papua);Sex=MALE;Island=Biscoe;Clutch Completion=Yes;Date Egg=2008-11-04;Culmen Length (mm)=49;Culmen Depth (mm)=16;Flipper Length (mm)=";
    List<String> answers =
        new Launcher()
            .java()
            .run(
                "-cp",
                "target/representer.jar",
                "examples/serving/src/main/java/example/Serve.java",
                saved,
                bird + "222",
                bird)
            .succeeded()
            .stdout()
            .lines()
            .toList();
    assertThat(Model.load(saved).features()).hasSize(8);
    // Male Gentoos weigh 5.5 kg on average.
    assertThat(Double.parseDouble(answers.get(0).replaceAll("[\\[\\]]", "")))
        .isBetween(5200.0, 5800.0);
    assertThat(answers.get(1)).endsWith("unsure of [Flipper Length (mm)]");
  }
}

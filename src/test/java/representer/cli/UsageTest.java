package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.BadInputException;
import representer.Version;
import representer.cli.call.Cluster;
import representer.cli.call.Command;
import representer.cli.call.Flag;
import representer.cli.command.Commands;
import representer.cli.command.Job;
import representer.cli.command.JobFile;
import representer.cli.command.Parser;
import representer.cli.view.ProgressView;
import representer.spark.Registrator;

/** Everything here is settled before Spark would start. */
class UsageTest {
  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          fitt | did you mean 'fit'?
          fit | one of: auto, kernel
          fit kernel --label y | needs --data
          fit kernel --data @t.csv --label y | needs --model
          fit kernel --data @t.csv --model @m | --label
          fit kernel --data @t.csv --lamda 1 | did you mean '--lambda'?
          fit kernel --data @t.csv --lambda -1 | --lambda must be
          fit kernel --data @t.csv --master local | put it before the command
          fit kernel --data @t.csv --delimiter :: | --delimiter must be
          fit kernel --data @none.csv --label y --model @m | no file or folder
          fit kernel --data @t.csv --label yy --model @m | did you mean 'y'?
          fit kernel --data @t.csv --label y --features x,y --model @m | named twice
          fit kernel --data @t.csv --label y --model @m --test @none.csv | none.csv
          fit kernel --data @t.csv --label y --model @ | not a model
          fit kernel --data @t.csv --label y --model @m --folds 3 --fold-column x | only one of
          predict --data @t.csv --model @m --output @o.csv | no model
          generate friedman1 --rows 1.5 --output @o.csv | --rows must be
          generate friedman1 --rows 5 --dimension 4 --output @o.csv | --dimension must be
          generate friedman1 --rows 5 --output @t.csv | --overwrite
          run | JOB.conf
          run @none.conf | no job file
          run @t.csv --set seed | KEY=VALUE
          """)
  void refusesAWrongCall(String line, String message) throws IOException {
    Files.writeString(temp.resolve("t.csv"), "x,y\n1,2\n");
    Outcome outcome = Outcome.in(temp, line);
    outcome.isRefusal(message);
    assertThat(outcome.out()).isEmpty();
  }

  @Test
  void everyCommandHasHelpWhoseExampleParses() {
    for (Command command : Commands.all()) {
      assertThat(Outcome.in(temp, command.words() + " --help").succeeded().out())
          .contains(command.example())
          .contains(command.flags().stream().map(Flag::typed).toList());
      Job example =
          new Parser(new PrintWriter(new StringWriter()), Commands.all(), word -> true)
              .parse((command.words() + " " + command.example()).split(" "))
              .orElseThrow();
      assertThat(command.settings(example.given()).asText()).containsAllEntriesOf(example.given());
    }
    assertThat(Outcome.of("--version").succeeded().out()).contains(Version.current());
  }

  private Job job(String text, Map<String, String> overrides) throws IOException {
    return JobFile.read(
        Files.writeString(temp.resolve("job.conf"), text).toString(),
        overrides,
        new Configuration());
  }

  @Test
  void aJobFileGivesFlagsAndItsOwnPathsStartFromItsFolder() throws IOException {
    Job job =
        job(
            "\uFEFFmethod = kernel\ndata = \"in/t.csv\"\nmodel = m\ntest = t\nlabel = [a, 1.50]\nno-header = true\nseed = 1",
            Map.of("model", "here", "test", "", "seed", "2"));
    assertThat(job.command().words()).isEqualTo("fit kernel");
    assertThat(job.given())
        .isEqualTo(
            Map.of(
                "data",
                temp + "/in/t.csv",
                "model",
                "here",
                "label",
                "a,1.50",
                "no-header",
                "true",
                "seed",
                "2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          method = kernel, bandwith = 1 | did you mean 'bandwidth'?
          method = kernal | did you mean 'kernel'?
          command = predit | did you mean 'predict'?
          command = generate | needs the key 'target'
          method = kernel, kernel { depth = 2 } | keys are flat
          include "other.conf" | cannot include
          label = [y | job.conf: 1
          """)
  void refusesAWrongJobFile(String text, String message) {
    assertThatThrownBy(() -> job(text, Map.of()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void sparksDefaultsGiveWayToTheUsers() {
    SparkConf bare = Cluster.withDefaults(new SparkConf(false));
    assertThat(bare.get("spark.master")).isEqualTo("local[*]");
    assertThat(bare.get("spark.kryo.registrator")).isEqualTo(Registrator.class.getName());
    SparkConf own =
        Cluster.withDefaults(
            new SparkConf(false).setMaster("local[1]").set("spark.serializer", "mine"));
    assertThat(own.get("spark.master")).isEqualTo("local[1]");
    assertThat(own.get("spark.serializer")).isEqualTo("mine");
  }

  @Test
  void aLogGetsFewProgressLinesWithTheTimeLeft() {
    StringWriter log = new StringWriter();
    long[] nanos = {0};
    try (ProgressView view = new ProgressView(new PrintWriter(log), false, () -> nanos[0])) {
      for (int tenth = 0; tenth < 100; tenth++) {
        nanos[0] = tenth * 100_000_000L;
        view.update("fitting", "", tenth / 200.0);
      }
    }
    assertThat(log.toString().lines())
        .containsExactly("  0% fitting", " 25% fitting (about 15 s left)");
  }

  @Test
  void substitutionsAreLimitedByWhatTheyCouldGrowTo() throws IOException {
    String start = "method = kernel, label = y\n";
    String sixteen = "features = " + "${label}".repeat(16) + "\n";
    assertThat(job(start + sixteen + "# ${label} ${HOME}", Map.of()).given())
        .containsEntry("features", "y".repeat(16));
    assertThatThrownBy(() -> job(start + sixteen + "drop = ${label}", Map.of()))
        .hasMessageContaining("more than 16 substitutions");
    String wide = "drop = " + "x".repeat(100_000) + "\n";
    assertThatThrownBy(() -> job(start + wide + sixteen, Map.of()))
        .hasMessageContaining("too long for its 16 substitutions");
    assertThat(job(start + wide + "weight = ${label}", Map.of()).given())
        .containsEntry("weight", "y");
  }

  @Test
  void aLocalJobIsFoundWhateverTheDefaultFileSystem() throws IOException {
    Path file =
        Files.writeString(
            temp.resolve("job.conf"), "method = kernel, data = t.csv, label = y, model = m");
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", "unknown:///");
    assertThat(JobFile.read(file.toString(), Map.of(), conf).given())
        .containsEntry("data", "file:" + temp + "/t.csv");
    Outcome.in(temp, "run @job.conf").isRefusal("start from that file's folder");
  }
}

package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What users' programs may rely on is listed a line at a time, and no line may ever stop being
 * true. Run the tests with -Dmanual=write to add new lines; that removes none.
 */
final class Promises {
  private static final Path FOLDER = Path.of("src/test/resources/interface");

  private Promises() {}

  static void check(String file, Stream<String> facts) throws IOException {
    Path list = FOLDER.resolve(file);
    Set<String> now = facts.collect(Collectors.toCollection(TreeSet::new));
    assertThat(Files.readAllLines(list).stream().filter(line -> !now.contains(line)))
        .as("promises broken")
        .isEmpty();
    if ("write".equals(System.getProperty("manual"))) {
      Files.write(list, now);
    }
    Files.readAllLines(list).forEach(now::remove);
    assertThat(now).as("new promises, which -Dmanual=write records").isEmpty();
  }
}

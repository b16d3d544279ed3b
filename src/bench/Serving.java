package representer.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import representer.model.Model;

/** Prints, as JSON, how fast one thread scores the raw text rows of a plain CSV file. */
public final class Serving {
  private static final long PHASE_NANOS = 1_000_000_000;

  private Serving() {}

  public static void main(String[] arguments) throws IOException {
    Model model = Model.load(Path.of(arguments[0]));
    List<String> lines = Files.readAllLines(Path.of(arguments[1]));
    String[] names = lines.get(0).split(",", -1);
    List<Map<String, String>> rows = lines.stream().skip(1).map(line -> row(names, line)).toList();

    long[] nanos = new long[rows.size()];
    double checksum = 0;
    // All but the last sweep are for the compiler.
    for (long end = System.nanoTime() + 2 * PHASE_NANOS; System.nanoTime() < end; ) {
      for (int i = 0; i < nanos.length; i++) {
        long start = System.nanoTime();
        checksum += model.predict(rows.get(i)).value();
        nanos[i] = System.nanoTime() - start;
      }
    }
    Arrays.sort(nanos);

    long fastest = Long.MAX_VALUE;
    checksum += model.predictAll(rows).get(0).value();
    for (long end = System.nanoTime() + 2 * PHASE_NANOS; System.nanoTime() < end; ) {
      long start = System.nanoTime();
      checksum += model.predictAll(rows).get(0).value();
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    System.out.println(
        "{\"median\": %s, \"p99\": %s, \"rate\": %s, \"checksum\": %s}"
            .formatted(
                nanos[nanos.length / 2] / 1e3,
                nanos[nanos.length * 99 / 100] / 1e3,
                1e9 * rows.size() / fastest,
                checksum));
  }

  private static Map<String, String> row(String[] names, String line) {
    String[] cells = line.split(",", -1);
    Map<String, String> row = new HashMap<>();
    for (int c = 0; c < names.length; c++) {
      row.put(names[c], cells[c]);
    }
    return row;
  }
}

package representer.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A small table of every kind of column, as lines of text. Each change gives a new one. */
record Sheet(List<String> lines) {
  private static final List<String> SHOPS = List.of("north", "south", "=SUM(A1)");

  /** Sales are 2 size + 3 if open + 0, 5 or 10 for the shop + 4 a year since 2020, plus noise. */
  static Sheet of(int rows, double noise, long seed) {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>(List.of("size,shop,open,day,sales"));
    for (int i = 0; i < rows; i++) {
      double size = random.nextInt(1000) / 100.0;
      int shop = random.nextInt(SHOPS.size());
      boolean open = random.nextBoolean();
      int days = random.nextInt(1000);
      double sales =
          2 * size
              + 5 * shop
              + (open ? 3 : 0)
              + 4 * days / 365.2425
              + noise * random.nextGaussian();
      lines.add(
          String.format(
              Locale.ROOT,
              "%.2f,%s,%s,%s,%.6f",
              size,
              SHOPS.get(shop),
              open,
              LocalDate.of(2020, 1, 1).plusDays(days),
              sales));
    }
    return new Sheet(lines);
  }

  /** Takes a line as an editor numbers it, and a column from 0. */
  Sheet withCell(int line, int column, String text) {
    String[] cells = lines.get(line - 1).split(",", -1);
    cells[column] = text;
    List<String> changed = new ArrayList<>(lines);
    changed.set(line - 1, String.join(",", cells));
    return new Sheet(changed);
  }

  Sheet without(Integer... numbers) {
    List<String> changed = new ArrayList<>(lines);
    Arrays.stream(numbers).sorted((a, b) -> b - a).forEach(line -> changed.remove(line - 1));
    return new Sheet(changed);
  }

  Sheet under(String title) {
    List<String> changed = new ArrayList<>(lines);
    changed.add(0, title);
    return new Sheet(changed);
  }

  Sheet with(String name, UnaryOperator<String> ofLine) {
    List<String> changed = lines.stream().map(line -> line + ",").collect(Collectors.toList());
    for (int i = 0; i < lines.size(); i++) {
      changed.set(i, changed.get(i) + (i == 0 ? name : ofLine.apply(i + "," + lines.get(i))));
    }
    return new Sheet(changed);
  }

  Sheet map(UnaryOperator<String> change) {
    return new Sheet(lines.stream().map(change).toList());
  }

  void save(Path file) {
    try {
      Files.write(file, lines);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

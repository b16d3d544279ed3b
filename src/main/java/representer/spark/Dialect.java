package representer.spark;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.Serializable;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;

/** How a line of delimited text splits into cells, by the parser that Spark's reader uses. */
record Dialect(String delimiter) implements Serializable {
  static final Dialect COMMA = new Dialect(",");

  /** Commas come late, as a file with semicolons may hold decimal commas. */
  private static final List<String> USUAL = List.of("\t", ";", "|", ",", " ");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"(?!\\S)|\\S+");
  static final int MOST_COLUMNS = 100_000;

  /** Picks the delimiter that splits most lines, and then the one that splits them most evenly. */
  static Dialect of(List<String> lines) {
    Dialect best = COMMA;
    long bestScore = 0;
    for (String delimiter : USUAL) {
      Dialect dialect = new Dialect(delimiter);
      List<String[]> rows =
          lines.stream().map(dialect.splitter()).filter(cells -> filled(cells) > 0).toList();
      long split = rows.stream().filter(cells -> filled(cells) > 1).count();
      long even = rows.stream().filter(cells -> cells.length == rows.get(0).length).count();
      long score = split * (lines.size() + 1) + even;
      // Spaces also stand inside cells, so they must do much better to win.
      boolean wins = dialect.isSpaces() ? score > 2 * bestScore : score > bestScore;
      if (2 * split > rows.size() && wins) {
        best = dialect;
        bestScore = score;
      }
    }
    return best;
  }

  static long filled(String[] cells) {
    return Arrays.stream(cells).filter(cell -> !cell.isBlank()).count();
  }

  /** Spark's CSV reader cannot take a run of spaces as one delimiter. */
  boolean isSpaces() {
    return delimiter.equals(" ");
  }

  /** Returns a function for one thread, from a record's text to its cells. */
  Function<String, String[]> splitter() {
    if (isSpaces()) {
      return line ->
          WORD.matcher(line)
              .results()
              .map(word -> word.group(word.group(1) == null ? 0 : 1))
              .toArray(String[]::new);
    }
    CsvParser parser = parser();
    return line -> Objects.requireNonNullElse(parser.parseLine(line), new String[0]);
  }

  /** Returns the records of a text, in which a quoted cell may span lines. */
  List<String[]> records(String text) {
    return isSpaces()
        ? text.lines().map(splitter()).toList()
        : parser().parseAll(new StringReader(text));
  }

  private CsvParser parser() {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.getFormat().setLineSeparator("\n");
    settings.setCommentProcessingEnabled(false);
    settings.trimValues(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setMaxColumns(MOST_COLUMNS);
    settings.setMaxCharsPerColumn(-1);
    settings.setReadInputOnSeparateThread(false);
    return new CsvParser(settings);
  }
}

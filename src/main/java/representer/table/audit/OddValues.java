package representer.table.audit;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import representer.Message;
import representer.table.Cells;
import representer.table.Input;

/** Words for the levels and cells of a column that look like mistakes. */
final class OddValues {
  /** Levels are checked for other spellings of each other up to this many. */
  private static final int MOST_COMPARED = 50_000;

  private OddValues() {}

  /** Warns of the first two levels that differ only in case, spaces or a full stop. */
  static List<Message> respellings(Input input) {
    Map<String, String> seen = new HashMap<>();
    for (String level :
        input.levels().size() > MOST_COMPARED ? List.<String>of() : input.levels()) {
      String folded = Normalizer.normalize(level, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
      String other = seen.put(folded.replaceAll("\\s+|\\.$", ""), level);
      if (other != null) {
        return List.of(
            Message.of(
                "column '%s' has both %s and %s, which are taken as two categories",
                input.name(), Cells.quoted(other), Cells.quoted(level)));
      }
    }
    return List.of();
  }

  /** Starts a sentence on the outliers of a column, up to what becomes of them. */
  static String setAside(String name, Extremes.Core core, long cells, String unit) {
    return "in column '%s', %s %s far from all the rest (%s%s), and %s "
        .formatted(
            name,
            cells,
            cells == 1 ? "cell lies" : "cells lie",
            unit,
            core.outliers().stream()
                .map(
                    value ->
                        Math.abs(value) < 1e15
                            ? Cells.canonical(unit.isEmpty() ? value : Math.floor(value))
                            : value.toString())
                .collect(Collectors.joining(", ")),
            cells == 1 ? "is" : "are");
  }
}

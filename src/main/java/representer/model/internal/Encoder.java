package representer.model.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.table.Columns;
import representer.table.Input;

/** Turns raw rows into a model's features, outside Spark. */
public final class Encoder {
  private final List<Input> inputs;
  private final List<String> names;

  public Encoder(Columns columns) {
    inputs = columns.raw();
    names = columns.rawNames();
  }

  /** Returns the columns that a raw row must have. */
  public List<String> names() {
    return names;
  }

  /** Writes from {@code into[at]} on, and returns the columns whose cells were unfamiliar. */
  public List<String> encode(Map<String, ?> row, double[] into, int at) {
    return encode(c -> cell(row, names.get(c)), into, at);
  }

  /** The same, for cells in the order of {@link #names()}. */
  public List<String> encode(double[] cells, double[] into) {
    return encode(c -> cells[c], into, 0);
  }

  private List<String> encode(IntFunction<@Nullable Object> cells, double[] into, int at) {
    List<String> unfamiliar = new ArrayList<>();
    for (int c = 0, next = at; c < names.size(); c++) {
      Input input = inputs.get(c);
      if (input.encode(cells.apply(c), into, next) != Input.Remark.NONE) {
        unfamiliar.add(input.name());
      }
      next += input.width();
    }
    return unfamiliar;
  }

  /** Refuses a row that lacks the column. */
  public static @Nullable Object cell(Map<String, ?> row, String name) {
    Object cell = row.get(name);
    if (cell == null && !row.containsKey(name)) {
      throw BadInputException.of("the row has no value for '%s'", name);
    }
    return cell;
  }
}

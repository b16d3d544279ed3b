package representer.table;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;

/**
 * The columns whose effect is known. They are no features, and are read again at scoring. Its
 * components are saved in models.
 *
 * @param exposure multiplies the mean, so its log is added to the function's outputs
 * @param offset is added to them
 */
public record OffsetColumns(@Nullable String exposure, @Nullable String offset)
    implements Serializable {
  public static final OffsetColumns NONE = new OffsetColumns(null, null);

  public boolean isEmpty() {
    return exposure == null && offset == null;
  }

  public List<String> names() {
    return isEmpty() ? List.of() : Stream.of(exposure, offset).filter(Objects::nonNull).toList();
  }

  /** Returns what each of {@link #names} adds to a row's outputs, given its cell by name. */
  public double[] terms(Function<String, @Nullable Object> cells, Missing missing) {
    return isEmpty()
        ? new double[0]
        : names().stream().mapToDouble(name -> term(name, cells.apply(name), missing)).toArray();
  }

  /** An exposure of 0 gives minus infinity. */
  private double term(String name, @Nullable Object cell, Missing missing) {
    double value = Cells.number(cell);
    boolean multiplies = name.equals(exposure);
    if (Double.isNaN(value) || missing.hasNumber(value) || (multiplies && value < 0)) {
      throw new BadInputException(
          cell instanceof Numeral.InDoubt
              ? Cells.notANumber(name, cell)
              : Message.of(
                  "%s%s, but every row needs %s",
                  Cells.describe(name, cell),
                  missing.hasNumber(value) ? ", which means missing" : "",
                  multiplies ? "an exposure of 0 or more" : "a finite number as its offset"),
          null);
    }
    return multiplies ? Math.log(value) : value;
  }
}

package representer.options;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;

/**
 * One setting of a fit.
 *
 * @param name the flag without its dashes, which is also the job-file key
 * @param type Double, Integer, Long, Boolean or String
 * @param label what stands for the value in help
 * @param range the values allowed, in words that follow "must be"
 * @param fallback the default as text; null if the option is simply off until given
 * @param parser gives the value of a text, or nothing if it is out of range
 */
public record Option<T>(
    String name,
    Class<T> type,
    String label,
    String range,
    @Nullable String fallback,
    String help,
    Function<String, Optional<T>> parser) {

  /** The default of an option that the fit chooses for itself. */
  public static final String AUTO = "auto";

  public static Option<Double> number(
      String name, String range, DoublePredicate allowed, @Nullable String fallback, String help) {
    Function<String, Optional<Double>> parser =
        text ->
            decimal(text)
                .map(BigDecimal::doubleValue)
                .filter(value -> Double.isFinite(value) && allowed.test(value));
    return new Option<>(name, Double.class, "NUMBER", range, fallback, help, parser);
  }

  public static Option<Double> positive(String name, @Nullable String fallback, String help) {
    return number(name, "a number above 0", value -> value > 0, fallback, help);
  }

  public static Option<Integer> integer(
      String name, int least, int most, @Nullable String fallback, String help) {
    Function<String, Optional<Integer>> parser =
        text -> whole(text).filter(value -> value >= least && value <= most).map(Long::intValue);
    String range = "a whole number from " + least + " to " + most;
    return new Option<>(name, Integer.class, "N", range, fallback, help, parser);
  }

  public static Option<Long> longInteger(String name, String fallback, String help) {
    return new Option<>(name, Long.class, "N", "a whole number", fallback, help, Option::whole);
  }

  public static Option<Boolean> toggle(String name, boolean fallback, String help) {
    return toggle(name, String.valueOf(fallback), help);
  }

  /** Its default is {@code true}, {@code false} or {@link #AUTO}. */
  public static Option<Boolean> toggle(String name, String fallback, String help) {
    Function<String, Optional<Boolean>> parser =
        text -> oneOf(List.of("true", "false"), text).map(Boolean::valueOf);
    return new Option<>(name, Boolean.class, "true|false", "true or false", fallback, help, parser);
  }

  /** An option that is {@code auto} by default, or one of the given words. */
  public static Option<String> choice(String name, List<String> words, String help) {
    return choice(name, words, AUTO, help);
  }

  /** A choice whose default is one of its words. */
  public static Option<String> choice(
      String name, List<String> words, String fallback, String help) {
    String label = String.join("|", words);
    String range = "one of " + String.join(", ", words);
    return new Option<>(
        name, String.class, label, range, fallback, help, text -> oneOf(words, text));
  }

  /** An option whose text goes through {@code check}, which may throw its own error. */
  public static Option<String> text(
      String name,
      String label,
      @Nullable String fallback,
      Function<String, String> check,
      String help) {
    Function<String, Optional<String>> parser =
        text -> Optional.of(text).filter(given -> !given.isEmpty()).map(check);
    return new Option<>(name, String.class, label, "a name", fallback, help, parser);
  }

  /** An option that takes any text, and is off until given. */
  public static Option<String> text(String name, String label, String help) {
    return text(name, label, null, text -> text, help);
  }

  public Option<T> labelled(String other) {
    return new Option<>(name, type, other, range, fallback, help, parser);
  }

  /** Returns its name as the argument of a message. */
  public Message flag() {
    return Message.of("--" + name);
  }

  public boolean allowsAuto() {
    return AUTO.equals(fallback);
  }

  /** Returns the value that a text stands for, or nothing for {@code auto}. */
  public Optional<T> parse(String text) {
    if (allowsAuto() && text.strip().equalsIgnoreCase(AUTO)) {
      return Optional.empty();
    }
    Optional<T> value = parser.apply(text);
    if (value.isEmpty()) {
      throw BadInputException.of(
          "%s must be %s%s, not '%s'", flag(), range, allowsAuto() ? ", or auto" : "", text);
    }
    return value;
  }

  private static Optional<String> oneOf(List<String> words, String text) {
    return Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(words::contains);
  }

  private static Optional<BigDecimal> decimal(String text) {
    try {
      return Optional.of(new BigDecimal(text.strip()));
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }

  private static Optional<Long> whole(String text) {
    try {
      return decimal(text).map(BigDecimal::longValueExact);
    } catch (ArithmeticException notWhole) {
      return Optional.empty();
    }
  }
}

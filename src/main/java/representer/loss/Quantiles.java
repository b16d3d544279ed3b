package representer.loss;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import representer.BadInputException;
import representer.options.Limits;
import representer.options.Option;
import representer.options.Settings;

/** The levels of a quantile model, which has an output for each, in ascending order. */
public final class Quantiles {
  static final String KEY = "quantiles";

  public static final Option<String> OPTION =
      Option.text(
          "quantiles",
          "Q1,Q2",
          Option.AUTO,
          text ->
              Arrays.stream(parse(text)).mapToObj(Quantiles::name).collect(Collectors.joining(",")),
          "Levels between 0 and 1 that quantile loss predicts, such as 0.1,0.5,0.9; auto is the median.");

  private Quantiles() {}

  /** Returns the levels that a fit under quantile loss would have. */
  public static double[] of(Settings settings) {
    return settings.find(OPTION).map(Quantiles::parse).orElse(new double[] {0.5});
  }

  /** Returns those in a summary's or a loss's details; none under any other loss. */
  public static double[] of(Map<String, Object> details) {
    return details.get(KEY) instanceof List<?> levels
        ? levels.stream().mapToDouble(level -> ((Number) level).doubleValue()).toArray()
        : new double[0];
  }

  /** Returns a level as the names of columns have it. */
  public static String name(double level) {
    return BigDecimal.valueOf(level).stripTrailingZeros().toPlainString();
  }

  /** Returns the pinball loss, unsmoothed. */
  static double pinball(double level, double label, double prediction) {
    return Math.max(level * (label - prediction), (level - 1) * (label - prediction));
  }

  private static double[] parse(String text) {
    Option<Double> one =
        Option.number(
            "quantiles",
            "numbers between 0 and 1, such as 0.1,0.5,0.9",
            level -> level > 0 && level < 1,
            null,
            "");
    double[] levels =
        Arrays.stream(text.split(",", -1))
            .mapToDouble(level -> one.parse(level).orElseThrow())
            .sorted()
            .distinct()
            .toArray();
    if (levels.length > Limits.QUANTILES) {
      throw BadInputException.of(
          "--quantiles lists %s levels, and the limit is %s", levels.length, Limits.QUANTILES);
    }
    return levels;
  }
}

package representer.solver.lasso;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import representer.BadInputException;
import representer.data.Limits;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.space.dictionary.Dictionaries;
import representer.space.dictionary.LinearAtoms;

/** The options of the lasso. */
public final class LassoOptions {
  static final String BEST = "best";
  public static final String ONE_SE = "one-se";
  public static final String LAST = "last";

  public static final Option<String> DICTIONARY =
      Option.text(
          "dictionary",
          "NAME,NAME",
          LinearAtoms.NAME,
          text -> String.join(",", Dictionaries.parse(text)),
          "The atoms: "
              + String.join(", ", Dictionaries.names())
              + ", or several joined by commas.");

  public static final Option<Integer> SIZE =
      Option.integer(
          "size",
          1,
          Limits.DICTIONARY_SIZE,
          "10000",
          "Atoms in each dictionary but linear; hinge and wavelet take the nearest size that suits them.");

  public static final Option<Double> L1_RATIO =
      Option.number(
          "l1-ratio",
          "a number above 0 and at most 1",
          value -> value > 0 && value <= 1,
          "1",
          "Share of the penalty that is l1; below 1, the rest is ridge: the elastic net.");

  public static final Option<Integer> PATH_LENGTH =
      Option.integer(
          "path-length",
          1,
          Limits.PATH_LENGTH,
          Option.AUTO,
          "Lambdas on the path; auto is 10 for each factor of 10, or 3 on the way to a given --lambda.");

  public static final Option<Double> MIN_RATIO =
      Option.number(
          "min-ratio",
          "at least 1e-12 and below 1",
          value -> value >= 1e-12 && value < 1,
          Option.AUTO,
          "The path's last lambda, as a share of the all-zero level; auto goes on while validation improves, or is 0.001 for a path of set length.");

  public static final Option<String> SELECT =
      Option.choice(
          "select",
          List.of(BEST, ONE_SE, LAST),
          "The lambda to keep: the best in validation (auto), the largest within one standard error of it, or the last, with no validation.");

  public static final Option<Double> MAX_LOSS =
      Option.positive(
          "max-loss",
          null,
          "Find the least penalty whose mean loss is at most this, in place of a lambda; squared loss is half the mean squared error.");

  public static final List<Option<?>> ALL =
      Stream.<List<Option<?>>>of(
              List.of(DICTIONARY, SIZE),
              Dictionaries.names().stream()
                  .flatMap(name -> Dictionaries.options(name).stream())
                  .toList(),
              List.of(L1_RATIO, PATH_LENGTH, MIN_RATIO, SELECT, MAX_LOSS),
              FitOptions.ALL)
          .flatMap(List::stream)
          .toList();

  private LassoOptions() {}

  static List<String> dictionaries(Settings settings) {
    return Dictionaries.parse(settings.get(DICTIONARY));
  }

  /** Returns how the lambda to keep is chosen. */
  public static String rule(Settings settings) {
    boolean fixed =
        settings.find(FitOptions.LAMBDA).isPresent() || settings.find(MAX_LOSS).isPresent();
    return settings.find(SELECT).orElse(fixed ? LAST : BEST);
  }

  static void check(Settings settings) {
    if (settings.find(FitOptions.LAMBDA).filter(lambda -> lambda == 0).isPresent()) {
      throw new BadInputException(
          "the lasso needs --lambda above 0; a tiny one comes near least squares");
    }
    checkPath(settings);
    Settings defaults = Settings.of(ALL, Map.of());
    for (String name : Dictionaries.names()) {
      for (Option<?> option : Dictionaries.options(name)) {
        if (!dictionaries(settings).contains(name)
            && !settings.find(option).equals(defaults.find(option))) {
          throw new BadInputException("--%s needs --dictionary %s".formatted(option.name(), name));
        }
      }
    }
  }

  /** Refuses options of the path that contradict each other. */
  public static void checkPath(Settings settings) {
    refuseTogether(settings, FitOptions.LAMBDA, MAX_LOSS, MIN_RATIO, SELECT);
    refuseTogether(settings, MAX_LOSS, MIN_RATIO, SELECT, PATH_LENGTH);
    if (settings.find(PATH_LENGTH).orElse(0) == 1 && !rule(settings).equals(LAST)) {
      throw new BadInputException("--path-length 1 leaves nothing to choose from: give --lambda");
    }
  }

  private static void refuseTogether(Settings settings, Option<?> one, Option<?>... others) {
    for (Option<?> other : others) {
      if (settings.find(one).isPresent() && settings.find(other).isPresent()) {
        throw new BadInputException(
            "give --%s or --%s, not both".formatted(one.name(), other.name()));
      }
    }
  }
}

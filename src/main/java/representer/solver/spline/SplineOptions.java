package representer.solver.spline;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import representer.options.Option;
import representer.solver.FitOptions;

/** The options of a spline. */
public final class SplineOptions {
  static final String L2 = "l2";
  static final String TV = "tv";

  private static final int MOST_BINS = 1 << 24;
  private static final int MOST_CENTRES = 8192;

  public static final Option<String> PENALTY =
      new Option<>(
          "penalty",
          String.class,
          L2 + "|" + TV,
          "one of " + L2 + ", " + TV,
          L2,
          "A smoothing spline (l2), or a locally adaptive one with few knots (tv).",
          text ->
              Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(List.of(L2, TV)::contains));
  public static final Option<Integer> ORDER =
      Option.integer(
          "order",
          1,
          4,
          "2",
          "The derivative that is penalised: 2 gives cubic pieces under l2, and straight ones under tv.");
  public static final Option<Integer> BINS =
      Option.integer(
          "bins",
          2,
          MOST_BINS,
          Option.AUTO,
          "For one feature: with more distinct values than this, knots are kept to a grid of this many.");
  public static final Option<Integer> SIZE =
      Option.integer(
          "size",
          1,
          MOST_CENTRES,
          Option.AUTO,
          "For several features: the most centres. More is slower and more accurate.");

  public static final List<Option<?>> ALL =
      Stream.concat(Stream.<Option<?>>of(PENALTY, ORDER, BINS, SIZE), FitOptions.ALL.stream())
          .toList();

  private SplineOptions() {}
}

package representer.method.additive;

import java.util.List;
import java.util.stream.Stream;
import representer.fit.FitOptions;
import representer.method.sparse.path.PathOptions;
import representer.options.Limits;
import representer.options.Option;

/** The options of an additive model. */
final class AdditiveOptions {
  static final Option<String> INCREASING =
      Option.text(
          "increasing", "A,B", "Columns in which the prediction never falls, at any value.");

  static final Option<String> DECREASING =
      Option.text(
          "decreasing", "A,B", "Columns in which the prediction never rises, at any value.");

  static final Option<Integer> PAIRS =
      Option.integer(
          "pairs",
          0,
          Limits.PAIRS,
          "0",
          "Add this many interactions of two columns: the strongest.");

  static final Option<Integer> KNOTS =
      Option.integer(
          "knots",
          2,
          Limits.CURVE_KNOTS,
          "256",
          "Most places that a curve may choose its knots from, its ends included; 2 keeps every curve straight.");

  static final List<Option<?>> ALL =
      Stream.concat(
              Stream.<Option<?>>of(
                  INCREASING, DECREASING, PAIRS, KNOTS, PathOptions.MIN_RATIO, PathOptions.SELECT),
              FitOptions.ALL.stream())
          .toList();

  private AdditiveOptions() {}
}

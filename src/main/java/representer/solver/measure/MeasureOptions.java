package representer.solver.measure;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import representer.BadInputException;
import representer.data.Limits;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.solver.lasso.LassoOptions;
import representer.space.Units;
import representer.space.continuum.Bumps;
import representer.space.continuum.Continuum;
import representer.space.continuum.Ridges;
import representer.space.continuum.Sigmoids;
import representer.space.continuum.Waves;
import representer.space.dictionary.FourierAtoms;
import representer.space.dictionary.GaussianAtoms;
import representer.space.dictionary.ReluAtoms;
import representer.space.dictionary.SigmoidAtoms;

/** The options of a fit over measures. Those of the path are the lasso's. */
public final class MeasureOptions {
  private static final String SLIDING = "sliding";
  private static final String TEXTBOOK = "textbook";

  /** The default least widths, in the features' root mean square deviations. */
  private static final double NARROWEST_BUMP = 0.05;

  private static final double NARROWEST_SIGMOID = 0.25;

  /** A bump's exponent is a difference of terms near (x / width)^2, so narrower ones are noise. */
  private static final double NARROWEST_GIVEN = 1e-5;

  /** Waves are drawn up to this many radians a deviation, whatever the rows could resolve. */
  private static final double HIGHEST_DRAW = 200;

  public static final Option<String> ATOMS =
      Option.choice(
          "atoms",
          List.of(ReluAtoms.NAME, SigmoidAtoms.NAME, GaussianAtoms.NAME, FourierAtoms.NAME),
          ReluAtoms.NAME,
          "The family: ridges max(0, w.x + b), sigmoids, Gaussian bumps or cosines.");
  public static final Option<Integer> POWER =
      Option.integer(
          "power",
          1,
          3,
          "1",
          "Power of the relu atoms; polynomials up to this degree are not penalised.");
  public static final Option<Double> SMOOTHNESS =
      Option.number(
          "smoothness",
          "a number above 0 and at most 8",
          value -> value > 0 && value <= 8,
          "1",
          "A fourier atom costs 1 plus the length of its frequency, to this power.");
  public static final Option<Double> MIN_WIDTH =
      Option.positive(
          "min-width",
          Option.AUTO,
          "Least deviation of a gaussian atom, or least width (1 over the length of w) of a sigmoid, in scaled features; auto is 0.05 or 0.25 of their deviation.");
  public static final Option<Integer> MAX_ATOMS =
      Option.integer("max-atoms", 1, Limits.MEASURE_ATOMS, "512", "Most atoms in the model.");
  public static final Option<String> STEP =
      Option.choice(
          "step",
          List.of(SLIDING, TEXTBOOK),
          SLIDING,
          "Sliding adds several atoms a round, re-solves and moves them all; textbook adds one and only rescales the rest, and needs --lambda.");
  public static final Option<Integer> PATH_LENGTH =
      Option.integer(
          LassoOptions.PATH_LENGTH.name(),
          1,
          Limits.PATH_LENGTH,
          Option.AUTO,
          "Lambdas on the path; auto is 4 for each factor of 10, or 3 on the way to a given --lambda.");

  public static final List<Option<?>> ALL =
      Stream.<Option<?>>concat(
              Stream.of(
                  ATOMS,
                  POWER,
                  SMOOTHNESS,
                  MIN_WIDTH,
                  MAX_ATOMS,
                  STEP,
                  PATH_LENGTH,
                  LassoOptions.MIN_RATIO,
                  LassoOptions.SELECT,
                  LassoOptions.MAX_LOSS),
              FitOptions.ALL.stream())
          .toList();

  private MeasureOptions() {}

  static boolean isTextbook(Settings settings) {
    return settings.get(STEP).equals(TEXTBOOK);
  }

  /** Returns the degree of the polynomials that are not penalised, or -1 if none are. */
  static int degree(Settings settings) {
    return settings.get(ATOMS).equals(ReluAtoms.NAME)
        ? settings.get(POWER)
        : settings.get(FitOptions.INTERCEPT) ? 0 : -1;
  }

  /**
   * @param scale the features' root mean square deviation
   * @param across about how many distinct rows lie along a line through them
   */
  static Continuum family(Settings settings, double scale, double across) {
    Optional<Double> width = settings.find(MIN_WIDTH);
    // The slack lets in the limit as the message rounds it.
    if (width.isPresent() && width.get() < 0.99 * NARROWEST_GIVEN * scale) {
      throw new BadInputException(
          "rounding would blur atoms that narrow: raise --min-width to at least %s"
              .formatted(Units.text(NARROWEST_GIVEN * scale)));
    }
    return switch (settings.get(ATOMS)) {
      case SigmoidAtoms.NAME -> new Sigmoids(1 / width.orElse(NARROWEST_SIGMOID * scale), scale);
      case GaussianAtoms.NAME -> new Bumps(width.orElse(NARROWEST_BUMP * scale), scale);
      case FourierAtoms.NAME ->
          new Waves(settings.get(SMOOTHNESS), scale, Math.min(HIGHEST_DRAW, 2 + across) / scale);
      default -> new Ridges(settings.get(POWER), scale);
    };
  }

  static void check(Settings settings) {
    if (settings.find(FitOptions.LAMBDA).filter(lambda -> lambda == 0).isPresent()) {
      throw new BadInputException(
          "a measure needs --lambda above 0; a tiny one comes near interpolation");
    }
    LassoOptions.checkPath(settings);
    requireAtoms(settings, POWER, ReluAtoms.NAME);
    requireAtoms(settings, SMOOTHNESS, FourierAtoms.NAME);
    requireAtoms(settings, MIN_WIDTH, GaussianAtoms.NAME, SigmoidAtoms.NAME);
    if (settings.get(ATOMS).equals(ReluAtoms.NAME) && !settings.get(FitOptions.INTERCEPT)) {
      throw new BadInputException(
          "relu atoms come with a free affine part, so --intercept false needs other --atoms");
    }
    if (isTextbook(settings)
        && (settings.find(FitOptions.LAMBDA).isEmpty()
            || settings.find(PATH_LENGTH).orElse(1) > 1)) {
      throw new BadInputException(
          "--step textbook solves one lambda from no atoms: give --lambda, and no --path-length");
    }
  }

  private static void requireAtoms(Settings settings, Option<?> option, String... families) {
    if (!List.of(families).contains(settings.get(ATOMS))
        && !settings.find(option).equals(Settings.of(ALL, Map.of()).find(option))) {
      throw new BadInputException(
          "--%s needs --atoms %s".formatted(option.name(), String.join(" or ", families)));
    }
  }
}

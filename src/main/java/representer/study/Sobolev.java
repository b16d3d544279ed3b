package representer.study;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import representer.options.Option;
import representer.options.Settings;

/**
 * The sum over k of +-k^-(s + 1/2) cos(pi k x) on [0, 1]. Each octave adds as much to the H^s norm
 * as the last, so up to the highest frequency it is no smoother than that.
 */
record Sobolev(double smoothness, double[] coefficients) implements Target.Scalar {
  private static final Option<Double> SMOOTHNESS =
      Option.number(
          "smoothness", "a number from 0.5 to 8", s -> s >= 0.5 && s <= 8, "2", "The s of H^s.");
  private static final Option<Integer> TERMS =
      Option.integer(
          "terms",
          1,
          100_000,
          "256",
          "Number of cosines; keep it far above the detail that a fit resolves.");

  static final TargetFamily FAMILY =
      new TargetFamily(
          "sobolev",
          "A cosine series in x1 with random signs, at the edge of the Sobolev space H^s.",
          List.of(SMOOTHNESS, TERMS, TargetOptions.SEED),
          Sobolev::of);

  private static Sobolev of(Settings settings) {
    double smoothness = settings.get(SMOOTHNESS);
    SplittableRandom random = TargetOptions.random(settings);
    double[] coefficients = new double[settings.get(TERMS)];
    Arrays.setAll(
        coefficients,
        k -> (random.nextBoolean() ? 1 : -1) * StrictMath.pow(k + 1, -smoothness - 0.5));
    return new Sobolev(smoothness, coefficients);
  }

  @Override
  public int dimension() {
    return 1;
  }

  /** Clenshaw's recurrence. */
  @Override
  public double value(double[] x) {
    double twice = 2 * StrictMath.cos(Math.PI * x[0]);
    double last = 0;
    double before = 0;
    for (int k = coefficients.length - 1; k >= 0; k--) {
      double next = (coefficients[k] - before) + twice * last;
      before = last;
      last = next;
    }
    return twice / 2 * last - before;
  }

  @Override
  public Optional<Rates> rates() {
    return Optional.of(Rates.sobolev(smoothness));
  }
}

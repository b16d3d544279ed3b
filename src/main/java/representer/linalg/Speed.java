package representer.linalg;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * How fast one core of this machine works, for sizing a fit to a time limit.
 *
 * @param slowness the time that plain Java takes, over its time on the core of {@link #USUAL}
 * @param flops a second, in products of double matrices
 */
public record Speed(double slowness, double flops) {
  /** The core for which cost models give their seconds. */
  public static final Speed USUAL = new Speed(1, 3e10);

  private static final double SLOWEST = 20;
  private static final int SORTED = 1 << 13;
  private static final double USUAL_SORT_SECONDS = 8e-4;
  private static final int SIDE = 192;
  private static final double TRIAL_SHARE = 0.02;
  private static final double SHORTEST_TRIAL = 0.03;
  private static final double LONGEST_TRIAL = 0.3;

  /** Says whether work of these seconds on the usual core is in time on any, unmeasured. */
  public static boolean isAmple(double seconds, double usualSeconds) {
    return seconds >= SLOWEST * usualSeconds;
  }

  /** Measures plain Java alone, so that BLAS is not loaded, in a small share of these seconds. */
  public static Speed ofJava(double seconds) {
    double[] values = new SplittableRandom(0).doubles(SORTED).toArray();
    double sort = time(core -> Arrays.sort(values.clone()), seconds);
    return new Speed(sort / USUAL_SORT_SECONDS, USUAL.flops);
  }

  public static Speed ofJavaAndBlas(double seconds) {
    try (Arena arena = new Arena()) {
      double[] values = new SplittableRandom(0).doubles(SIDE * SIDE).toArray();
      Matrix a = arena.copyOf(Precision.DOUBLE, values, SIDE, SIDE);
      List<Matrix> products =
          Stream.generate(() -> arena.matrix(Precision.DOUBLE, SIDE, SIDE))
              .limit(Parallel.cores())
              .toList();
      double product =
          time(core -> Products.multiply(1, a, false, a, false, 0, products.get(core)), seconds);
      return new Speed(ofJava(seconds).slowness, 2 * Math.pow(SIDE, 3) / product);
    }
  }

  /** Returns the seconds of one run while every core is busy. A first trial compiles the code. */
  private static double time(IntConsumer work, double seconds) {
    trial(work, SHORTEST_TRIAL);
    return trial(work, Math.max(SHORTEST_TRIAL, Math.min(LONGEST_TRIAL, TRIAL_SHARE * seconds)));
  }

  private static double trial(IntConsumer work, double seconds) {
    long start = System.nanoTime();
    LongAdder runs = new LongAdder();
    Parallel.forEach(
        Parallel.cores(),
        core -> {
          do {
            work.accept(core);
            runs.increment();
          } while (System.nanoTime() - start < 1e9 * seconds);
        });
    return (System.nanoTime() - start) / 1e9 * Parallel.cores() / runs.doubleValue();
  }
}

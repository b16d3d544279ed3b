package representer.method.kernel;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Simd;
import representer.options.Settings;
import representer.space.FeatureMap;
import representer.space.KernelSpec;
import representer.space.TileProducts;

/**
 * Has a kernel's vector loops compiled, on toy points. Until then they are a hundred times slower,
 * and a first pass would spend every core on them.
 */
final class WarmUp {
  private static final int WIDTH = 12;
  private static final int SIZE = 128;
  private static final int ROUNDS = 40;
  private static final int TILES = 100;

  /** The compiler works between rounds. */
  private static final long PAUSE_NANOS = 50_000_000;

  private WarmUp() {}

  static void run(Settings settings) {
    KernelSpec open = KernelOptions.kernels(settings).get(0);
    if (!open.hasSpectrum() || !Simd.isAvailable()) {
      return;
    }
    KernelSpec kernel = open.lacksBandwidth() ? open.withBandwidth(WIDTH) : open;
    SplittableRandom random = new SplittableRandom(0);
    double[] x = random.doubles((long) SIZE * WIDTH).toArray();
    FeatureMap features =
        settings
                .find(KernelOptions.APPROXIMATION)
                .filter(KernelOptions.FEATURES::equals)
                .isPresent()
            ? kernel.randomFeatures(WIDTH, SIZE, random)
            : kernel.sections(x, WIDTH);
    try (Arena arena = new Arena()) {
      TileProducts tile =
          TileProducts.of(
              features, arena, Precision.FLOAT, random.doubles(SIZE).toArray(), new double[SIZE]);
      double[] values = new double[tile.rows()];
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < TILES; i++) {
          tile.multiply(x, 0, tile.rows(), values);
          tile.addTransposed(values, 0);
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}

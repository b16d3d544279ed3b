package representer.data;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Every random choice comes from the seed, a purpose and, for rows, their values. */
public final class Seeds {
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private Seeds() {}

  /** Returns a seed of its own for one purpose. */
  public static long derive(long seed, String purpose) {
    return combine(combine(0, seed), purpose.hashCode());
  }

  public static SplittableRandom random(long seed, String purpose) {
    return new SplittableRandom(derive(seed, purpose));
  }

  /** Folds a value into a hash, with the SplitMix64 finaliser. */
  public static long combine(long hash, long value) {
    long z = (hash ^ value) + GOLDEN_RATIO;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  /** Gives each row a key, uniform on [0, 2^63), from its values in the given columns. */
  public static BlockMap keys(long seed, int[] columns) {
    long start = derive(seed, "rows");
    return block -> {
      int width = block.width();
      double[] x = block.x();
      long[] keys = new long[block.rows()];
      Arrays.fill(keys, start);
      // Rows are the inner loop because their hashes are independent, and so overlap in the
      // processor.
      for (int column : columns) {
        for (int i = 0; i < keys.length; i++) {
          // Adding zero turns -0.0 into 0.0.
          keys[i] = combine(keys[i], Double.doubleToRawLongBits(x[i * width + column] + 0.0));
        }
      }
      Arrays.setAll(keys, i -> keys[i] >>> 1);
      return block.withKeys(keys);
    };
  }
}

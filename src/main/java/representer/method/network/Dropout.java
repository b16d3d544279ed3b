package representer.method.network;

import java.util.SplittableRandom;
import representer.linalg.Matrix;

/**
 * Zeroes a random share of a layer's values, and scales the rest up to keep their mean. Each unit
 * takes a random stretch of one mask, which costs one draw a unit. For one thread.
 */
final class Dropout {
  private static final int STRETCHES = 4096;

  private final SplittableRandom random;
  private final float[] mask;
  private final float[] stretch;
  private final float[] values;

  Dropout(double rate, int batchSize, long seed) {
    random = new SplittableRandom(seed);
    mask = new float[STRETCHES + batchSize];
    for (int i = 0; i < mask.length; i++) {
      mask[i] = random.nextDouble() < rate ? 0 : (float) (1 / (1 - rate));
    }
    stretch = new float[batchSize];
    values = new float[batchSize];
  }

  /** Takes a float matrix with a row a unit. */
  void apply(Matrix layer) {
    for (int unit = 0; unit < layer.rows(); unit++) {
      System.arraycopy(mask, random.nextInt(STRETCHES), stretch, 0, stretch.length);
      layer.read(unit, values);
      for (int i = 0; i < values.length; i++) {
        values[i] *= stretch[i];
      }
      layer.write(unit, values);
    }
  }
}

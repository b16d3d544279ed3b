package representer.space.continuum;

import java.util.SplittableRandom;
import representer.linalg.Vectors;

/** Arithmetic on positions (w, b). */
final class Directions {
  private Directions() {}

  /** Returns |w|. */
  static double length(double[] position) {
    return Math.sqrt(Vectors.dot(position, 0, position, 0, position.length - 1));
  }

  /** Returns a gradient with a multiple of w added. */
  static double[] plusSlope(double[] gradient, double factor, double[] position) {
    double[] sum = Vectors.plus(gradient, factor, position);
    sum[sum.length - 1] = gradient[sum.length - 1];
    return sum;
  }

  /** Returns the position or its negative, whichever points the way of the other. */
  static double[] facing(double[] position, double[] other) {
    return Vectors.dot(position, 0, other, 0, position.length - 1) < 0
        ? Vectors.times(-1, position)
        : position;
  }

  /**
   * Draws a w of the given length, and the b that puts the point on its hyperplane. Half the draws
   * lean on a few features, since many functions do and uniform directions would miss them.
   */
  static double[] through(SplittableRandom random, double[] point, double length) {
    double[] position = new double[point.length + 1];
    boolean leans = random.nextBoolean();
    for (int k = 0; k < point.length; k++) {
      position[k] = leans ? Math.tan(Math.PI * random.nextDouble()) : random.nextGaussian();
    }
    position[point.length] = -Vectors.dot(point, position);
    return Vectors.times(length / length(position), position);
  }

  /** Draws a number whose logarithm is uniform. */
  static double between(SplittableRandom random, double one, double other) {
    return one * Math.pow(other / one, random.nextDouble());
  }
}

package representer.space;

import representer.linalg.VectorMath;

/**
 * The kernels of an infinitely wide ReLU network on (x, 1), with weights of variance 2 / width: the
 * arc-cosine kernel of its last hidden layer, or its tangent kernel.
 *
 * <p>A layer keeps lengths, and takes the cosine r = cos t to (sin t + (pi - t) r) / pi. The
 * tangent kernel starts at r and at each layer becomes (1 - t / pi) times itself, plus the new
 * cosine.
 *
 * @param depth the number of hidden layers
 */
record ReluLimit(int depth, boolean tangent) implements KernelFormula {
  /** Cosines this near 1 are 1: the angle would magnify their rounding a hundred million times. */
  private static final double PARALLEL = 1 - 1e-14;

  @Override
  public double value(double dot, double xx, double cc) {
    double lengths = Math.sqrt((xx + 1) * (cc + 1));
    double cosine = (dot + 1) / lengths;
    double sum = cosine;
    for (int layer = 0; layer < depth; layer++) {
      cosine = clamp(cosine);
      double share = 1 - VectorMath.acos(cosine) / Math.PI;
      cosine = sine(cosine) / Math.PI + share * cosine;
      sum = sum * share + cosine;
    }
    return lengths * (tangent ? sum : cosine);
  }

  @Override
  public double slope(double dot, double xx, double cc, double dotRate, double xxRate) {
    double lengths = Math.sqrt((xx + 1) * (cc + 1));
    double growth = xxRate / (2 * (xx + 1));
    double cosine = (dot + 1) / lengths;
    double cosineRate = dotRate / lengths - cosine * growth;
    double sum = cosine;
    double sumRate = cosineRate;
    for (int layer = 0; layer < depth; layer++) {
      cosine = clamp(cosine);
      double sine = sine(cosine);
      double share = 1 - VectorMath.acos(cosine) / Math.PI;
      double shareRate = sine > 0 ? cosineRate / (Math.PI * sine) : 0;
      cosine = sine / Math.PI + share * cosine;
      cosineRate *= share;
      sumRate = sumRate * share + sum * shareRate + cosineRate;
      sum = sum * share + cosine;
    }
    return lengths * (tangent ? sumRate + sum * growth : cosineRate + cosine * growth);
  }

  @Override
  public double diagonalSlope(double xx) {
    return tangent ? depth + 1 : 1;
  }

  private static double clamp(double cosine) {
    return cosine > PARALLEL ? 1 : Math.max(-1, cosine);
  }

  private static double sine(double cosine) {
    return Math.sqrt((1 - cosine) * (1 + cosine));
  }
}

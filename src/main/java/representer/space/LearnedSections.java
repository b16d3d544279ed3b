package representer.space;

import static representer.linalg.Precision.FLOAT_RANGE;

import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.RowMajor;
import representer.linalg.Simd;
import representer.linalg.Vectors;

/**
 * The sections of k = share exp(-|u - u'|_2) + (1 - share) exp(-|v - v'|_1), where u and v are the
 * two halves of a point. A transform, learned beforehand, makes the halves.
 *
 * @param centres row-major
 */
record LearnedSections(double share, double[] centres, int width)
    implements Sections, FusedTile.Source {
  /** Work on no more coordinates than this would not repay loading the Vector API. */
  private static final int FEW_COORDINATES = 1 << 24;

  LearnedSections {
    if (width % 2 != 0) {
      throw new IllegalArgumentException("a point of the learned kernel has two equal halves");
    }
  }

  @Override
  public int size() {
    return centres.length / width;
  }

  @Override
  public LearnedSections select(int[] chosen) {
    return new LearnedSections(share, Vectors.rows(centres, chosen, width), width);
  }

  @Override
  public double[] diagonal() {
    double[] ones = new double[size()];
    Arrays.fill(ones, 1);
    return ones;
  }

  @Override
  public double[] at(double[] x) {
    double[] values = new double[size()];
    Arrays.setAll(
        values, j -> share * Math.exp(-euclidean(x, j)) + (1 - share) * Math.exp(-manhattan(x, j)));
    return values;
  }

  /** At a tip or a crease of the kernel, the derivative across it is taken as 0. */
  @Override
  public double[] gradients(double[] x) {
    double[] gradients = new double[centres.length];
    for (int j = 0; j < size(); j++) {
      double distance = euclidean(x, j);
      double first = distance > 0 ? share * Math.exp(-distance) / distance : 0;
      double second = (1 - share) * Math.exp(-manhattan(x, j));
      for (int k = 0, at = j * width; k < width; k++, at++) {
        double towards = centres[at] - x[k];
        gradients[at] = k < width / 2 ? first * towards : second * Math.signum(towards);
      }
    }
    return gradients;
  }

  @Override
  public double[] jacobians(double[] coefficients, double[] x) {
    int each = coefficients.length / size() * width;
    double[] all = new double[x.length / width * each];
    for (int i = 0; i < x.length / width; i++) {
      double[] jacobian =
          RowMajor.product(coefficients, gradients(Vectors.row(x, i, width)), size());
      System.arraycopy(jacobian, 0, all, i * each, each);
    }
    return all;
  }

  /** Coordinates are rounded before they are subtracted. */
  @Override
  public double floatError(double spread) {
    return Arrays.stream(centres).allMatch(value -> Math.abs(value) < FLOAT_RANGE)
        ? 1e-7 * Math.max(1, Math.sqrt(Vectors.dot(centres, centres) / centres.length))
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public double flopsPerRow() {
    return 2.0 * centres.length;
  }

  @Override
  public Tiler tiler(Arena arena, Precision precision, int rows) {
    if (!Simd.isAvailable()) {
      return new LearnedTiles.Plain(this);
    }
    return precision == Precision.FLOAT ? fusedTile() : LearnedTiles.inStrips(this);
  }

  /** Plain loops give the same bits in double, and are far quicker until compiled. */
  @Override
  public Tiler tiler(Arena arena, Precision precision, int rows, int total) {
    return precision == Precision.DOUBLE && (long) total * centres.length <= FEW_COORDINATES
        ? new LearnedTiles.Plain(this)
        : tiler(arena, precision, rows);
  }

  @Override
  public boolean canFuse() {
    return true;
  }

  @Override
  public FusedTile fusedTile() {
    return new LearnedTiles.Floats(this);
  }

  private double euclidean(double[] x, int centre) {
    return Math.sqrt(Vectors.squaredDistance(x, 0, centres, centre * width, width / 2));
  }

  private double manhattan(double[] x, int centre) {
    double sum = 0;
    for (int k = width / 2; k < width; k++) {
      sum += Math.abs(x[k] - centres[centre * width + k]);
    }
    return sum;
  }
}

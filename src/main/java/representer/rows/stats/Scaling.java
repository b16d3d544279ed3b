package representer.rows.stats;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.rows.Block;
import representer.rows.BlockMap;

/**
 * Takes the columns that vary, as (x - centre) / spread, in double.
 *
 * @param width the number of columns before any are dropped
 */
public record Scaling(int width, int[] columns, double[] centres, double[] spreads)
    implements BlockMap {

  public Scaling {
    if (centres.length != columns.length
        || spreads.length != columns.length
        || Arrays.stream(columns).anyMatch(column -> column < 0 || column >= width)) {
      throw new IllegalArgumentException("the parts of a scaling do not agree");
    }
  }

  /** Of sparse rows, only columns without zeros are centred, so that the rows stay sparse. */
  public static Scaling of(TableStatistics statistics, boolean centre, boolean standardize) {
    Moments moments = statistics.features();
    int[] columns = statistics.varyingFeatures();
    return new Scaling(
        moments.width(),
        columns,
        Arrays.stream(columns)
            .mapToDouble(j -> centre && !statistics.hasZeros(j) ? moments.mean(j) : 0)
            .toArray(),
        Arrays.stream(columns).mapToDouble(j -> standardize ? moments.deviation(j) : 1).toArray());
  }

  /**
   * Returns this scaling to about ten digits of each spread. Sums taken in another order differ
   * only in later digits, so the result does not depend on the layout.
   */
  public Scaling rounded() {
    double[] steadyCentres = new double[columns.length];
    Arrays.setAll(steadyCentres, j -> round(centres[j], spreads[j]));
    double[] steadySpreads = Arrays.stream(spreads).map(spread -> round(spread, spread)).toArray();
    return new Scaling(width, columns, steadyCentres, steadySpreads);
  }

  public static Scaling identity(int width) {
    double[] ones = new double[width];
    Arrays.fill(ones, 1);
    return new Scaling(width, IntStream.range(0, width).toArray(), new double[width], ones);
  }

  /** Returns the scaling that gives only these of its outputs. */
  public Scaling select(int[] outputs) {
    return new Scaling(
        width,
        Arrays.stream(outputs).map(j -> columns[j]).toArray(),
        Vectors.rows(centres, outputs, 1),
        Vectors.rows(spreads, outputs, 1));
  }

  /** Rounds a value to about ten digits of a scale. */
  public static double round(double value, double scale) {
    double unit = Math.ulp(1.1 * scale) * 0x1p20;
    return Math.rint(value / unit) * unit + 0.0;
  }

  /** Scales row-major rows. */
  public double[] apply(double[] x) {
    int rows = x.length / width;
    int kept = columns.length;
    double[] scaled = new double[rows * kept];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < kept; j++) {
        scaled[i * kept + j] = (x[i * width + columns[j]] - centres[j]) / spreads[j];
      }
    }
    return scaled;
  }

  /** Scales row-major rows that hold only {@link #columns}, in that order. */
  public double[] applyToKept(double[] x) {
    double[] scaled = new double[x.length];
    for (int at = 0; at < x.length; at += columns.length) {
      for (int j = 0; j < columns.length; j++) {
        scaled[at + j] = (x[at + j] - centres[j]) / spreads[j];
      }
    }
    return scaled;
  }

  /** Returns the map for sparse blocks, of a scaling that was made from their statistics. */
  public BlockMap forSparseBlocks() {
    return new SparseScaling(this);
  }

  /** Returns a dense block, even of a sparse one. */
  @Override
  public Block apply(Block block) {
    if (block.sparse() == null) {
      return block.withX(apply(block.x()));
    }
    double[] x = new double[block.rows() * columns.length];
    for (int i = 0; i < block.rows(); i++) {
      block.copy(i, columns, x, i * columns.length);
    }
    return block.withX(applyToKept(x));
  }

  /** Returns a bound on the squared length of any scaled row that the moments describe. */
  public double squaredReach(Moments moments) {
    double sum = 0;
    for (int j = 0; j < columns.length; j++) {
      sum += Math.pow(moments.reach(columns[j], centres[j]) / spreads[j], 2);
    }
    return sum;
  }
}

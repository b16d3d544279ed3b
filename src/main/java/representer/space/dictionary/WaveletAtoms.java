package representer.space.dictionary;

import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.rows.Block;
import representer.rows.SparseRows;
import representer.space.Cascade;
import representer.space.Units;
import representer.space.Wavelet;
import representer.spark.study.Formula;

/**
 * A wavelet psi(2^level u - k) of one feature, or at level -1 the scaling function phi(u - k). Here
 * u = (x_j - origin) / range, held within [0, 1). The parameters are (j, origin, range, level, k).
 * Heights do not grow with the level, so the l1 norm is that of the Besov space B^1_{1,1}.
 */
final class WaveletAtoms implements AtomFamily {
  private static final long serialVersionUID = 1;

  static final String NAME = "wavelet";

  /** See {@link LocalDictionary}. */
  private static final int MOST_ATOMS = 1 << 22;

  private static final int SLICE_ENTRIES = 1 << 13;

  /** Origins move by this share of the range, so that round values of x miss Haar's jumps. */
  private static final double NUDGE = 1e-9;

  private static final double BELOW_ONE = 1 - 0x1p-40;

  /** No phi or psi on offer is this tall: db2's psi reaches sqrt 3. */
  private static final double REACH = 2;

  private final Wavelet wavelet;
  private final Cascade phi;
  private final Cascade psi;

  WaveletAtoms(String name) {
    wavelet = Wavelet.named(name);
    phi = wavelet.phi();
    psi = wavelet.psi();
  }

  /** Gives every feature the same number of whole levels, and at least one. */
  static Dictionary dictionary(Domain domain) {
    WaveletAtoms family = new WaveletAtoms(domain.settings().get(Wavelet.OPTION));
    double each = (double) Math.min(domain.size(), MOST_ATOMS) / domain.width();
    int levels = 1;
    while (family.before(levels) + family.before(levels + 1) < 2 * each) {
      levels++;
    }
    double[] ranges = new double[domain.width()];
    double[] origins = new double[domain.width()];
    Arrays.setAll(ranges, j -> domain.highs()[j] - domain.lows()[j]);
    Arrays.setAll(origins, j -> domain.lows()[j] - NUDGE * ranges[j]);
    return new Levels(family, origins, ranges, levels);
  }

  @Override
  public int interactionOrder() {
    return 1;
  }

  @Override
  public String name() {
    return NAME + ":" + wavelet.name();
  }

  @Override
  public void values(double[] atom, double[] x, int width, int first, double[] into) {
    int start = first * width + (int) atom[0];
    Cascade shape = shape((int) atom[3]);
    int cells = cells((int) atom[3]);
    for (int i = 0; i < into.length; i++) {
      into[i] = shape.at(cells * unit(x[start + i * width], atom[1], atom[2]) - atom[4]);
    }
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    double[] gradient = new double[x.length];
    int cells = cells((int) atom[3]);
    double u = unit(x[(int) atom[0]], atom[1], atom[2]);
    if (u > 0 && u < BELOW_ONE) {
      gradient[(int) atom[0]] = shape((int) atom[3]).slope(cells * u - atom[4]) * cells / atom[2];
    }
    return gradient;
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    int j = (int) atom[0];
    double cell = atom[2] / cells((int) atom[3]);
    double step = cell * units.spreads()[j];
    double start = units.value(j, atom[1] + NUDGE * atom[2] + atom[4] * cell);
    return new Formula(
        "%s.%s((%s %s %s) / %s)"
            .formatted(
                wavelet.name(),
                atom[3] < 0 ? "phi" : "psi",
                units.names().get(j),
                start < 0 ? "+" : "-",
                Math.abs(start) < NUDGE * step ? "0" : Units.text(Math.abs(start), step),
                Units.text(step)),
        1,
        0);
  }

  private Cascade shape(int level) {
    return level < 0 ? phi : psi;
  }

  private static int cells(int level) {
    return 1 << Math.max(0, level);
  }

  private static double unit(double x, double origin, double range) {
    return Math.max(0, Math.min(BELOW_ONE, (x - origin) / range));
  }

  /** Counts a feature's atoms below a level. A level has each k from 1 - support to cells - 1. */
  private int before(int level) {
    return level < 0 ? 0 : cells(level) + (level + 1) * (wavelet.support() - 1);
  }

  /** Atoms in order of feature, level and k. */
  private record Levels(WaveletAtoms family, double[] origins, double[] ranges, int levels)
      implements LocalDictionary {
    @Override
    public long size() {
      return (long) origins.length * family.before(levels);
    }

    @Override
    public double reach() {
      return REACH;
    }

    @Override
    public double floatError() {
      return TiledDesign.floatError(REACH, TiledDesign.ROUNDING * REACH);
    }

    @Override
    public Atom atom(long index) {
      int j = (int) (index / family.before(levels));
      int within = (int) (index % family.before(levels));
      int level = -1;
      while (within >= family.before(level + 1)) {
        level++;
      }
      int k = within - family.before(level) + 1 - family.wavelet.support();
      return new Atom(family, new double[] {j, origins[j], ranges[j], level, k});
    }

    @Override
    public Design design(long[] indices, Precision precision, Arena arena) {
      return new SlicedDesign(new SparseDesign(this, indices), 1 + SLICE_ENTRIES / eachRow());
    }

    /** A row meets as many atoms of each level as the support is long. */
    private int eachRow() {
      return origins.length * (levels + 1) * family.wavelet.support();
    }

    @Override
    public SparseRows entries(Block block) {
      int width = origins.length;
      int support = family.wavelet.support();
      int[] starts = new int[block.rows() + 1];
      Arrays.setAll(starts, i -> Math.multiplyExact(i, eachRow()));
      int[] columns = new int[starts[block.rows()]];
      double[] values = new double[columns.length];
      double[] x = block.x();
      int entry = 0;
      for (int at = 0; at < x.length; at++) {
        int j = at % width;
        double u = unit(x[at], origins[j], ranges[j]);
        for (int level = -1; level < levels; level++) {
          Cascade shape = family.shape(level);
          double place = cells(level) * u;
          int cell = (int) place;
          int first = j * family.before(levels) + family.before(level) + cell;
          for (int m = 0; m < support; m++) {
            columns[entry] = first + m;
            values[entry++] = shape.at(place - (cell + 1 - support + m));
          }
        }
      }
      return new SparseRows((int) size(), starts, columns, values);
    }
  }
}

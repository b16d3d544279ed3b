package representer.space.dictionary;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.options.Option;
import representer.space.Units;

/**
 * A hinge max(0, side (x_j - knot)), or a product of two. The parameters are (j, side, knot) twice;
 * a second side of 0 means that there is no second hinge.
 */
record HingeAtoms() implements AxisFamily {
  static final String NAME = "hinge";

  public static final Option<Boolean> INTERACTIONS =
      Option.toggle(
          "interactions", false, "Give the hinge dictionary the products of pairs of hinges too.");

  /** With interactions, single hinges take at most one part in this many of the size. */
  private static final int SINGLE_PARTS = 4;

  static Dictionary dictionary(Domain domain) {
    int width = domain.width();
    boolean paired = domain.settings().get(INTERACTIONS) && width > 1;
    int singles = paired ? domain.size() / SINGLE_PARTS : domain.size();
    double eachPair = (domain.size() - singles) / (width * (width - 1.0) / 2);
    Hinges fine = Hinges.of(domain, singles / (2 * width), false);
    Hinges coarse =
        paired
            ? Hinges.of(domain, (int) Math.sqrt(eachPair) / 2, true)
            : new Hinges(new double[0], new int[width + 1]);
    long[] pairsBefore = new long[width + 1];
    for (int j = 0; j < width; j++) {
      pairsBefore[j + 1] = pairsBefore[j] + (long) coarse.count(j) * coarse.starts()[j];
    }
    double range =
        IntStream.range(0, width)
            .mapToDouble(j -> domain.highs()[j] - domain.lows()[j])
            .max()
            .orElseThrow();
    double reach = paired ? Math.max(range, range * range) : range;
    return new Knotted(
        fine,
        coarse,
        pairsBefore,
        reach,
        TiledDesign.floatError(reach, TiledDesign.ROUNDING * reach));
  }

  @Override
  public int interactionOrder() {
    return 2;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void values(double[] atom, IntFunction<double[]> columns, double[] into) {
    Arrays.fill(into, 1);
    for (int at = 0; at < atom.length && atom[at + 1] != 0; at += 3) {
      multiply(columns.apply((int) atom[at]), atom[at + 1] / 2, atom[at + 2], into);
    }
  }

  private static void multiply(double[] x, double halfSide, double knot, double[] into) {
    for (int i = 0; i < into.length; i++) {
      double half = halfSide * (x[i] - knot);
      into[i] *= half + Math.abs(half);
    }
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    double[] gradient = new double[x.length];
    double one = atom[1] * (x[(int) atom[0]] - atom[2]);
    double other = atom[4] == 0 ? 1 : atom[4] * (x[(int) atom[3]] - atom[5]);
    if (one > 0 && other > 0) {
      gradient[(int) atom[0]] += atom[1] * other;
      gradient[(int) atom[3]] += atom[4] * one;
    }
    return gradient;
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    List<String> hinges = new ArrayList<>();
    double factor = 1;
    for (int at = 0; at < atom.length && atom[at + 1] != 0; at += 3) {
      int j = (int) atom[at];
      double knot = atom[at + 2];
      hinges.add(
          "max(0, %s)"
              .formatted(
                  atom[at + 1] > 0
                      ? units.from(j, knot)
                      : units.place(j, knot) + " - " + units.names().get(j)));
      factor /= units.spreads()[j];
    }
    return new Formula(String.join(" * ", hinges), factor, 0);
  }

  /** Triples (j, side, knot), those of feature j from number {@code starts[j]} on. */
  private record Hinges(double[] triples, int[] starts) implements Serializable {
    /**
     * Puts knots at quantiles of the distinct values. The outermost hinge of each side is linear on
     * all the rows, so beside an intercept one of the two is enough, and beside the linear atoms
     * neither is needed.
     */
    static Hinges of(Domain domain, int eachSide, boolean bothLinear) {
      boolean firstLinear = bothLinear || !domain.hasAffine();
      DoubleStream.Builder triples = DoubleStream.builder();
      int[] starts = new int[domain.width() + 1];
      for (int j = 0; j < domain.width(); j++) {
        double[] values =
            DoubleStream.concat(
                    DoubleStream.of(domain.lows()[j], domain.highs()[j]),
                    Arrays.stream(domain.sorted(j)))
                .map(value -> value + 0.0)
                .sorted()
                .distinct()
                .toArray();
        int last = values.length - 1;
        int knots = Math.max(1, Math.min(eachSide, last));
        for (int k = 0; k < knots; k++) {
          if (firstLinear || k > 0) {
            triples.add(j).add(1).add(values[last * k / knots]);
          }
          if (bothLinear || k + 1 < knots) {
            triples.add(j).add(-1).add(values[last * (k + 1) / knots]);
          }
        }
        starts[j + 1] = starts[j] + 2 * knots - (bothLinear ? 0 : 1) - (firstLinear ? 0 : 1);
      }
      return new Hinges(triples.build().toArray(), starts);
    }

    int count(int feature) {
      return starts[feature + 1] - starts[feature];
    }

    int size() {
      return starts[starts.length - 1];
    }
  }

  /** The fine hinges, then each coarse hinge times every one on an earlier feature. */
  private record Knotted(
      Hinges fine, Hinges coarse, long[] pairsBefore, double reach, double floatError)
      implements Dictionary {
    @Override
    public long size() {
      return fine.size() + pairsBefore[pairsBefore.length - 1];
    }

    @Override
    public Atom atom(long index) {
      double[] atom = new double[6];
      long pair = index - fine.size();
      if (pair < 0) {
        System.arraycopy(fine.triples(), 3 * (int) index, atom, 0, 3);
      } else {
        // The first feature has no earlier one, so the counts rise strictly from the second on.
        int found = Arrays.binarySearch(pairsBefore, 1, pairsBefore.length, pair);
        int j = found >= 0 ? found : -found - 2;
        int earlier = coarse.starts()[j];
        long within = pair - pairsBefore[j];
        System.arraycopy(coarse.triples(), 3 * (int) (within % earlier), atom, 0, 3);
        System.arraycopy(coarse.triples(), 3 * (earlier + (int) (within / earlier)), atom, 3, 3);
      }
      return new Atom(new HingeAtoms(), atom);
    }
  }
}

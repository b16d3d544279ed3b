package representer.space.dictionary;

import java.util.Objects;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.rows.Block;
import representer.rows.SparseRows;
import representer.space.Units;

/** The features themselves. An atom's one parameter is its feature's number. */
public record LinearAtoms() implements AtomFamily {
  public static final String NAME = "linear";

  static Dictionary dictionary(Domain domain) {
    double reach =
        IntStream.range(0, domain.width()).mapToDouble(domain::reach).max().orElseThrow();
    return domain.pointCount() == 0
        ? new Sparse(domain.width(), reach, 0)
        : new Dense(domain.width(), reach, 0);
  }

  public static Atom of(long feature) {
    return new Atom(new LinearAtoms(), new double[] {(double) feature});
  }

  public static int feature(Atom atom) {
    return (int) atom.parameters()[0];
  }

  @Override
  public int interactionOrder() {
    return 1;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void values(double[] atom, double[] x, int width, int first, double[] into) {
    int start = first * width + (int) atom[0];
    for (int i = 0; i < into.length; i++) {
      into[i] = x[start + i * width];
    }
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    double[] gradient = new double[x.length];
    gradient[(int) atom[0]] = 1;
    return gradient;
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    int j = (int) atom[0];
    return new Formula(
        units.names().get(j), 1 / units.spreads()[j], -units.centres()[j] / units.spreads()[j]);
  }

  private record Dense(long size, double reach, double floatError) implements Dictionary {
    @Override
    public Design design(long[] indices, Precision precision, Arena arena) {
      return new ColumnDesign(indices, arena);
    }

    @Override
    public Atom atom(long index) {
      return of(index);
    }
  }

  private record Sparse(long size, double reach, double floatError) implements LocalDictionary {
    @Override
    public Atom atom(long index) {
      return of(index);
    }

    @Override
    public SparseRows entries(Block block) {
      return Objects.requireNonNull(block.sparse());
    }
  }
}

package representer.method.additive;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.method.sparse.AtomSum;
import representer.space.additive.Effect;
import representer.space.additive.Grid;

/** A function in a space. Each atom belongs to one output, so it has one coefficient. */
record Expansion(AdditiveSpace space, List<Atom> atoms, double[] coefficients, double[] free)
    implements AtomSum<Expansion> {

  static Expansion constant(AdditiveSpace space, double[] intercept) {
    double[] free =
        space.free().stream()
            .mapToDouble(atom -> atom.effect() == 0 ? intercept[atom.output()] : 0)
            .toArray();
    return new Expansion(space, List.of(), new double[0], free);
  }

  @Override
  public int outputs() {
    return 1;
  }

  @Override
  public Expansion with(double[] others, double[] otherFree) {
    return new Expansion(space, atoms, others, otherFree);
  }

  @Override
  public Expansion keep(int[] kept) {
    List<Atom> own = Arrays.stream(kept).mapToObj(atoms::get).toList();
    return new Expansion(space, own, Vectors.rows(coefficients, kept, 1), free);
  }

  @Override
  public double norm() {
    return IntStream.range(0, size()).mapToDouble(j -> atoms.get(j).cost() * mass(j)).sum();
  }

  Expansion pruned() {
    return keep(support());
  }

  /** Returns the same function with more atoms at the end, each once. */
  Expansion including(Collection<Atom> more) {
    Set<Atom> all = new LinkedHashSet<>(atoms);
    all.addAll(more);
    return new Expansion(space, List.copyOf(all), Arrays.copyOf(coefficients, all.size()), free);
  }

  /** Returns the function a share of the way to another. */
  Expansion towards(Expansion other, double share) {
    Expansion both = other.including(atoms);
    List<Atom> all = both.atoms;
    double[] mixed = Vectors.times(share, both.coefficients);
    for (int j = 0; j < size(); j++) {
      mixed[all.indexOf(atoms.get(j))] += (1 - share) * coefficients[j];
    }
    return both.with(mixed, Vectors.plus(free, share, Vectors.plus(other.free, -1, free)));
  }

  /** Returns as much of it as lies in a space with other pairs. */
  Expansion in(AdditiveSpace other) {
    List<Effect> effects = other.grid().all();
    int[] places = space.grid().all().stream().mapToInt(effects::indexOf).toArray();
    Expansion kept =
        keep(IntStream.range(0, size()).filter(j -> places[atoms.get(j).effect()] >= 0).toArray());
    List<Atom> moved =
        kept.atoms.stream().map(atom -> atom.inEffect(places[atom.effect()])).toList();
    return new Expansion(other, moved, kept.coefficients, free);
  }

  /** Returns each output's values at the nodes of a grid on which its atoms lie. */
  double[][] on(Grid grid) {
    return IntStream.range(0, space.outputs()).mapToObj(c -> on(grid, c)).toArray(double[][]::new);
  }

  double[] on(Grid grid, int output) {
    double[] values = new double[grid.size()];
    for (int j = 0; j < free.length + size(); j++) {
      Atom atom = j < free.length ? space.free().get(j) : atoms.get(j - free.length);
      if (atom.output() == output) {
        atom.on(grid).addTo(j < free.length ? free[j] : coefficients[j - free.length], values, 0);
      }
    }
    return values;
  }
}

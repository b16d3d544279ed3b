package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.optim.GramLasso;
import representer.space.additive.Grid;
import representer.space.additive.Stencil;

/** The part of a {@link NewtonModel} for some outputs, on which no others bear. */
final class NewtonBlock {
  private static final int MOST_ROUNDS = 30;

  /**
   * Each atom's curvature is raised by this share. Many are sums of others, and rounding would
   * leave their Gram matrix indefinite. It shortens a step, and does not move the optimum.
   */
  private static final double RIDGE = 1e-11;

  /**
   * What a solve aims at.
   *
   * @param entry the score above which an atom is taken in
   * @param accuracy of the gradients of the atoms that were
   */
  record Target(double lambda, double entry, double accuracy) {}

  /** An atom's values at the nodes of its output, which start at an offset. */
  private record Placed(Stencil values, int offset) {}

  private final AdditiveSpace space;
  private final int firstOutput;
  private final List<Grid> grids;
  private final int[] offsets;
  private final double[][] hessian;
  private final List<Placed> free;
  private final Quadratic ofFree;

  /** Takes a grid for each of its outputs, and fills out the Hessian's lower triangle. */
  NewtonBlock(AdditiveSpace space, int firstOutput, List<Grid> grids, double[][] lower) {
    this.space = space;
    this.firstOutput = firstOutput;
    this.grids = grids;
    offsets = new int[grids.size()];
    Arrays.setAll(offsets, c -> NewtonModel.nodes(grids.subList(0, c)));
    hessian = lower;
    for (int i = 0; i < hessian.length; i++) {
      hessian[i] = Arrays.copyOf(hessian[i], hessian.length);
      for (int j = 0; j < i; j++) {
        hessian[j][i] = hessian[i][j];
      }
    }
    free = placed(Arrays.stream(own(space.free())).mapToObj(space.free()::get).toList());
    ofFree =
        Quadratic.of(1, free.stream().map(one -> products(one, free)).toArray(double[][]::new));
  }

  /** Returns the places of the atoms that belong to its outputs. */
  private int[] own(List<Atom> atoms) {
    return IntStream.range(0, atoms.size())
        .filter(j -> atoms.get(j).output() >= firstOutput)
        .filter(j -> atoms.get(j).output() < firstOutput + grids.size())
        .toArray();
  }

  private List<Placed> placed(List<Atom> atoms) {
    List<Placed> placed = new ArrayList<>();
    for (Atom atom : atoms) {
      int c = atom.output() - firstOutput;
      placed.add(new Placed(atom.on(grids.get(c)), offsets[c]));
    }
    return placed;
  }

  private static double[] dots(List<Placed> atoms, double[] nodal) {
    double[] dots = new double[atoms.size()];
    for (int j = 0; j < dots.length; j++) {
      dots[j] = atoms.get(j).values().dot(nodal, atoms.get(j).offset());
    }
    return dots;
  }

  private double[] products(Placed atom, List<Placed> others) {
    return dots(others, atom.values().times(hessian, atom.offset()));
  }

  /** Returns the best atoms and free terms of its outputs alone. */
  Expansion minimise(Iterate start, Target target, BooleanSupplier stop) {
    double[] gradient = new double[hessian.length];
    for (int c = 0; c < grids.size(); c++) {
      grids.get(c).restrict(space.grid(), start.gradients()[firstOutput + c], gradient, offsets[c]);
    }
    Expansion point = start.function().keep(own(start.function().atoms()));
    point = point.with(point.coefficients(), Vectors.rows(point.free(), own(space.free()), 1));
    List<Atom> lines =
        Arrays.stream(own(space.monotoneLines())).mapToObj(space.monotoneLines()::get).toList();
    Quadratic quadratic = ofFree;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Expansion wider = point.including(violators(gradient, target.entry()));
      if (round > 0 && (wider.size() == point.size() || stop.getAsBoolean())) {
        break;
      }
      wider = wider.including(lines);
      List<Placed> atoms = placed(wider.atoms());
      List<Placed> all = Stream.concat(free.stream(), atoms.stream()).toList();
      quadratic = extended(quadratic, all);
      Expansion next =
          step(
              quadratic,
              new LossEvaluation<>(wider, 0, 0, dots(atoms, gradient), dots(free, gradient)),
              target);
      addChange(all, wider, next, gradient);
      quadratic = quadratic.keep(next.support());
      point = next.pruned();
    }
    return point;
  }

  /** Adds the atoms that it lacks, which come last. The free terms come first. */
  private Quadratic extended(Quadratic quadratic, List<Placed> all) {
    List<double[]> rows = new ArrayList<>();
    for (int j = free.size() + quadratic.gram().length; j < all.size(); j++) {
      double[] row = products(all.get(j), all.subList(0, j + 1));
      row[j] *= 1 + RIDGE;
      rows.add(row);
    }
    return quadratic.plus(rows, 0);
  }

  private List<Atom> violators(double[] gradient, double entry) {
    List<Atom> atoms = new ArrayList<>();
    for (int c = 0; c < grids.size(); c++) {
      AtomScan.above(entry, space, grids.get(c), firstOutput + c, gradient, offsets[c])
          .forEach(candidate -> atoms.add(candidate.atom()));
    }
    return atoms;
  }

  private static Expansion step(Quadratic quadratic, LossEvaluation<Expansion> at, Target target) {
    GramLasso solver =
        new GramLasso(
            quadratic.gram(),
            at.function().atoms().stream()
                .map(atom -> new GramLasso.Penalty(atom.cost(), atom.isMonotone()))
                .toArray(GramLasso.Penalty[]::new));
    double lambda = target.lambda();
    return quadratic.step(solver, at, lambda, 0, 1, target.accuracy() / lambda).function();
  }

  /** Moves the gradient with a step. The free terms come first among the atoms. */
  private void addChange(List<Placed> atoms, Expansion from, Expansion to, double[] gradient) {
    double[] step = new double[hessian.length];
    for (int j = 0, k = -free.size(); j < atoms.size(); j++, k++) {
      double change =
          k < 0 ? to.free()[j] - from.free()[j] : to.coefficients()[k] - from.coefficients()[k];
      atoms.get(j).values().addTo(change, step, atoms.get(j).offset());
    }
    for (int node = 0; node < step.length; node++) {
      Vectors.add(step[node], hessian[node], gradient);
    }
  }
}

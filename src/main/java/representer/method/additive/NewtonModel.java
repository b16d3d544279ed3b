package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.Rows;
import representer.space.additive.Grid;

/**
 * The mean loss to second order, on the knots and levels near some atoms. The lasso over every atom
 * on those is solved with no further pass.
 *
 * @param grids one for each output
 * @param blocks of the Hessian: one for each output, or one for all the classes
 */
record NewtonModel(List<Grid> grids, List<NewtonBlock> blocks) {
  /** Knots near the atoms' own are taken up to this many nodes, and two more for each atom. */
  private static final int USUAL_NODES = 400;

  private static final int WIDEST_REACH = 256;

  /** Makes one pass. */
  static NewtonModel of(
      Rows rows, EmpiricalRisk risk, Expansion at, List<Grid> grids, double damping) {
    int[] offsets = new int[grids.size() + 1];
    double[][] values = new double[grids.size()][];
    for (int c = 0; c < grids.size(); c++) {
      offsets[c + 1] = offsets[c] + grids.get(c).size();
      values[c] = at.on(grids.get(c), c);
    }
    double[][] lower = rows.run(new HessianPass(risk, grids, offsets, values, damping));
    int together = risk.loss().ignoresCommonShift() ? grids.size() : 1;
    List<NewtonBlock> blocks = new ArrayList<>();
    for (int c = 0; c < grids.size(); c += together) {
      double[][] own = Arrays.copyOfRange(lower, offsets[c], offsets[c + together]);
      blocks.add(new NewtonBlock(at.space(), c, grids.subList(c, c + together), own));
    }
    return new NewtonModel(grids, blocks);
  }

  /** Returns for each output a grid that its atoms lie on, with as many more knots as are cheap. */
  static List<Grid> gridsAround(AdditiveSpace space, List<Atom> atoms, int mostNodes) {
    for (int wide = WIDEST_REACH; ; wide /= 2) {
      int reach = wide;
      List<Grid> grids =
          IntStream.range(0, space.outputs())
              .mapToObj(c -> atoms.stream().filter(atom -> atom.output() == c).toList())
              .map(
                  own -> space.narrowed(own, reach, axis -> axis.size() <= reach ? 1 : axis.size()))
              .toList();
      if (reach == 0 || nodes(grids) <= Math.min(mostNodes, USUAL_NODES + 2 * atoms.size())) {
        return grids;
      }
    }
  }

  static int nodes(List<Grid> grids) {
    return grids.stream().mapToInt(Grid::size).sum();
  }

  boolean has(Atom atom) {
    return atom.liesOn(grids.get(atom.output()));
  }

  /** Returns the least of this model plus the penalty, given the loss's gradient at a start. */
  Expansion minimise(Iterate start, NewtonBlock.Target target, BooleanSupplier stop) {
    List<Expansion> parts = blocks.stream().map(one -> one.minimise(start, target, stop)).toList();
    return new Expansion(
        start.function().space(),
        parts.stream().flatMap(part -> part.atoms().stream()).toList(),
        parts.stream().flatMapToDouble(part -> Arrays.stream(part.coefficients())).toArray(),
        parts.stream().flatMapToDouble(part -> Arrays.stream(part.free())).toArray());
  }
}

package representer.method.additive;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.method.additive.Atom.Factor;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;

/**
 * The functions that a fit chooses among.
 *
 * @param grid the intercept, an effect for each variable in turn, and then any pairs
 * @param directions for each variable: 1 if it must not lower f, -1 if it must not raise it, or 0
 * @param free the intercepts, and the lines of the curves that may go either way
 * @param monotoneLines those of the other curves, which cost nothing but have a sign
 */
record AdditiveSpace(
    Grid grid, int outputs, int[] directions, List<Atom> free, List<Atom> monotoneLines) {

  /** Takes each variable's axis. Lines are scaled by its deviation, to give gradients one size. */
  static AdditiveSpace of(List<Axis> axes, double[] deviations, int[] directions, int outputs) {
    List<Atom> free = new ArrayList<>();
    List<Atom> monotone = new ArrayList<>();
    for (int c = 0; c < outputs; c++) {
      free.add(new Atom(c, 0, Factor.ONE, Factor.ONE, 0, false));
      for (int v = 0; v < axes.size(); v++) {
        if (!axes.get(v).hasLevels()) {
          boolean held = directions[v] != 0;
          Factor line = Factor.line((held ? directions[v] : 1) / deviations[v]);
          (held ? monotone : free).add(new Atom(c, v + 1, line, Factor.ONE, 0, held));
        }
      }
    }
    Stream<Effect> own = axes.stream().map(axis -> new Effect(axis, Axis.NONE));
    Grid grid = new Grid(Stream.concat(Stream.of(Effect.INTERCEPT), own).toList());
    return new AdditiveSpace(grid, outputs, directions, free, monotone);
  }

  AdditiveSpace with(List<Effect> pairs) {
    Grid wider = new Grid(Stream.concat(grid.all().stream(), pairs.stream()).toList());
    return new AdditiveSpace(wider, outputs, directions, free, monotoneLines);
  }

  /**
   * Returns the grid with few knots: each curve's ends, the knots of some atoms, those 1, 2, 4...
   * places from them up to a reach, and of each axis every so many.
   */
  Grid narrowed(Collection<Atom> atoms, int reach, ToIntFunction<Axis> stride) {
    List<List<Double>> used =
        Stream.<List<Double>>generate(ArrayList::new).limit(directions.length).toList();
    for (Atom atom : atoms) {
      Effect effect = grid.effect(atom.effect());
      atom.first().knots().forEach(used.get(effect.first().variable())::add);
      if (effect.isPair()) {
        atom.second().knots().forEach(used.get(effect.second().variable())::add);
        // A pair turns level at its ends, which is a bend in each column's effect.
        for (Axis axis : List.of(effect.first(), effect.second())) {
          used.get(axis.variable()).addAll(List.of(axis.knots()[0], axis.knots()[axis.size() - 1]));
        }
      }
    }
    return new Grid(
        grid.all().stream()
            .map(
                effect ->
                    new Effect(
                        narrowed(effect.first(), used, reach, stride),
                        narrowed(effect.second(), used, reach, stride)))
            .toList());
  }

  private static Axis narrowed(
      Axis axis, List<List<Double>> used, int reach, ToIntFunction<Axis> stride) {
    if (axis.variable() < 0) {
      return axis;
    }
    int last = axis.size() - 1;
    int step = stride.applyAsInt(axis);
    BitSet kept = new BitSet();
    IntStream.rangeClosed(0, last / step).forEach(k -> kept.set(k * step));
    kept.set(axis.hasLevels() ? 0 : last);
    for (double knot : used.get(axis.variable())) {
      int at = axis.indexOf(knot);
      int most = at < 0 ? -1 : axis.hasLevels() ? 0 : reach;
      for (int away = 0; away <= most; away = Math.max(1, 2 * away)) {
        kept.set(Math.max(0, at - away));
        kept.set(Math.min(last, at + away));
      }
    }
    return new Axis(
        axis.variable(), axis.kind(), kept.stream().mapToDouble(k -> axis.knots()[k]).toArray());
  }
}

package representer.method.additive;

import java.util.stream.DoubleStream;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;
import representer.space.additive.Stencil;

/**
 * A product of two factors, along the axes of one effect of one output.
 *
 * @param cost the penalty of a coefficient of 1
 * @param isMonotone whether its coefficient may not be negative
 */
record Atom(int output, int effect, Factor first, Factor second, double cost, boolean isMonotone) {

  /**
   * The ramp slope (x - anchor), with x held between two ends that may be infinite. If they are
   * equal it is the slope at that level, and 0 at any other.
   */
  record Factor(double from, double to, double anchor, double slope) {
    /** The factor of {@link Axis#NONE}. */
    static final Factor ONE = level(0);

    static Factor level(double level) {
      return new Factor(level, level, level, 1);
    }

    /** Returns max(0, x - knot) or max(0, knot - x), times a scale. */
    static Factor hinge(double knot, boolean rises, double scale) {
      return rises
          ? new Factor(knot, Double.POSITIVE_INFINITY, knot, scale)
          : new Factor(Double.NEGATIVE_INFINITY, knot, knot, -scale);
    }

    static Factor line(double slope) {
      return new Factor(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0, slope);
    }

    Factor negated() {
      return new Factor(from, to, anchor, -slope);
    }

    double at(double x) {
      if (from == to) {
        return x == from ? slope : 0;
      }
      return slope * ((x < from ? from : x > to ? to : x) - anchor);
    }

    DoubleStream knots() {
      return DoubleStream.of(from, to).filter(Double::isFinite);
    }

    /** Returns the first knot at which it may not be 0, and the number from there on. */
    private int[] span(Axis axis) {
      return from == to ? new int[] {axis.indexOf(from), 1} : new int[] {0, axis.size()};
    }
  }

  /** Says whether it has a knot, and so is no line and no mere level. */
  boolean bends() {
    return cost > 0 && (first.from() < first.to() || second.from() < second.to());
  }

  Atom inEffect(int other) {
    return new Atom(output, other, first, second, cost, isMonotone);
  }

  /** Says whether a grid has its knots. */
  boolean liesOn(Grid grid) {
    Effect own = grid.effect(effect);
    return first.knots().allMatch(knot -> own.first().indexOf(knot) >= 0)
        && second.knots().allMatch(knot -> own.second().indexOf(knot) >= 0);
  }

  /** Returns its values at the nodes of a grid that it lies on. */
  Stencil on(Grid grid) {
    Effect own = grid.effect(effect);
    int[] rows = first.span(own.first());
    int[] columns = second.span(own.second());
    Stencil values = new Stencil(rows[1] * columns[1]);
    for (int i = rows[0]; i < rows[0] + rows[1]; i++) {
      for (int j = columns[0]; j < columns[0] + columns[1]; j++) {
        values.add(
            grid.offset(effect) + i * own.second().size() + j,
            first.at(own.first().knots()[i]) * second.at(own.second().knots()[j]));
      }
    }
    return values;
  }
}

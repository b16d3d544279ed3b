package representer.space.additive;

import java.io.Serializable;
import java.util.List;

/** Some effects, with their nodes numbered in turn. A sum of them is a value for each node. */
public final class Grid implements Serializable {
  private static final long serialVersionUID = 1;

  private final Effect[] effects;
  private final int[] offsets;

  public Grid(List<Effect> effects) {
    this.effects = effects.toArray(Effect[]::new);
    offsets = new int[effects.size() + 1];
    for (int e = 0; e < effects.size(); e++) {
      offsets[e + 1] = offsets[e] + effects.get(e).size();
    }
  }

  public List<Effect> all() {
    return List.of(effects);
  }

  public Effect effect(int index) {
    return effects[index];
  }

  /** Returns an effect's first node. */
  public int offset(int effect) {
    return offsets[effect];
  }

  /** Returns the number of nodes. */
  public int size() {
    return offsets[effects.length];
  }

  /** Returns the sum of the effects at the row of variables that starts at {@code row[at]}. */
  public double at(double[] row, int at, double[] values) {
    double sum = 0;
    for (int e = 0; e < effects.length; e++) {
      Effect effect = effects[e];
      sum +=
          effect.at(
              effect.first().read(row, at), effect.second().read(row, at), values, offsets[e]);
    }
    return sum;
  }

  /** Returns a stencil with room for any row. */
  public Stencil stencil() {
    return new Stencil(4 * effects.length);
  }

  /** Sets a stencil to each node's share in a row's value. */
  public void expand(double[] row, int at, Stencil stencil) {
    stencil.clear();
    for (int e = 0; e < effects.length; e++) {
      Effect effect = effects[e];
      effect.expand(
          effect.first().read(row, at), effect.second().read(row, at), offsets[e], stencil);
    }
  }

  /**
   * Turns a gradient in the values of a finer grid, which has the same effects and all these knots,
   * into one in this grid's. It is added to {@code into} from an offset on.
   */
  public void restrict(Grid finer, double[] gradient, double[] into, int offset) {
    Stencil stencil = stencil();
    int node = 0;
    for (int e = 0; e < effects.length; e++) {
      for (double a : finer.effects[e].first().knots()) {
        for (double b : finer.effects[e].second().knots()) {
          stencil.clear();
          effects[e].expand(a, b, offsets[e], stencil);
          stencil.addTo(gradient[node++], into, offset);
        }
      }
    }
  }
}

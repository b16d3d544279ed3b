package representer.space.additive;

import java.io.Serializable;

/** A function of up to two variables, given by its values at nodes: a row for each first knot. */
public record Effect(Axis first, Axis second) implements Serializable {
  public static final Effect INTERCEPT = new Effect(Axis.NONE, Axis.NONE);

  public int size() {
    return first.size() * second.size();
  }

  public boolean isPair() {
    return second.variable() >= 0;
  }

  /**
   * Interpolates the values that start at {@code values[offset]}. Between equal values the result
   * is exactly theirs, so a flat piece stays flat however far it is followed.
   */
  public double at(double a, double b, double[] values, int offset) {
    int i = first.locate(a);
    int j = second.locate(b);
    if (i < 0 || j < 0) {
      return 0;
    }
    int node = offset + i * second.size() + j;
    double down = first.fraction(i, a);
    double across = second.fraction(j, b);
    double upper = along(values, node, across);
    return down == 0 ? upper : upper + down * (along(values, node + second.size(), across) - upper);
  }

  private static double along(double[] values, int node, double share) {
    return share == 0 ? values[node] : values[node] + share * (values[node + 1] - values[node]);
  }

  /** Adds the nodes that a point's value depends on, numbered from an offset. */
  void expand(double a, double b, int offset, Stencil stencil) {
    int i = first.locate(a);
    if (i < 0) {
      return;
    }
    double down = first.fraction(i, a);
    if (!isPair()) {
      stencil.addPiece(offset + i, down, 1);
      return;
    }
    int j = second.locate(b);
    if (j >= 0) {
      double across = second.fraction(j, b);
      stencil.addPiece(offset + i * second.size() + j, across, 1 - down);
      stencil.addPiece(offset + (i + 1) * second.size() + j, across, down);
    }
  }
}

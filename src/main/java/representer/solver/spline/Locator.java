package representer.solver.spline;

import java.util.Arrays;
import representer.model.internal.PiecewisePolynomial;

/** Finds a row's cell, in constant time if the cells are about even, and a spline's value there. */
final class Locator {
  private final double[] edges;
  private final PiecewisePolynomial f;
  private final double scale;

  /** For each of as many equal slots as there are edges, the number of edges in earlier slots. */
  private final int[] before;

  private final int[] pieces;

  /** Takes a spline whose knots are among the edges. */
  Locator(Grid grid, PiecewisePolynomial f) {
    this.edges = grid.edges();
    this.f = f;
    scale = edges.length / grid.range();
    before = new int[edges.length + 1];
    pieces = new int[edges.length];
    for (int j = 0; j < edges.length; j++) {
      before[slot(edges[j]) + 1]++;
      pieces[j] = Taylor.advance(f, j == 0 ? 0 : pieces[j - 1], edges[j]);
    }
    for (int slot = 0; slot < edges.length; slot++) {
      before[slot + 1] += before[slot];
    }
  }

  int cell(double x) {
    int slot = slot(x);
    int at = Arrays.binarySearch(edges, before[slot], before[slot + 1], x + 0.0);
    return at >= 0 ? at : Math.max(0, -at - 2);
  }

  void evaluate(int cell, double x, double[] into) {
    f.evaluate(f.knots().length == 1 ? 0 : pieces[cell], x, into, 0);
  }

  private int slot(double x) {
    return Math.max(0, Math.min(edges.length - 1, (int) ((x - edges[0]) * scale)));
  }
}

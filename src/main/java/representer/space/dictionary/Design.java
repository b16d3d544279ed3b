package representer.space.dictionary;

import representer.rows.Block;

/**
 * Products with Z, the matrix of some atoms' values on a block, with a row for each of its rows. Z
 * itself is never held whole. All arrays are row-major.
 */
public interface Design {
  /** Returns Z times the coefficients, which have a row an atom. */
  double[] combine(Block block, double[] coefficients, int columns);

  /** Adds Z' times the residuals to the sums, which have a row an atom. */
  void correlate(Block block, double[] residuals, int columns, double[] sums);

  /**
   * Adds the rows of Z' diag(weights) Z from {@code first} on to the sums. Only entries up to the
   * diagonal are meaningful. No weight may be negative.
   */
  void square(Block block, double[] weights, int first, double[] sums);
}

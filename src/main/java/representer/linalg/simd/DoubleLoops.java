package representer.linalg.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The two distances of the learned kernel, in double. They have the bits of plain loops. */
public final class DoubleLoops {
  private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
  private static final Class<? extends DoubleVector> EXACT = DoubleVector.zero(SPECIES).getClass();

  /** The centres in a panel. */
  public static final int PANEL = SPECIES.length();

  /** The rows in a panel. */
  public static final int ROWS = 4;

  private DoubleLoops() {}

  /**
   * Fills two tiles with the distances from a panel of rows to each panel of centres: Euclidean in
   * the first half of the coordinates, and Manhattan in the second.
   */
  public static void distances(double[] rows, double[] centres, double[] round, double[] boxy) {
    for (int j = 0; j < round.length / ROWS; j += PANEL) {
      distances(rows, centres, j, round, boxy);
    }
  }

  private static void distances(
      double[] rows, double[] centres, int at, double[] round, double[] boxy) {
    int half = rows.length / ROWS / 2;
    DoubleVector s0 = DoubleVector.zero(SPECIES);
    DoubleVector s1 = s0;
    DoubleVector s2 = s0;
    DoubleVector s3 = s0;
    DoubleVector t0 = s0;
    DoubleVector t1 = s0;
    DoubleVector t2 = s0;
    DoubleVector t3 = s0;
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    for (int k = 0; k < half; k++) {
      DoubleVector c = DoubleVector.fromArray(SPECIES, centres, 2 * half * at + k * PANEL);
      DoubleVector d = DoubleVector.broadcast(SPECIES, rows[k * ROWS]).sub(c);
      s0 = d.fma(d, s0);
      d = DoubleVector.broadcast(SPECIES, rows[k * ROWS + 1]).sub(c);
      s1 = d.fma(d, s1);
      d = DoubleVector.broadcast(SPECIES, rows[k * ROWS + 2]).sub(c);
      s2 = d.fma(d, s2);
      d = DoubleVector.broadcast(SPECIES, rows[k * ROWS + 3]).sub(c);
      s3 = d.fma(d, s3);
      int m = half + k;
      c = DoubleVector.fromArray(SPECIES, centres, 2 * half * at + m * PANEL);
      t0 = DoubleVector.broadcast(SPECIES, rows[m * ROWS]).sub(c).abs().fma(one, t0);
      t1 = DoubleVector.broadcast(SPECIES, rows[m * ROWS + 1]).sub(c).abs().fma(one, t1);
      t2 = DoubleVector.broadcast(SPECIES, rows[m * ROWS + 2]).sub(c).abs().fma(one, t2);
      t3 = DoubleVector.broadcast(SPECIES, rows[m * ROWS + 3]).sub(c).abs().fma(one, t3);
    }
    int stride = round.length / ROWS;
    EXACT.cast(s0.sqrt()).intoArray(round, at);
    EXACT.cast(s1.sqrt()).intoArray(round, at + stride);
    EXACT.cast(s2.sqrt()).intoArray(round, at + 2 * stride);
    EXACT.cast(s3.sqrt()).intoArray(round, at + 3 * stride);
    EXACT.cast(t0).intoArray(boxy, at);
    EXACT.cast(t1).intoArray(boxy, at + stride);
    EXACT.cast(t2).intoArray(boxy, at + 2 * stride);
    EXACT.cast(t3).intoArray(boxy, at + 3 * stride);
  }
}

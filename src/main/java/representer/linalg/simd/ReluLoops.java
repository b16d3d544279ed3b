package representer.linalg.simd;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Loops over panels of ReLU atoms. A panel is a row-major float matrix of {@link #PANEL} columns,
 * one an atom, so that a few hundred of its rows stay in the first-level cache.
 */
public final class ReluLoops {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;

  /** See {@link FloatLoops}. */
  private static final Class<? extends FloatVector> EXACT = FloatVector.zero(SPECIES).getClass();

  public static final int LANES = SPECIES.length();
  public static final int PANEL = 2 * LANES;

  /** A product has a multiple of this many rows. */
  public static final int ROWS = 4;

  private ReluLoops() {}

  /** A matrix whose entry (i, k) is {@code values[at + i * rowStep + k * columnStep]}. */
  public record Strided(
      float[] values, int at, int rowStep, int columnStep, int rows, int columns) {}

  /** Sets the panel c to a b. */
  public static void multiply(Strided a, float[] b, float[] c) {
    for (int i = 0; i < a.rows; i += ROWS) {
      product(a, i, b, c, false, false);
    }
  }

  /** Adds a b to the panel c. */
  public static void addProduct(Strided a, float[] b, float[] c) {
    for (int i = 0; i < a.rows; i += ROWS) {
      product(a, i, b, c, true, false);
    }
  }

  /** Sets the panel c to twice the positive part of a b. */
  public static void rectify(Strided a, float[] b, float[] c) {
    for (int i = 0; i < a.rows; i += ROWS) {
      product(a, i, b, c, false, true);
    }
  }

  private static void product(
      Strided a, int row, float[] b, float[] c, boolean adds, boolean rectifies) {
    float[] values = a.values;
    int step = a.rowStep;
    FloatVector s00 = FloatVector.zero(SPECIES);
    FloatVector s01 = s00;
    FloatVector s10 = s00;
    FloatVector s11 = s00;
    FloatVector s20 = s00;
    FloatVector s21 = s00;
    FloatVector s30 = s00;
    FloatVector s31 = s00;
    for (int k = 0, at = a.at + row * step; k < a.columns; k++, at += a.columnStep) {
      FloatVector b0 = FloatVector.fromArray(SPECIES, b, k * PANEL);
      FloatVector b1 = FloatVector.fromArray(SPECIES, b, k * PANEL + LANES);
      FloatVector x = FloatVector.broadcast(SPECIES, values[at]);
      s00 = x.fma(b0, s00);
      s01 = x.fma(b1, s01);
      x = FloatVector.broadcast(SPECIES, values[at + step]);
      s10 = x.fma(b0, s10);
      s11 = x.fma(b1, s11);
      x = FloatVector.broadcast(SPECIES, values[at + 2 * step]);
      s20 = x.fma(b0, s20);
      s21 = x.fma(b1, s21);
      x = FloatVector.broadcast(SPECIES, values[at + 3 * step]);
      s30 = x.fma(b0, s30);
      s31 = x.fma(b1, s31);
    }
    int to = row * PANEL;
    if (rectifies) {
      s00 = s00.add(s00.abs());
      s01 = s01.add(s01.abs());
      s10 = s10.add(s10.abs());
      s11 = s11.add(s11.abs());
      s20 = s20.add(s20.abs());
      s21 = s21.add(s21.abs());
      s30 = s30.add(s30.abs());
      s31 = s31.add(s31.abs());
    } else if (adds) {
      s00 = s00.add(FloatVector.fromArray(SPECIES, c, to));
      s01 = s01.add(FloatVector.fromArray(SPECIES, c, to + LANES));
      s10 = s10.add(FloatVector.fromArray(SPECIES, c, to + 2 * LANES));
      s11 = s11.add(FloatVector.fromArray(SPECIES, c, to + 3 * LANES));
      s20 = s20.add(FloatVector.fromArray(SPECIES, c, to + 4 * LANES));
      s21 = s21.add(FloatVector.fromArray(SPECIES, c, to + 5 * LANES));
      s30 = s30.add(FloatVector.fromArray(SPECIES, c, to + 6 * LANES));
      s31 = s31.add(FloatVector.fromArray(SPECIES, c, to + 7 * LANES));
    }
    EXACT.cast(s00).intoArray(c, to);
    EXACT.cast(s01).intoArray(c, to + LANES);
    EXACT.cast(s10).intoArray(c, to + 2 * LANES);
    EXACT.cast(s11).intoArray(c, to + 3 * LANES);
    EXACT.cast(s20).intoArray(c, to + 4 * LANES);
    EXACT.cast(s21).intoArray(c, to + 5 * LANES);
    EXACT.cast(s30).intoArray(c, to + 6 * LANES);
    EXACT.cast(s31).intoArray(c, to + 7 * LANES);
  }

  /** Adds each row's product with the factors to its {@link #LANES} terms. */
  public static void addTerms(float[] panel, int rows, float[] factors, float[] terms) {
    FloatVector f0 = FloatVector.fromArray(SPECIES, factors, 0);
    FloatVector f1 = FloatVector.fromArray(SPECIES, factors, LANES);
    for (int i = 0; i < rows; i++) {
      FloatVector sum = FloatVector.fromArray(SPECIES, terms, i * LANES);
      sum = FloatVector.fromArray(SPECIES, panel, i * PANEL).fma(f0, sum);
      sum = FloatVector.fromArray(SPECIES, panel, i * PANEL + LANES).fma(f1, sum);
      EXACT.cast(sum).intoArray(terms, i * LANES);
    }
  }

  /** Replaces each positive entry by its row's value, which is every so many, and the rest by 0. */
  public static void gateRows(float[] panel, int rows, float[] values, int step) {
    FloatVector zero = FloatVector.zero(SPECIES);
    for (int i = 0; i < rows; i++) {
      FloatVector value = FloatVector.broadcast(SPECIES, values[i * step]);
      FloatVector p0 = FloatVector.fromArray(SPECIES, panel, i * PANEL);
      FloatVector p1 = FloatVector.fromArray(SPECIES, panel, i * PANEL + LANES);
      EXACT
          .cast(zero.blend(value, p0.compare(VectorOperators.GT, zero)))
          .intoArray(panel, i * PANEL);
      EXACT
          .cast(zero.blend(value, p1.compare(VectorOperators.GT, zero)))
          .intoArray(panel, i * PANEL + LANES);
    }
  }

  /** Replaces each positive entry by that of another panel, and the rest by 0. */
  public static void gate(float[] panel, int rows, float[] other) {
    FloatVector zero = FloatVector.zero(SPECIES);
    for (int at = 0; at < rows * PANEL; at += LANES) {
      FloatVector value = FloatVector.fromArray(SPECIES, other, at);
      FloatVector gate = FloatVector.fromArray(SPECIES, panel, at);
      EXACT.cast(zero.blend(value, gate.compare(VectorOperators.GT, zero))).intoArray(panel, at);
    }
  }
}

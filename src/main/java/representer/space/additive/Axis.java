package representer.space.additive;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * The values of one variable at which an effect is tabulated.
 *
 * @param knots ascending: levels, or at least two numbers
 */
public record Axis(int variable, Kind kind, double[] knots) implements Serializable {
  /** The second axis of an effect of one variable, and both of the intercept's. */
  public static final Axis NONE = new Axis(-1, Kind.LEVELS, new double[] {0});

  /** What an effect does away from the knots. */
  public enum Kind {
    /** It is linear between them, and its first and last pieces go on. */
    OPEN,
    /** It is linear between them, and constant beyond them. */
    CLAMPED,
    /** It is 0. */
    LEVELS
  }

  public Axis {
    if (knots.length < (kind == Kind.LEVELS ? 1 : 2)) {
      throw new IllegalArgumentException("an axis has too few knots");
    }
  }

  public int size() {
    return knots.length;
  }

  public boolean hasLevels() {
    return kind == Kind.LEVELS;
  }

  /** Returns its variable in the row that starts at {@code values[at]}. */
  public double read(double[] values, int at) {
    return variable < 0 ? 0 : values[at + variable];
  }

  /** Returns a negative number for a value that is no knot. */
  public int indexOf(double value) {
    int guess = (int) value;
    return hasLevels() && guess >= 0 && guess < knots.length && knots[guess] == value
        ? guess
        : Arrays.binarySearch(knots, value);
  }

  /** Returns the knot that begins a number's piece, or a level's own; negative if it has none. */
  public int locate(double value) {
    if (hasLevels()) {
      return indexOf(value);
    }
    // The loop's length does not depend on the value, so it compiles without branches.
    int piece = 0;
    for (int left = knots.length - 1; left > 1; left -= left / 2) {
      piece = knots[piece + left / 2] <= value ? piece + left / 2 : piece;
    }
    return piece;
  }

  /** Returns how far a value lies from the knot that was located, as a share of the piece. */
  public double fraction(int piece, double value) {
    if (hasLevels()) {
      return 0;
    }
    double share = (value - knots[piece]) / (knots[piece + 1] - knots[piece]);
    return kind == Kind.OPEN ? share : Math.max(0, Math.min(1, share));
  }

  /** Returns the slope at a value of an effect along it; for a level, the effect itself. */
  public double slope(double value, DoubleUnaryOperator effect) {
    if (hasLevels()) {
      return effect.applyAsDouble(value);
    }
    if (kind == Kind.CLAMPED && (value < knots[0] || value > knots[knots.length - 1])) {
      return 0;
    }
    double from = knots[locate(value)];
    double to = knots[locate(value) + 1];
    return (effect.applyAsDouble(to) - effect.applyAsDouble(from)) / (to - from);
  }
}

package representer.method.network;

import java.util.Arrays;
import java.util.BitSet;
import representer.linalg.Matrix;

/**
 * The ReLUs of one float layer that some row of a batch activates. The others have no gradient, and
 * are often most of a trained layer. Swapping the active ones to the top lets the backward products
 * leave the rest out.
 */
final class ActiveUnits {
  /** The top is a multiple of this many units, or the whole layer. */
  static final int GROUP = 16;

  private final boolean[] isActive;
  private final float[] zeros;
  private final float[] first;
  private final float[] second;

  /** The units to swap, in pairs. */
  private final int[] pairs;

  private int paired;
  private int top;

  /** Makes one for matrices with a row a unit, and up to this many columns. */
  ActiveUnits(int units, int columns) {
    isActive = new boolean[units];
    pairs = new int[units];
    zeros = new float[columns];
    first = new float[columns];
    second = new float[columns];
  }

  /** Takes the rectified values, and returns the units of a top that can hold the active ones. */
  int find(Matrix values) {
    int count = 0;
    for (int unit = 0; unit < isActive.length; unit++) {
      values.read(unit, first);
      isActive[unit] = !Arrays.equals(first, 0, values.columns(), zeros, 0, values.columns());
      count += isActive[unit] ? 1 : 0;
    }
    top = Math.min(isActive.length, Math.max(1, (count + GROUP - 1) / GROUP) * GROUP);
    paired = 0;
    for (int unit = top, hole = 0; unit < isActive.length; unit++) {
      if (isActive[unit]) {
        while (isActive[hole]) {
          hole++;
        }
        pairs[paired++] = hole++;
        pairs[paired++] = unit;
      }
    }
    return top;
  }

  /** Brings the active units' rows to the top, or takes them back. */
  void swap(Matrix matrix) {
    for (int at = 0; at < paired; at += 2) {
      matrix.read(pairs[at], first);
      matrix.read(pairs[at + 1], second);
      matrix.write(pairs[at], second);
      matrix.write(pairs[at + 1], first);
    }
  }

  /** Takes back rows that were computed for the top alone. The others become 0. */
  void spread(Matrix matrix) {
    for (int unit = top; unit < isActive.length; unit++) {
      matrix.write(unit, zeros);
    }
    swap(matrix);
  }

  /** Clears the active units in a set, where this layer's are numbered from an offset. */
  void clearIn(BitSet units, int offset) {
    for (int unit = 0; unit < isActive.length; unit++) {
      if (isActive[unit]) {
        units.clear(offset + unit);
      }
    }
  }
}

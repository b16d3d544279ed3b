package representer.solver.spline;

import java.io.Serializable;

/**
 * Small least-squares problems |R a - z|^2 in square-root form, side by side in one array. Rows
 * enter by Givens rotations, so no condition number is squared and the scale of a column is
 * immaterial. Each is packed by rows: R's entries from the diagonal on, then z's.
 */
final class Triangles implements Serializable {
  private static final long serialVersionUID = 1;

  /** Below this, a sum of two squares may have lost digits to underflow. */
  private static final double TINY = 1e-280;

  private final int unknowns;
  private final int size;
  private final double[] values;

  Triangles(int count, int unknowns) {
    this.unknowns = unknowns;
    this.size = size(unknowns);
    this.values = new double[Math.multiplyExact(count, size)];
  }

  /** Returns the numbers in one triangle. */
  static int size(int unknowns) {
    return unknowns * (unknowns + 3) / 2;
  }

  int unknowns() {
    return unknowns;
  }

  double[] values() {
    return values;
  }

  /** Returns where row i of a triangle starts, at its diagonal. */
  int start(int triangle, int i) {
    return triangle * size + i * (2 * unknowns + 3 - i) / 2;
  }

  /**
   * Adds a row, whose last entry is its target, and destroys it. Returns the squared residual that
   * no choice of the unknowns can remove.
   */
  double add(int triangle, double[] row) {
    int at = triangle * size;
    for (int i = 0; i < unknowns; at += unknowns + 1 - i, i++) {
      double entry = row[i];
      if (entry == 0) {
        continue;
      }
      double pivot = values[at];
      if (pivot == 0) {
        for (int j = i; j <= unknowns; j++) {
          values[at + j - i] = row[j];
        }
        return 0;
      }
      double square = pivot * pivot + entry * entry;
      double length = square > TINY ? Math.sqrt(square) : Math.hypot(pivot, entry);
      double cosine = pivot / length;
      double sine = entry / length;
      values[at] = length;
      for (int j = i + 1; j <= unknowns; j++) {
        double upper = values[at + j - i];
        values[at + j - i] = cosine * upper + sine * row[j];
        row[j] = cosine * row[j] - sine * upper;
      }
    }
    return row[unknowns] * row[unknowns];
  }

  /**
   * Copies row i, less its first {@code skipped} columns, padding it with zeros and putting its
   * target last. Returns false, and copies nothing, if the row is empty.
   */
  boolean read(int triangle, int i, int skipped, double[] into) {
    int at = start(triangle, i) - i;
    if (values[at + i] == 0) {
      return false;
    }
    for (int j = 0; j < into.length - 1; j++) {
      int column = j + skipped;
      into[j] = column >= i && column < unknowns ? values[at + column] : 0;
    }
    into[into.length - 1] = values[at + unknowns];
    return true;
  }
}

package representer.space.additive;

import representer.linalg.Vectors;

/** A sparse vector with an entry for each node of a {@link Grid}. Its nodes ascend. */
public final class Stencil {
  private final int[] nodes;
  private final double[] weights;
  private int size;

  public Stencil(int capacity) {
    nodes = new int[capacity];
    weights = new double[capacity];
  }

  void clear() {
    size = 0;
  }

  public void add(int node, double weight) {
    if (weight != 0) {
      nodes[size] = node;
      weights[size++] = weight;
    }
  }

  /** Shares a weight between a node and the next. */
  void addPiece(int node, double share, double weight) {
    add(node, (1 - share) * weight);
    add(node + 1, share * weight);
  }

  public double dot(double[] values, int offset) {
    double sum = 0;
    for (int e = 0; e < size; e++) {
      sum += weights[e] * values[offset + nodes[e]];
    }
    return sum;
  }

  /** Adds a multiple of it to the values from an offset on. */
  public void addTo(double factor, double[] values, int offset) {
    for (int e = 0; e < size; e++) {
      values[offset + nodes[e]] += factor * weights[e];
    }
  }

  /** Adds a multiple of its product with another to a block below a matrix's diagonal. */
  public void addOuter(double factor, Stencil other, double[][] lower, int row, int column) {
    for (int e = 0; e < size; e++) {
      other.addTo(factor * weights[e], lower[row + nodes[e]], column);
    }
  }

  /** Adds a multiple of its square to the lower triangle of a block on a matrix's diagonal. */
  public void addSquare(double factor, double[][] lower, int firstRow, int column) {
    for (int e = 0; e < size; e++) {
      double[] row = lower[firstRow + nodes[e]];
      double scaled = factor * weights[e];
      for (int k = 0; k <= e; k++) {
        row[column + nodes[k]] += scaled * weights[k];
      }
    }
  }

  /** Returns its product with a matrix's rows from an offset on. */
  public double[] times(double[][] matrix, int offset) {
    double[] product = new double[matrix.length];
    for (int e = 0; e < size; e++) {
      Vectors.add(weights[e], matrix[offset + nodes[e]], product);
    }
    return product;
  }
}

package representer.space.dictionary;

import java.util.Arrays;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;

/** Fills tiles that have a row an atom and a column a point. It serves one thread. */
final class Tiler {
  private final List<Atom> atoms;
  private final Precision precision;

  /** The linked atoms' weights, and a column (x, 1, |x|^2) for each point; empty if none is. */
  private final Matrix weights;

  private final Matrix lifted;
  private double[] x = {};
  private int width;
  private int first;
  private double[][] columns = {};
  private double[] line = {};
  private double[] spare = {};
  private float[] floatLine = {};
  private float[] floatSpare = {};

  Tiler(List<Atom> atoms, Precision precision, int mostPoints, Arena arena) {
    this.atoms = atoms;
    this.precision = precision;
    int length =
        atoms.stream()
            .filter(atom -> atom.family() instanceof LinkedFamily)
            .findFirst()
            .map(atom -> ((LinkedFamily) atom.family()).weights(atom.parameters()).length)
            .orElse(0);
    weights = arena.matrix(precision, length > 0 ? atoms.size() : 0, length);
    lifted = arena.matrix(precision, length, mostPoints);
    for (int j = 0; j < weights.rows(); j++) {
      if (atoms.get(j).family() instanceof LinkedFamily linked) {
        weights.write(j, linked.weights(atoms.get(j).parameters()), 0);
      }
    }
  }

  /** Moves to up to {@code most} of the row-major points, and returns how many that is. */
  int load(double[] points, int rows, int from, int most) {
    int count = Math.min(most, rows - from);
    x = points;
    width = points.length / rows;
    first = from;
    columns = new double[width][];
    if (line.length != count) {
      line = new double[count];
      spare = new double[count];
      floatLine = new float[count];
      floatSpare = new float[count];
    }
    if (lifted.rows() > 0) {
      lift(lifted.columnRange(0, count));
    }
    return count;
  }

  private void lift(Matrix into) {
    Arrays.fill(spare, 0);
    for (int k = 0; k < width; k++) {
      takeFeature(k);
      write(line, into, k);
    }
    Arrays.fill(line, 1);
    write(line, into, width);
    write(spare, into, width + 1);
  }

  /** Copies one feature to the line, and adds its squares to the spare. */
  private void takeFeature(int feature) {
    for (int i = 0, at = first * width + feature; i < line.length; i++, at += width) {
      line[i] = x[at];
      spare[i] += x[at] * x[at];
    }
  }

  private void write(double[] values, Matrix into, int row) {
    if (precision == Precision.FLOAT) {
      for (int i = 0; i < values.length; i++) {
        floatLine[i] = (float) values[i];
      }
      into.write(row, floatLine);
    } else {
      into.write(row, values, 0);
    }
  }

  /** Makes as many atoms from {@code atom} on as fit, and returns the part of the space filled. */
  Matrix fill(int atom, Matrix space) {
    Matrix tile = space.block(0, 0, Math.min(space.rows(), atoms.size() - atom), line.length);
    if (lifted.rows() > 0) {
      Products.project(
          weights.rowRange(atom, tile.rows()), lifted.columnRange(0, line.length), tile);
    }
    for (int j = 0; j < tile.rows(); j++) {
      Atom next = atoms.get(atom + j);
      if (next.family() instanceof LinkedFamily linked) {
        link(linked, tile, j);
      } else if (next.family() instanceof AxisFamily axes) {
        axes.values(next.parameters(), this::column, line);
        write(line, tile, j);
      } else {
        next.family().values(next.parameters(), x, width, first, line);
        write(line, tile, j);
      }
    }
    return tile;
  }

  private double[] column(int feature) {
    if (columns[feature] == null) {
      columns[feature] = AxisFamily.column(x, width, first, line.length, feature);
    }
    return columns[feature];
  }

  private void link(LinkedFamily family, Matrix tile, int row) {
    if (precision == Precision.FLOAT) {
      tile.read(row, floatLine);
      family.link(floatLine, floatSpare);
      tile.write(row, floatLine);
    } else {
      tile.read(row, line, 0);
      family.link(line, spare);
      tile.write(row, line, 0);
    }
  }
}

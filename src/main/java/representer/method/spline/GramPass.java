package representer.method.spline;

import java.util.Arrays;
import java.util.Iterator;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.model.internal.ThinPlate;
import representer.rows.Block;
import representer.rows.Pass;

/** Reduces rows to the normal equations of a thin-plate spline, with the loss modelled about f. */
record GramPass(PlateBasis basis, Loss loss, double[] f, double damping, RowSubset part)
    implements Pass<NormalEquations> {

  private static final int TILE = 256;

  @Override
  public NormalEquations sum(Iterator<Block> blocks) {
    try (Arena arena = new Arena()) {
      Sum sum = new Sum(arena);
      while (blocks.hasNext()) {
        Block block = blocks.next();
        int[] rows = part.rowsOf(block);
        for (int from = 0; from < rows.length; from += TILE) {
          sum.add(block, Arrays.copyOfRange(rows, from, Math.min(rows.length, from + TILE)));
        }
      }
      return new NormalEquations(sum.hessian.toArray(), sum.targets, sum.constant, sum.weight);
    }
  }

  @Override
  public NormalEquations merge(NormalEquations left, NormalEquations right) {
    return left.add(right);
  }

  @Override
  public long bytes() {
    long side = (long) basis.size() * NormalEquations.blocks(loss);
    return Double.BYTES * (side * side + f.length);
  }

  /** One task's sums and scratch space. */
  private final class Sum {
    /** Strips of this many rows of a symmetric block skip most of its upper triangle. */
    private static final int STRIP = 192;

    private final int size = basis.size();
    private final int blocks = NormalEquations.blocks(loss);
    private final WorkingResponse model = new WorkingResponse(loss, damping);
    private final double[] targets = new double[f.length];
    private final Matrix hessian;
    private final Matrix transform;
    private final Matrix atoms;
    private final Matrix features;
    private final Matrix weighted;
    private double constant;
    private double weight;

    Sum(Arena arena) {
      hessian = arena.matrix(Precision.DOUBLE, blocks * size, blocks * size);
      transform = arena.copyOf(Precision.DOUBLE, basis.transform(), basis.atoms(), size);
      atoms = arena.matrix(Precision.DOUBLE, TILE, basis.atoms());
      features = arena.matrix(Precision.DOUBLE, TILE, size);
      weighted = arena.matrix(Precision.DOUBLE, TILE, size);
    }

    void add(Block block, int[] rows) {
      double[] line = new double[basis.atoms()];
      for (int i = 0; i < rows.length; i++) {
        ThinPlate.atoms(basis.centres(), basis.width(), block.x(), rows[i], line);
        atoms.write(i, line, 0);
      }
      Matrix tile = features.rowRange(0, rows.length);
      Products.multiply(1, atoms.rowRange(0, rows.length), false, transform, false, 0, tile);
      double[][] points = new double[rows.length][size];
      double[][] curvatures = new double[rows.length][];
      for (int i = 0; i < rows.length; i++) {
        tile.read(i, points[i], 0);
        curvatures[i] = addRow(block, rows[i], points[i]);
      }
      for (int pair = 0; pair < blocks * blocks; pair++) {
        if (pair % blocks <= pair / blocks) {
          addBlock(pair, tile, points, curvatures);
        }
      }
    }

    /** Adds all but the Hessian, and returns the row's weight in each of its blocks. */
    private double[] addRow(Block block, int row, double[] point) {
      int outputs = loss.outputs();
      double rowWeight = block.weights()[row];
      double[] values = new double[outputs];
      Arrays.setAll(values, c -> Vectors.dot(point, 0, f, c * size, size));
      double[] curvature = new double[blocks * blocks];
      double[] pulls = new double[outputs];
      for (double[] equation : model.at(values, block.y(), row * block.labels())) {
        for (int pair = 0; pair < curvature.length; pair++) {
          curvature[pair] += rowWeight * equation[pair / blocks] * equation[pair % blocks];
        }
        for (int c = 0; c < outputs; c++) {
          pulls[c] += rowWeight * equation[c] * equation[outputs];
        }
        constant += rowWeight * equation[outputs] * equation[outputs];
      }
      for (int c = 0; c < outputs; c++) {
        for (int j = 0; j < size; j++) {
          targets[c * size + j] += pulls[c] * point[j];
        }
      }
      weight += rowWeight;
      return curvature;
    }

    private void addBlock(int pair, Matrix tile, double[][] points, double[][] curvatures) {
      for (int i = 0; i < points.length; i++) {
        weighted.write(i, Vectors.times(curvatures[i][pair], points[i]), 0);
      }
      int top = pair / blocks * size;
      int left = pair % blocks * size;
      for (int from = 0; from < size; from += STRIP) {
        int height = Math.min(STRIP, size - from);
        int length = top == left ? from + height : size;
        Products.multiply(
            1,
            weighted.block(0, from, points.length, height),
            true,
            tile.columnRange(0, length),
            false,
            1,
            hessian.block(top + from, left, height, length));
      }
    }
  }
}

package representer.space;

import static representer.linalg.Precision.FLOAT_RANGE;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;

/**
 * The functions k(., c), one for each centre c.
 *
 * @param centres row-major
 */
public record KernelSections(Kernel kernel, double[] centres, int width)
    implements Sections, FusedTile.Source {
  /** In more dimensions a matrix product makes distances faster than differences do. */
  private static final int MOST_FUSED_WIDTH = 32;

  /** A fused tile rounds coordinates, so their typical size may be only so many bandwidths. */
  private static final double MOST_FUSED_BANDWIDTHS = 4;

  @Override
  public int size() {
    return centres.length / width;
  }

  @Override
  public KernelSections select(int[] chosen) {
    return new KernelSections(kernel, Vectors.rows(centres, chosen, width), width);
  }

  @Override
  public double[] diagonal() {
    return Arrays.stream(squaredLengths()).map(kernel::diagonal).toArray();
  }

  @Override
  public double[] at(double[] x) {
    double[] values = new double[size()];
    double[] centre = new double[width];
    for (int j = 0; j < values.length; j++) {
      System.arraycopy(centres, j * width, centre, 0, width);
      values[j] = kernel.value(x, centre);
    }
    return values;
  }

  @Override
  public double[] gradients(double[] x) {
    double[] gradients = new double[centres.length];
    for (int j = 0; j < size(); j++) {
      double[] gradient = kernel.gradient(x, Vectors.row(centres, j, width));
      System.arraycopy(gradient, 0, gradients, j * width, width);
    }
    return gradients;
  }

  /** But for sinc, the gradient of k(x, c) is p c + q x, so a sum of them is a matrix product. */
  @Override
  public double[] jacobians(double[] coefficients, double[] x) {
    int size = size();
    int rows = x.length / width;
    int outputs = coefficients.length / size;
    if (kernel.sinc() != null) {
      return IntStream.range(0, rows)
          .mapToObj(i -> RowMajor.product(coefficients, gradients(Vectors.row(x, i, width)), size))
          .flatMapToDouble(Arrays::stream)
          .toArray();
    }
    double[] p = new double[rows * size];
    double[] q = new double[rows * size];
    fillRates(x, p, q);
    double[] along = RowMajor.rowProducts(q, coefficients, size);
    double[] all = new double[x.length * outputs];
    for (int c = 0; c < outputs; c++) {
      double[] weighted = new double[centres.length];
      for (int at = 0; at < weighted.length; at++) {
        weighted[at] = coefficients[c * size + at / width] * centres[at];
      }
      double[] sums = RowMajor.product(p, weighted, size);
      for (int at = 0; at < x.length; at++) {
        int row = at / width * outputs + c;
        all[row * width + at % width] = sums[at] + along[row] * x[at];
      }
    }
    return all;
  }

  private void fillRates(double[] x, double[] p, double[] q) {
    int size = size();
    double[] dots = RowMajor.rowProducts(x, centres, width);
    double[] lengths = squaredLengths();
    boolean radial = kernel.radial().isPresent();
    KernelFormula first = kernel.links().get(0);
    for (int i = 0; i < x.length / width; i++) {
      double xx = Vectors.dot(x, i * width, x, i * width, width);
      for (int j = 0, at = i * size; j < size; j++, at++) {
        p[at] =
            radial
                ? first.slope(dots[at], xx, lengths[j], 1, 0)
                : kernel.slope(dots[at], xx, lengths[j], 1, 0);
        q[at] = radial ? -p[at] : 2 * kernel.slope(dots[at], xx, lengths[j], 0, 1);
      }
    }
  }

  @Override
  public double floatError(double spread) {
    boolean inRange =
        kernel
                .radial()
                .filter(k -> k.bandwidth() > 1 / FLOAT_RANGE && k.bandwidth() < FLOAT_RANGE)
                .isPresent()
            && Arrays.stream(centres).allMatch(value -> Math.abs(value) < FLOAT_RANGE);
    return inRange ? 1e-7 : Double.POSITIVE_INFINITY;
  }

  @Override
  public double flopsPerRow() {
    return 2.0 * centres.length;
  }

  @Override
  public Tiler tiler(Arena arena, Precision precision, int rows) {
    if (precision == Precision.FLOAT) {
      return FusedTile.suits(this)
          ? fusedTile()
          : floatTiler(new Distances(this, arena, precision, rows));
    }
    double[] line = new double[size()];
    Tiler first = firstStage(arena, rows);
    int skipped = kernel.startsWithDistance() ? 1 : 0;
    boolean unitLengths = kernel.startsWithDistance() || kernel.sinc() != null;
    double[][] lengths = new double[kernel.links().size() + 1][];
    lengths[skipped] =
        unitLengths ? Arrays.stream(line).map(zero -> 1).toArray() : squaredLengths();
    for (int i = skipped; i < kernel.links().size(); i++) {
      lengths[i + 1] = Arrays.stream(lengths[i]).map(kernel.links().get(i)::diagonal).toArray();
    }
    return skipped == kernel.links().size()
        ? first
        : (x, from, tile) -> {
          first.fill(x, from, tile);
          for (int i = 0; i < tile.rows(); i++) {
            int at = (from + i) * width;
            double xx = unitLengths ? 1 : Vectors.dot(x, at, x, at, width);
            tile.read(i, line, 0);
            for (int k = skipped; k < kernel.links().size(); k++) {
              kernel.links().get(k).apply(line, xx, lengths[k]);
              xx = kernel.links().get(k).diagonal(xx);
            }
            tile.write(i, line, 0);
          }
        };
  }

  @Override
  public boolean canFuse() {
    double typical = Math.sqrt(Vectors.dot(centres, centres) / centres.length);
    return width <= MOST_FUSED_WIDTH
        && kernel
            .radial()
            .filter(k -> k.isGaussian() || !k.isSmooth())
            .filter(k -> typical <= MOST_FUSED_BANDWIDTHS * k.bandwidth())
            .isPresent();
  }

  @Override
  public FusedTile fusedTile() {
    return RadialTiles.of(kernel.radial().orElseThrow(), centres, width);
  }

  double[] squaredLengths() {
    double[] lengths = new double[size()];
    Arrays.setAll(lengths, j -> Vectors.dot(centres, j * width, centres, j * width, width));
    return lengths;
  }

  /** What the chain starts from: sinc, a kernel of distance, or inner products. */
  private Tiler firstStage(Arena arena, int rows) {
    Sinc sinc = kernel.sinc();
    double[] line = new double[size()];
    if (kernel.startsWithDistance()) {
      Radial radial = (Radial) kernel.links().get(0);
      Distances distances = new Distances(this, arena, Precision.DOUBLE, rows);
      double[] scratch = new double[size()];
      return (x, from, tile) -> {
        distances.fill(x, from, tile);
        for (int i = 0; i < tile.rows(); i++) {
          tile.read(i, line, 0);
          distances.repair(radial, x, from + i, line);
          radial.at(line, scratch);
          tile.write(i, line, 0);
        }
      };
    }
    double[] transposed = Vectors.transpose(centres, size(), width);
    if (sinc != null) {
      double[][] coordinates = new double[width][];
      Arrays.setAll(coordinates, k -> Vectors.row(transposed, k, size()));
      return (x, from, tile) -> {
        for (int i = 0; i < tile.rows(); i++) {
          sinc.values(x, (from + i) * width, coordinates, line);
          tile.write(i, line, 0);
        }
      };
    }
    Matrix right = arena.copyOf(Precision.DOUBLE, transposed, width, size());
    Matrix left = arena.matrix(Precision.DOUBLE, rows, width);
    return (x, from, tile) -> {
      Matrix points = left.rowRange(0, tile.rows());
      points.writeAll(x, from * width);
      Products.project(points, right, tile);
    };
  }

  private Tiler floatTiler(Distances distances) {
    Radial radial = kernel.radial().orElseThrow();
    float[] line = new float[size()];
    float[] scratch = new float[size()];
    return (x, from, tile) -> {
      distances.fill(x, from, tile);
      for (int i = 0; i < tile.rows(); i++) {
        tile.read(i, line);
        distances.repair(radial, x, from + i, line);
        radial.at(line, scratch);
        tile.write(i, line);
      }
    };
  }
}

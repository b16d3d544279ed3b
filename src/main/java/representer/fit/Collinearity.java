package representer.fit;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.NullSpace;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Regressions;
import representer.linalg.Vectors;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.rows.BlockMap;
import representer.rows.Rows;
import representer.rows.sample.Targets;
import representer.rows.stats.Moments;
import representer.rows.stats.Scaling;

/**
 * Finds the directions in which the scaled features do not vary, such as a + b - total. No row says
 * what an unpenalised slope along one should be, and the solution of least norm has none.
 *
 * <p>A direction also counts if only the rounding of the cells moves the rows along it, and the
 * labels do not follow: a slope there would be noise over a tiny spread. A filled cell breaks a
 * relation in its own row, which would then set that slope alone, so such rows are passed over.
 */
public final class Collinearity {
  /** Rounding is never taken to explain more than this share of a column's variance. */
  private static final double MOST_ROUNDING = 1e-4;

  /** It explains up to this many times the variance that it is expected to have. */
  private static final double SLACK = 9;

  /** Cells are taken to be no finer than this share of their deviation, as floats are. */
  private static final double FINEST = 1e-5;

  /** The squared t statistic from which one label follows a direction. */
  private static final double SIGNIFICANT = 16;

  /** A gain below this share of a label's square is the rounding of doubles. */
  private static final double NO_GAIN = 1e-12;

  /** Rows that stray by no more than this share of their squares are exactly collinear. */
  private static final double UNMOVED = 1e-22;

  /**
   * The share of the weight that must be in rows with no filled cell, for those alone to show a
   * relation.
   */
  private static final double LEAST_COMPLETE = 0.25;

  private static final int SAMPLE = 512;

  private final Problem problem;
  private final Rows rows;
  private final boolean skipsFilledRows;

  /** The features, a constant, and the targets. */
  private final Regressions columns;

  private double @Nullable [] points;
  private double @Nullable [] roundings;

  private Collinearity(Problem problem, Rows rows) {
    this.problem = problem;
    this.rows = rows;
    MeanProducts pass =
        new MeanProducts(
            problem.width(), problem.loss(), typicalTarget(problem), problem.statistics().weight());
    FilledCells filled = FilledCells.of(problem);
    double[][] products =
        Vectors.symmetric((filled.features().length == 0 ? rows : rows.map(filled)).run(pass)[0]);
    int one = problem.width();

    skipsFilledRows = filled.features().length > 0 && products[one][one] >= LEAST_COMPLETE;
    if (filled.features().length > 0 && !skipsFilledRows) {
      products = Vectors.symmetric(rows.run(pass)[0]);
    }
    for (int j = 0; j < one && skipsFilledRows; j++) {
      // A feature that varies only in the other rows, such as an indicator, is part of no relation.
      double flat = Math.pow(products[j][one], 2) / products[one][one];
      products[j][j] += products[j][j] - flat <= NO_GAIN ? 1 : 0;
    }
    columns = new Regressions(products);
  }

  /**
   * Makes one pass, and a second if some column is nearly a combination of others.
   *
   * @param rows the problem's, in any layout
   */
  public static NullSpace of(Problem problem, Rows rows) {
    int width = problem.width();
    if (width == 1) {
      return NullSpace.none(width);
    }
    Collinearity search = new Collinearity(problem, rows);
    if (isCentred(problem)) {
      search.columns.sweep(width);
    }
    NullSpace found = NullSpace.of(search.columns, 0, width, search::counts);
    return found.dimension() > 0
            && found.isExact()
            && (search.skipsFilledRows || search.straysFinely(found))
        ? new NullSpace(width, found.basis(), false)
        : found;
  }

  /**
   * Says whether rounding too fine for sums of squares to show, as of floats, moves the rows along
   * these directions. If a label follows it, it is no rounding, and the solver's gap must say so.
   */
  private boolean straysFinely(NullSpace directions) {
    double[] flat = directions.removeFrom(points());
    return Vectors.squaredDistance(flat, 0, points(), 0, flat.length)
            > UNMOVED * Vectors.dot(flat, flat)
        && columns.left(0, problem.width()).noneMatch(this::isFollowed);
  }

  private double[] points() {
    if (points == null) {
      points = problem.sampler().draw(rows, SAMPLE, Targets.none()).distinctX();
    }
    return points;
  }

  /** Returns the map that takes the rounding off the rows, so that they are exactly collinear. */
  public static BlockMap flattening(NullSpace directions) {
    return block -> block.withX(directions.removeFrom(block.x()));
  }

  /** Adds their number to a summary's details, if there are any. */
  public static void addTo(Map<String, Object> details, NullSpace directions) {
    if (directions.dimension() > 0) {
      details.put("collinearDirections", (long) directions.dimension());
    }
  }

  private static boolean isCentred(Problem problem) {
    Moments moments = problem.statistics().features();
    Scaling scaling = problem.scaling();
    return IntStream.range(0, problem.width())
        .allMatch(
            j ->
                Math.abs(moments.mean(scaling.columns()[j]) - scaling.centres()[j])
                    <= 1e-8 * moments.deviation(scaling.columns()[j]));
  }

  /** It is taken off, so that a large mean costs the products no digits. */
  private static double[] typicalTarget(Problem problem) {
    double[] target = new double[problem.loss().outputs()];
    if (!problem.table().columns().isClassification()) {
      double[] means = new double[problem.statistics().labels().width()];
      Arrays.setAll(means, problem.statistics().labels()::mean);
      problem.loss().target(means, 0, target);
    }
    return target;
  }

  private boolean counts(int column) {
    double residual = columns.residual(column);
    return residual > MOST_ROUNDING || residual > SLACK * rounding(column) || isFollowed(column);
  }

  /** Returns the variance that rounding the cells would give a column's residual. */
  private double rounding(int column) {
    if (roundings == null) {
      roundings =
          IntStream.range(0, problem.width()).mapToDouble(j -> cellError(points(), j)).toArray();
    }
    double[] recipe = columns.recipe(column);
    double variance = 0;
    for (int j = 0; j < roundings.length; j++) {
      variance += Math.pow(recipe[j] * roundings[j], 2);
    }
    return variance;
  }

  /**
   * Returns the deviation of a feature's rounding, as a share of its length. Its step is the
   * greatest power of ten that divides most of its values; a filled cell may have any digits.
   */
  private double cellError(double[] sample, int feature) {
    int width = problem.width();
    Scaling scaling = problem.scaling();
    double spread = scaling.spreads()[feature];
    double deviation = problem.statistics().features().deviation(scaling.columns()[feature]);
    double[] values =
        IntStream.range(0, sample.length / width)
            .mapToDouble(i -> sample[i * width + feature] * spread + scaling.centres()[feature])
            .distinct()
            .toArray();
    double step = Math.pow(10, Math.floor(Math.log10(deviation)));
    while (step > FINEST * deviation && !dividesMost(step, values)) {
      step /= 10;
    }
    return Math.max(step / Math.sqrt(12), FINEST * deviation) / spread / columns.length(feature);
  }

  private static boolean dividesMost(double step, double[] values) {
    return 2
            * Arrays.stream(values)
                .filter(x -> Math.abs(x / step - Math.rint(x / step)) < 1e-4)
                .count()
        > values.length;
  }

  /** Says whether some label's least-squares slope on a column's residual is significant. */
  private boolean isFollowed(int column) {
    int width = problem.width();
    int outputs = problem.loss().outputs();
    long freedom = problem.sampler().distinctPoints() - width + columns.left(0, width).count() - 2;
    double square = Math.max(columns.residual(column), NullSpace.EXACT);
    double level = SIGNIFICANT + 2 * Math.log(outputs);
    return IntStream.range(width + 1, width + 1 + outputs)
        .anyMatch(
            label -> {
              double gain = Math.pow(columns.product(column, label), 2) / square;
              return freedom > 0
                  && gain > NO_GAIN
                  && freedom * gain > level * (columns.residual(label) - gain);
            });
  }

  /** The weighted mean products of the features, 1 and the targets: a lower triangle. */
  private record MeanProducts(int width, Targets targets, double[] shift, double weight)
      implements ArraySums {
    private static final int TILE_ROWS = 256;

    private int size() {
      return width + 1 + shift.length;
    }

    @Override
    public double[][] sum(Iterator<Block> blocks) {
      try (Arena arena = new Arena()) {
        Matrix sums = arena.matrix(Precision.DOUBLE, size(), size());
        Matrix tile = arena.matrix(Precision.DOUBLE, size(), TILE_ROWS);
        double[] cells = new double[size() * TILE_ROWS];
        while (blocks.hasNext()) {
          Block block = blocks.next();
          for (int from = 0; from < block.rows(); from += TILE_ROWS) {
            int count = Math.min(TILE_ROWS, block.rows() - from);
            fill(block, from, count, cells);
            tile.writeAll(cells, 0);
            Products.addSquareHere(tile.columnRange(0, count), sums);
          }
        }
        return new double[][] {sums.toArray()};
      }
    }

    /** Writes each row as a column of the tile, times the root of its weight. */
    private void fill(Block block, int from, int count, double[] cells) {
      double[] x = block.x();
      double[] target = new double[shift.length];
      for (int i = 0; i < count; i++) {
        double root = Math.sqrt(block.weights()[from + i] / weight);
        for (int j = 0; j < width; j++) {
          cells[j * TILE_ROWS + i] = root * x[(from + i) * width + j];
        }
        cells[width * TILE_ROWS + i] = root;
        targets.target(block.y(), (from + i) * block.labels(), target);
        for (int c = 0; c < target.length; c++) {
          cells[(width + 1 + c) * TILE_ROWS + i] = root * (target[c] - shift[c]);
        }
      }
    }

    @Override
    public long bytes() {
      return (long) Double.BYTES * size() * size();
    }
  }
}

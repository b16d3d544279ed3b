package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.loss.SquaredLoss;
import representer.method.sparse.EmpiricalRisk;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.sample.Folds;

/**
 * Rows to work on: a sample, or all.
 *
 * @param blocks the rows, if they are on the driver; else none
 * @param size how many they are
 * @param isSample whether they stand in for more rows
 * @param missingVariance for each feature that hardly varies in a sample, the mean square that it
 *     lacks
 */
record RowSet(
    TiledRisk tiled,
    Rows rows,
    List<Block> blocks,
    long size,
    boolean isSample,
    double[] missingVariance) {
  /** An atom is a polynomial on these rows if no more than this share of its square is left. */
  private static final double DEPENDENT = 1e-13;

  MeasureSpace space() {
    return tiled.space();
  }

  boolean isLocal() {
    return !blocks.isEmpty();
  }

  /** Returns what the loss falls by when one atom is fitted to pure noise. */
  double noise(double loss) {
    return loss * (space().width() + space().outputs()) / size;
  }

  /**
   * Returns Gauss and Newton's stand-in for the loss near a measure: squared loss, weighted by the
   * curvature, with the measure's own values for labels. These rows must be on the driver.
   */
  RowSet about(AtomicMeasure measure) {
    int outputs = measure.outputs();
    List<Block> relabelled = new ArrayList<>();
    double[] f = new double[outputs];
    double[] scratch = new double[outputs];
    RowGradients.forEach(
        tiled,
        measure,
        blocks.iterator(),
        (tile, block) -> {
          if (tile.from == 0) {
            relabelled.add(
                block
                    .withY(new double[block.rows() * outputs])
                    .withWeights(new double[block.rows()]));
          }
          Block own = relabelled.get(relabelled.size() - 1);
          for (int i = 0, row = tile.from; i < tile.count; i++, row++) {
            System.arraycopy(tile.outputs(i, f), 0, own.y(), row * outputs, outputs);
            own.weights()[row] = tiled.risk().curvature(block, row, f, scratch);
          }
        });
    EmpiricalRisk squared = new EmpiricalRisk(SquaredLoss.of(outputs), Folds.NONE, 1);
    return new RowSet(
        new TiledRisk(space(), squared, tiled.blockRows()),
        new LocalRows(relabelled),
        relabelled,
        size,
        isSample,
        missingVariance);
  }

  /**
   * Returns the dual's value at a multiple of the rows' gradients. It bounds the optimum if no atom
   * scores above lambda there, and the polynomial is at its best.
   */
  double dual(LossEvaluation<AtomicMeasure> at, double scale) {
    return at.loss()
        - scale * Vectors.dot(at.gradient(), at.function().coefficients())
        - rows.run(new DualPass(tiled, at.function(), scale))[0][0];
  }

  /** Returns all the derivatives, in float where that is allowed. */
  double[][] gradient(AtomicMeasure measure) {
    return rows.run(
        new MeasureGradientPass(tiled, measure, Precision.FLOAT, /* withWeights= */ true));
  }

  double[][] grams(AtomicMeasure measure, boolean withDerivatives) {
    double[][] grams = rows.run(new MeasureGramPass(tiled, measure, withDerivatives));
    int columns = space().free().size() + measure.size();
    // The first monomial is 1, so the first entry is the mean curvature.
    for (int k = 0; k < missingVariance.length && space().free().degree() > 0; k++) {
      grams[0][(k + 1) * (columns + 1)] += missingVariance[k] * grams[0][0];
    }
    return grams;
  }

  Quadratic quadratic(AtomicMeasure measure) {
    double[][] all = Vectors.symmetric(grams(measure, false)[0]);
    int terms = space().free().size();
    double[] gains = space().gains(measure.positions());
    // The pass sums links, and an atom is its link times its gain.
    for (int j = 0; j < gains.length; j++) {
      for (int k = 0; k <= terms + j; k++) {
        all[terms + j][k] *= k < terms ? gains[j] : gains[j] * gains[k - terms];
      }
    }
    return Quadratic.of(measure.outputs(), Arrays.copyOf(all, terms))
        .plus(Arrays.asList(all).subList(terms, all.length), DEPENDENT);
  }

  LossEvaluation<AtomicMeasure> evaluate(AtomicMeasure measure) {
    return evaluation(measure, rows.run(pass(measure)));
  }

  /** Evaluates several in one pass. */
  List<LossEvaluation<AtomicMeasure>> evaluate(List<AtomicMeasure> measures) {
    double[][][] sums = rows.run(new Together(measures.stream().map(this::pass).toList()));
    return IntStream.range(0, sums.length)
        .mapToObj(k -> evaluation(measures.get(k), sums[k]))
        .toList();
  }

  private record Together(List<MeasureGradientPass> passes) implements Pass<double[][][]> {

    /** Each pass sets up its tiles once for so many blocks. */
    private static final int BLOCKS = 8;

    @Override
    public double[][][] sum(Iterator<Block> blocks) {
      double[][][] sums = next(blocks);
      while (blocks.hasNext()) {
        sums = merge(sums, next(blocks));
      }
      return sums;
    }

    private double[][][] next(Iterator<Block> blocks) {
      List<Block> some = new ArrayList<>();
      while (some.size() < BLOCKS && blocks.hasNext()) {
        some.add(blocks.next());
      }
      return passes.stream().map(pass -> pass.sum(some.iterator())).toArray(double[][][]::new);
    }

    @Override
    public double[][][] merge(double[][][] left, double[][][] right) {
      Arrays.setAll(left, k -> passes.get(k).merge(left[k], right[k]));
      return left;
    }

    @Override
    public long bytes() {
      return passes.stream().mapToLong(Pass::bytes).sum();
    }
  }

  private MeasureGradientPass pass(AtomicMeasure measure) {
    return new MeasureGradientPass(tiled, measure, Precision.DOUBLE, /* withWeights= */ false);
  }

  private LossEvaluation<AtomicMeasure> evaluation(AtomicMeasure measure, double[][] sums) {
    return new LossEvaluation<>(
        measure,
        sums[MeasureGradientPass.TOTALS][EmpiricalRisk.LOSS],
        sums[MeasureGradientPass.TOTALS][EmpiricalRisk.SQUARED_GRADIENT],
        space()
            .timesEach(space().gains(measure.positions()), sums[MeasureGradientPass.BY_AMPLITUDES]),
        sums[MeasureGradientPass.BY_POLYNOMIAL]);
  }
}

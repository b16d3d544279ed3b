package representer.method.sparse.measure;

import java.util.Iterator;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.ArraySums;
import representer.rows.Block;

/**
 * The mean loss of a measure, and its derivatives. The constants name the parts of the result.
 *
 * @param withWeights whether those in the positions are needed
 */
record MeasureGradientPass(
    TiledRisk tiled, AtomicMeasure measure, Precision precision, boolean withWeights)
    implements ArraySums {
  /** As {@link EmpiricalRisk} lists them. */
  static final int TOTALS = 0;

  static final int BY_WEIGHTS = 1;
  static final int BY_AMPLITUDES = 2;
  static final int BY_POLYNOMIAL = 3;

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    MeasureSpace space = tiled.space();
    double[] totals = tiled.risk().noTotals(space.outputs());
    Precision used = precision == Precision.FLOAT ? space.fastest() : precision;
    int length = tiled.tileLength(measure.size(), used);
    try (Arena arena = new Arena()) {
      TileEvaluator evaluator = TileEvaluator.of(space, measure.size(), length, used, arena);
      RowTile tile = new RowTile(tiled.space(), length, used);
      evaluator.set(space.weights(measure.positions()), space.amplitudes(measure));
      tile.forEach(
          blocks,
          block -> {
            evaluator.forward(tile, measure.polynomial(), tile.f);
            Vectors.add(1, tile.differentiate(tiled.risk(), block), totals);
            evaluator.backward(tile, withWeights);
          });
      TileEvaluator.Gradient gradient = evaluator.gradient();
      return new double[][] {
        totals, gradient.byWeights(), gradient.byAmplitudes(), gradient.byPolynomial()
      };
    }
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES
        * (measure.size() * (tiled.space().inputs() + measure.outputs() + 1)
            + measure.polynomial().length);
  }
}

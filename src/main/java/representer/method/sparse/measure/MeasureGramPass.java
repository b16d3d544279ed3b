package representer.method.sparse.measure;

import java.util.Iterator;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.rows.ArraySums;
import representer.rows.Block;

/**
 * Mean products under the loss's curvature at a measure: of the monomials and links together, and,
 * if asked, of the links' derivatives.
 */
record MeasureGramPass(TiledRisk tiled, AtomicMeasure measure, boolean withDerivatives)
    implements ArraySums {

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    MeasureSpace space = tiled.space();
    int free = space.free().size();
    int atoms = measure.size();
    int differentiated = withDerivatives ? atoms : 0;
    RowTile tile =
        new RowTile(tiled.space(), tiled.tileLength(atoms, Precision.DOUBLE), Precision.DOUBLE);
    double[] line = new double[tile.length];
    try (Arena arena = new Arena()) {
      LinkEvaluator evaluator = LinkEvaluator.of(space, measure, tile.length, arena);
      Matrix design = arena.matrix(Precision.DOUBLE, free + atoms, tile.length);
      Matrix gram = arena.matrix(Precision.DOUBLE, free + atoms, free + atoms);
      Matrix derivativeGram = arena.matrix(Precision.DOUBLE, differentiated, differentiated);
      tile.forEach(
          blocks,
          block -> {
            evaluator.forward(tile, measure.polynomial(), tile.f);
            double[] roots = roots(tile, block);
            for (int t = 0; t < free; t++) {
              System.arraycopy(tile.monomials[t], 0, line, 0, line.length);
              LinkEvaluator.multiply(roots, line);
              design.write(t, line, 0);
            }
            weigh(evaluator.values(), roots, design.rowRange(free, atoms), line);
            Products.addSquareHere(design, gram);
            weigh(evaluator.linkDerivatives(), roots, design.rowRange(0, differentiated), line);
            Products.addSquareHere(design.rowRange(0, differentiated), derivativeGram);
          });
      return new double[][] {gram.toArray(), derivativeGram.toArray()};
    }
  }

  private double[] roots(RowTile tile, Block block) {

    double[] roots = new double[tile.length];
    double[] f = new double[measure.outputs()];
    double[] scratch = new double[measure.outputs()];
    for (int i = 0; i < tile.count; i++) {
      roots[i] =
          Math.sqrt(tiled.risk().curvature(block, tile.from + i, tile.outputs(i, f), scratch));
    }
    return roots;
  }

  private static void weigh(Matrix from, double[] roots, Matrix to, double[] line) {
    for (int j = 0; j < to.rows(); j++) {
      from.read(j, line, 0);
      LinkEvaluator.multiply(roots, line);
      to.write(j, line, 0);
    }
  }

  @Override
  public long bytes() {
    long size = tiled.space().free().size() + (long) measure.size();
    return 2 * Double.BYTES * size * size;
  }
}

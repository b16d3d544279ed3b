package representer.method.sparse.lasso;

import java.util.Iterator;
import java.util.function.Function;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.space.dictionary.Design;

/**
 * Sums what a {@link DictionaryGradientPass} does, and then two arrays for each output of each
 * solution: the atoms' Gram matrix under that output's Hessians, and their products with those
 * Hessians, whose own sum comes last.
 *
 * @param dampings one for each solution
 */
record DictionaryHessianPass(
    EmpiricalRisk risk, SolutionStack stack, long[] atoms, double[] dampings) implements ArraySums {
  /** The place of the first Gram matrix among the sums. */
  static final int GRAMS = 2;

  @Override
  public double[][] sum(Iterator<Block> blocks) {
    int columns = stack.columns();
    double[][] sums = new double[GRAMS + 2 * columns][];
    sums[0] = new double[atoms.length * columns];
    sums[1] = risk.noTotals(columns);
    for (int c = 0; c < columns; c++) {
      sums[GRAMS + 2 * c] = new double[atoms.length * atoms.length];
      sums[GRAMS + 2 * c + 1] = new double[atoms.length + 1];
    }
    try (Arena arena = new Arena()) {
      Function<Block, double[]> predictor = stack.open(arena);
      Design design = stack.dictionary().design(atoms, Precision.DOUBLE, arena);
      blocks.forEachRemaining(block -> add(design, block, predictor.apply(block), sums));
    }
    return sums;
  }

  private void add(Design design, Block block, double[] f, double[][] sums) {
    int columns = stack.columns();
    double[] gradients = risk.gradients(block, f.clone(), sums[1]);
    design.correlate(block, gradients, columns, sums[0]);
    double[][] hessians = risk.hessians(block, f, gradients, dampings);
    double[] byRow = new double[f.length];
    for (int c = 0; c < columns; c++) {
      design.square(block, hessians[c], 0, sums[GRAMS + 2 * c]);
      double total = 0;
      for (int i = 0; i < block.rows(); i++) {
        byRow[i * columns + c] = hessians[c][i];
        total += hessians[c][i];
      }
      sums[GRAMS + 2 * c + 1][atoms.length] += total;
    }
    double[] products = new double[atoms.length * columns];
    design.correlate(block, byRow, columns, products);
    for (int at = 0; at < products.length; at++) {
      sums[GRAMS + 2 * (at % columns) + 1][at / columns] += products[at];
    }
  }

  @Override
  public long bytes() {
    return Double.BYTES * (atoms.length + 2L) * (atoms.length + 2L) * stack.columns();
  }
}

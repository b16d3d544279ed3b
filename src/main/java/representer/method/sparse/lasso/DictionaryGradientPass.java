package representer.method.sparse.lasso;

import java.util.Iterator;
import java.util.function.Function;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.method.sparse.EmpiricalRisk;
import representer.method.sparse.lasso.AtomRanges.BlockGradients;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.space.dictionary.Design;

/**
 * Sums a stack's gradient in some atoms' coefficients, a row an atom, and then its totals.
 *
 * @param screens whether the gradient is only estimated, by a {@link RowScreen}
 */
record DictionaryGradientPass(
    EmpiricalRisk risk, SolutionStack stack, long[] atoms, Precision precision, boolean screens)
    implements ArraySums {
  @Override
  public double[][] sum(Iterator<Block> blocks) {
    double[] gradient = new double[atoms.length * stack.columns()];
    double[] totals = risk.noTotals(stack.columns());
    try (Arena arena = new Arena()) {
      Function<Block, double[]> predictor = stack.open(arena);
      Design design = stack.dictionary().design(atoms, precision, arena);
      blocks.forEachRemaining(
          block -> {
            double[] byRow = risk.gradients(block, predictor.apply(block), totals);
            BlockGradients rows =
                screens
                    ? RowScreen.thin(block, byRow, stack.columns())
                    : new BlockGradients(block, byRow);
            design.correlate(rows.block(), rows.gradients(), stack.columns(), gradient);
          });
    }
    return new double[][] {gradient, totals};
  }

  @Override
  public long bytes() {
    return Double.BYTES * (atoms.length + 4L) * stack.columns();
  }
}

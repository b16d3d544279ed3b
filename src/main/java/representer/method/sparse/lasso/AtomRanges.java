package representer.method.sparse.lasso;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import representer.linalg.Arena;
import representer.method.sparse.EmpiricalRisk;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Tasks;
import representer.space.dictionary.Design;

/** A scan cut by atoms: every task has all of the few rows, and returns only its top atoms. */
record AtomRanges(Scan scan, List<BlockGradients> blocks, long first, long past, int pieces)
    implements Tasks.Work<TopAtoms[]> {
  /** A batch's gradient and parameters stay in the cache. */
  private static final int DENSE_CELLS = 1 << 18;

  private static final int LOCAL_CELLS = 1 << 21;

  /** A block, and the mean loss's derivatives in a stack's outputs on it. */
  record BlockGradients(Block block, double[] gradients) implements Serializable {}

  /** Brings the rows, which must be few, and their gradients to the driver. */
  record GatherGradients(EmpiricalRisk risk, SolutionStack stack, boolean screens)
      implements Pass<BlockGradients[]> {
    @Override
    public BlockGradients[] sum(Iterator<Block> blocks) {
      List<BlockGradients> all = new ArrayList<>();
      double[] totals = risk.noTotals(stack.columns());
      try (Arena arena = new Arena()) {
        Function<Block, double[]> predictor = stack.open(arena);
        blocks.forEachRemaining(
            block -> {
              double[] byRow = risk.gradients(block, predictor.apply(block), totals);
              all.add(
                  screens
                      ? RowScreen.thin(block, byRow, stack.columns())
                      : new BlockGradients(block, byRow));
            });
      }
      return all.toArray(BlockGradients[]::new);
    }

    @Override
    public BlockGradients[] merge(BlockGradients[] left, BlockGradients[] right) {
      return Stream.concat(Arrays.stream(left), Arrays.stream(right))
          .toArray(BlockGradients[]::new);
    }
  }

  @Override
  public TopAtoms[] run(int piece) {
    TopAtoms[] topAtoms = scan.noTopAtoms();
    int columns = scan.columns();
    int most = Math.max(512, DENSE_CELLS / (columns + blocks.get(0).block().width()));
    long end = first + (past - first) * (piece + 1) / pieces;
    for (long from = first + (past - first) * piece / pieces; from < end; ) {
      long[] atoms = scan.batch(from, end, most, LOCAL_CELLS / columns);
      double[] gradient = new double[atoms.length * columns];
      try (Arena arena = new Arena()) {
        Design design = scan.dictionary().design(atoms, scan.precision(), arena);
        blocks.forEach(each -> design.correlate(each.block(), each.gradients(), columns, gradient));
      }
      scan.offer(atoms, gradient, topAtoms);
      from += atoms.length;
    }
    Arrays.stream(topAtoms).forEach(TopAtoms::trim);
    return topAtoms;
  }

  @Override
  public TopAtoms[] merge(TopAtoms[] left, TopAtoms[] right) {
    Arrays.setAll(left, s -> left[s].merge(right[s]));
    return left;
  }

  @Override
  public long bytes() {
    return 16L * scan.solutions() * (scan.depth() + 8);
  }
}

package representer.method.network;

import java.util.Arrays;
import java.util.List;
import representer.fit.Problem;
import representer.linalg.Arena;
import representer.linalg.Parallel;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Thinning;
import representer.rows.stats.TableStatistics;

/** The held-out rows on which embedded networks are scored after each round, on the driver. */
record HeldOutSample(MemberRound.Run run, int folds, List<Block> blocks) {
  /** About the most rows, and their most cells. */
  private static final int ROWS = 1 << 15;

  private static final int CELLS = 1 << 22;
  private static final int BATCH = 256;

  /** A single fold's rows are scored in this many parts, side by side. */
  private static final int PARTS = 4;

  /** Takes the rows as they were dealt, and makes two passes. */
  static HeldOutSample of(EnsemblePlan plan, MemberRound.Run run, Rows dealt) {
    Problem problem = plan.problem();
    int folds = plan.folds();
    Rows heldOut = dealt.map(block -> Folds.scoredByAny(block, folds));
    long count =
        TableStatistics.of(heldOut, problem.width(), problem.statistics().labels().width(), 0)
            .rows();
    Thinning thinning =
        Thinning.of(
            Math.min(ROWS, CELLS / problem.width()),
            (double) count,
            problem.statistics().classShares());
    return new HeldOutSample(run, folds, LocalRows.gather(heldOut.map(thinning)).blocks());
  }

  int rows() {
    return blocks.stream().mapToInt(Block::rows).sum();
  }

  /**
   * Returns the weighted mean of the rows' losses, each under the weights of its own fold's run.
   */
  double loss(List<float[]> weights) {
    int parts = folds == 1 ? Math.min(blocks.size(), PARTS) : 1;
    double[] sums = new double[folds * parts];
    Parallel.forEach(
        sums.length,
        k -> {
          int from = blocks.size() * (k % parts) / parts;
          int to = blocks.size() * (k % parts + 1) / parts;
          sums[k] = loss(blocks.subList(from, to), k / parts, weights.get(k / parts));
        });
    return Arrays.stream(sums).sum();
  }

  private double loss(List<Block> part, int fold, float[] theta) {
    double total = blocks.stream().flatMapToDouble(block -> Arrays.stream(block.weights())).sum();
    try (Arena arena = new Arena()) {
      MemberBackprop network = new MemberBackprop(run.shape(), run.objective(), BATCH, arena);
      network.load(theta);
      double sum = 0;
      for (Block block : part) {
        for (int i = 0; i < block.rows(); i++) {
          if (Folds.validatedIn(block.folds()[i]) == fold) {
            network.batch.add(block, i, block.weights()[i] / total);
          }
          if (network.batch.isFull()) {
            sum += network.loss();
            network.batch.clear();
          }
        }
      }
      return sum + network.loss();
    }
  }
}

package representer.method.auto;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import representer.fit.tuning.Predictor;
import representer.linalg.Arena;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.model.internal.Mixture;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.sample.Folds;

/**
 * Scores mixtures of the members' held-out predictions, on each of two halves of the rows.
 *
 * @param byFold for each fold, the members' fits without it
 * @param grid each mixture's weights
 */
record MixturePass(Loss loss, List<List<Predictor>> byFold, List<double[]> grid)
    implements Pass<Scores[][]> {
  @Override
  public Scores[][] sum(Iterator<Block> blocks) {
    Scores[][] halves = new Scores[2][grid.size()];
    Arrays.stream(halves).forEach(half -> Arrays.setAll(half, g -> new Scores(loss)));
    while (blocks.hasNext()) {
      Block block = blocks.next();
      for (int fold = 0; fold < byFold.size(); fold++) {
        Block heldOut = Folds.scoredBy(block, fold);
        if (heldOut.rows() > 0) {
          add(heldOut, byFold.get(fold), halves);
        }
      }
    }
    return halves;
  }

  private void add(Block block, List<Predictor> members, Scores[][] halves) {
    List<double[]> outputs;
    try (Arena arena = new Arena()) {
      outputs = members.stream().map(member -> member.open(arena).apply(block)).toList();
    }
    for (int g = 0; g < grid.size(); g++) {
      double[] mixed =
          new Mixture(grid.get(g), loss.outputs(), loss.family().takesClasses()).mix(outputs);
      for (int i = 0; i < block.rows(); i++) {
        halves[Folds.half(block, i)][g].add(
            Vectors.row(mixed, i, loss.outputs()),
            block.y(),
            i * block.labels(),
            block.weights()[i]);
      }
    }
  }

  @Override
  public Scores[][] merge(Scores[][] left, Scores[][] right) {
    for (int g = 0; g < 2 * grid.size(); g++) {
      left[g % 2][g / 2].merge(right[g % 2][g / 2]);
    }
    return left;
  }

  @Override
  public long bytes() {
    return 2L * grid.size() * Scores.bytes(loss);
  }
}

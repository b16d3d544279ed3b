package representer.rows.sample;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.rows.Block;
import representer.rows.BlockMap;
import representer.rows.stats.Scaling;

/**
 * Keeps each row by a hash of its features and labels, and divides its weight by its chance, so
 * that weighted sums keep their expected values. The rows must have keys.
 *
 * @param chances one for each class, or one for all rows
 */
public record Thinning(double[] chances) implements BlockMap {
  private static final long PURPOSE = "thinning".hashCode();

  /** Keeps about so many of about so many rows. Half of them are shared equally among classes. */
  public static Thinning of(int kept, double rows, double[] classShares) {
    double chance = kept / rows;
    return new Thinning(
        classShares.length == 0 || chance >= 1
            ? new double[] {Math.min(1, chance)}
            : Arrays.stream(classShares)
                .map(
                    share ->
                        Math.min(
                            1,
                            Scaling.round(
                                chance * (1 + 1 / (share * classShares.length)) / 2, chance)))
                .toArray());
  }

  @Override
  public Block apply(Block block) {
    int[] kept =
        IntStream.range(0, block.rows()).filter(i -> draw(block, i) < chance(block, i)).toArray();
    return block
        .select(kept)
        .withWeights(
            IntStream.of(kept).mapToDouble(i -> block.weights()[i] / chance(block, i)).toArray());
  }

  private static double draw(Block block, int row) {
    long hash =
        RowKeys.combine(Seeds.combine(block.keys()[row], PURPOSE), block.y(), row, block.labels());
    return (hash >>> 11) * 0x1p-53;
  }

  private double chance(Block block, int row) {
    return chances[chances.length > 1 ? (int) block.y()[row] : 0];
  }
}

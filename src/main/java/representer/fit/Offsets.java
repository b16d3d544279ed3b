package representer.fit;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Optional;
import representer.BadInputException;
import representer.loss.Link;
import representer.loss.Loss;
import representer.loss.LossFamily;
import representer.loss.Losses;
import representer.loss.OffsetRule;
import representer.rows.ArraySums;
import representer.rows.Block;
import representer.rows.BlockMap;
import representer.table.OffsetColumns;
import representer.table.Table;

/**
 * Moves a table's offsets into its labels and weights. Counts, for example, become rates that are
 * weighted by their exposure. The total weight and the objective stay as they were.
 */
public final class Offsets {
  /** Under a log link, an offset past this was surely meant as an exposure. */
  private static final double LARGEST_LOG = 100;

  private Offsets() {}

  /** Refuses columns that the chosen loss, or the usual one, cannot take. */
  public static void check(OffsetColumns columns, Optional<String> chosen) {
    LossFamily family = chosen.map(Losses::named).orElse(Losses.usual(/* classes= */ false));
    if (columns.exposure() != null && family.link() != Link.LOG) {
      throw BadInputException.of("--exposure needs --loss poisson, gamma or tweedie");
    }
  }

  /** Takes the table's loss, and makes one pass unless it has no offsets. */
  static Table absorbed(Table table, Loss loss) {
    OffsetColumns columns = table.columns().offsets();
    if (columns.isEmpty()) {
      return table;
    }
    check(columns, Optional.of(loss.family().name()));
    OffsetRule rule =
        loss.offsetRule()
            .orElseThrow(
                () ->
                    BadInputException.of(
                        "--offset is for numbers, but '%s' is taken as classes: leave it out, or give a --loss such as poisson",
                        table.columns().labels().get(0)));
    double[] sums = table.rows().run(new Totals(rule))[0];
    if (sums[2] > 0 && loss.family().link() == Link.LOG) {
      throw BadInputException.of(
          "'%s' would multiply a mean by a factor beyond exp(-100) to exp(100): --offset is added to the mean's log, and --exposure multiplies it",
          columns.names().get(columns.names().size() - 1));
    }
    double factor = sums[1] / sums[0];
    return table.withAbsorbedOffsets(table.rows().map(new Absorb(rule, factor)), factor);
  }

  /** The weight before and after, and the number of offsets that are too large to be logs. */
  private record Totals(OffsetRule rule) implements ArraySums {
    @Override
    public double[][] sum(Iterator<Block> blocks) {
      double[] sums = new double[3];
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          sums[0] += block.weights()[i];
          sums[1] += block.weights()[i] * rule.weight(block.offsets()[i]);
          sums[2] += Math.abs(block.offsets()[i]) > LARGEST_LOG ? 1 : 0;
        }
      }
      return new double[][] {sums};
    }

    @Override
    public long bytes() {
      return 64;
    }
  }

  /** Moves each row's offset, and divides its weight by a factor. */
  public record Absorb(OffsetRule rule, double factor) implements BlockMap {
    @Override
    public Block apply(Block block) {
      double[] offsets = block.offsets();
      double[] y = new double[block.y().length];
      double[] weights = new double[offsets.length];
      Arrays.setAll(y, k -> rule.label(block.y()[k], offsets[k / block.labels()]));
      Arrays.setAll(weights, i -> block.weights()[i] * rule.weight(offsets[i]) / factor);
      return block.withY(y).withWeights(weights).withOffsets(new double[0]);
    }
  }
}

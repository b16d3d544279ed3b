package representer.compare;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.RowKeys;
import representer.rows.sample.Seeds;
import representer.table.Table;

/**
 * The folds on which all contenders are judged. A contender never sees the fold that judges it.
 *
 * @param rows as read, with keys and folds
 */
record Splits(Table table, Problem problem, Rows rows) {
  private static final int FEWEST_POINTS = 10;

  /** The rows to tune and fit on, and those to judge by. */
  record Split(Table training, Rows heldOut) {}

  static Splits of(Table table, Settings settings) {
    // Under the fits' own seed, the fold left out would coincide with one of their own tuning
    // folds.
    long seed = Seeds.derive(settings.get(FitOptions.SEED), "comparison");
    Map<String, String> given = new HashMap<>(settings.asText());
    given.put(FitOptions.SEED.name(), String.valueOf(seed));
    Problem problem = Problem.of(table, Settings.of(FitOptions.ALL, given), true);
    if (problem.sampler().distinctPoints() < FEWEST_POINTS) {
      throw BadInputException.of(
          "compare needs %s rows that differ in their features, and there are %s: use fit",
          FEWEST_POINTS, problem.sampler().distinctPoints());
    }
    Rows keyed = RowKeys.unitFree(table.rows(), seed, problem.statistics());
    return new Splits(table, problem, problem.scheme().assign(keyed, problem.sampler()));
  }

  static Table withoutFolds(Table table) {
    return with(table, table.rows().map(Folds::clear), 0);
  }

  int folds() {
    return problem.scheme().folds();
  }

  /** A class that only this fold has stays among the training rows, since no fit can lack one. */
  Split split(int fold) {
    Split plain = split(new Cut(fold, new double[0]));
    Table training = plain.training();
    return training.columns().isClassification()
        ? split(new Cut(fold, training.columns().statistics(training.rows()).classShares()))
        : plain;
  }

  private Split split(Cut cut) {
    Table training = with(table, rows.map(cut::training), table.folds() - 1);
    Rows heldOut = rows.map(cut::heldOut);
    // Tuning keeps to the user's groups and times, or to their own folds if two are left.
    return new Split(
        training.folds() < 2 ? withoutFolds(training) : training,
        // Standard errors go by keys, and a group is one draw.
        table.schemeColumns().hasGroups() ? heldOut.map(RowKeys.ofGroups(0)) : heldOut);
  }

  private static Table with(Table table, Rows rows, int folds) {
    return table.withScheme(rows, folds, table.schemeColumns());
  }

  /** Takes each class's share of the rows outside the fold, or none. */
  private record Cut(int fold, double[] shares) implements Serializable {
    Block heldOut(Block block) {
      return select(
          block, i -> Folds.validatedIn(block.folds()[i]) == fold && !hasNewClass(block, i));
    }

    Block training(Block block) {
      Block kept =
          select(block, i -> Folds.trains(block.folds()[i], fold) || hasNewClass(block, i));
      return kept.withFolds(
          Arrays.stream(kept.folds())
              .map(own -> own == fold ? Folds.NONE : own > fold ? own - 1 : own)
              .toArray());
    }

    private static Block select(Block block, IntPredicate chosen) {
      return block.select(IntStream.range(0, block.rows()).filter(chosen).toArray());
    }

    /** Says whether the rows that the fold trains on lack this row's class. */
    private boolean hasNewClass(Block block, int row) {
      return shares.length > 0 && shares[(int) block.y()[row]] == 0;
    }
  }
}

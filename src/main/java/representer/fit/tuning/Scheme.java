package representer.fit.tuning;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;
import representer.rows.BlockMap;
import representer.rows.Rows;
import representer.rows.sample.FoldSizes;
import representer.rows.sample.Folds;
import representer.rows.sample.ForwardFolds;
import representer.rows.sample.RowKeys;
import representer.rows.sample.Sampler;
import representer.rows.sample.Timeline;
import representer.rows.stats.TableStatistics;
import representer.table.SchemeColumns;
import representer.table.Table;

/**
 * How rows are held out for validation.
 *
 * @param folds the folds that are held out in turn
 * @param parts the parts that we deal rows into; 0 if the table came with its folds
 * @param given whether the user asked for this scheme, so that no other may stand in for it
 * @param related gives rows their folds by their groups and times; null if the table has neither
 */
public record Scheme(String name, int folds, int parts, boolean given, @Nullable BlockMap related) {
  /** What an exact solver uses in place of a scheme that was not given. */
  public static final String LEAVE_ONE_OUT = "leave-one-out";

  /** For a problem with nothing left to tune, whose rows have no folds. */
  public static final Scheme NONE = new Scheme("none", 1, 1, false);

  private static final int FOLDS = 5;

  /** One fold is enough once it holds this many points, */
  private static final int ENOUGH_POINTS = 800;

  /** and, of two classes, this many of the rarer. */
  private static final int ENOUGH_OF_A_CLASS = 50;

  /** Above this many points a tenth is held out instead of a fifth. */
  private static final int PLENTY = 100_000;

  /** With fewer groups than this, one fold holds too few of them. */
  private static final int ENOUGH_GROUPS = 1000;

  /** Forward folds share this much of the weight, so that each fit has the rest to learn from. */
  private static final double LATEST = 0.5;

  private Scheme(String name, int folds, int parts, boolean given) {
    this(name, folds, parts, given, null);
  }

  /**
   * Returns the scheme that the user gave, or else one that suits the table.
   *
   * @param asked the number of folds, if the user gave one
   * @param sampler of the table's distinct points
   */
  public static Scheme choose(
      Table table,
      Optional<Integer> asked,
      Sampler sampler,
      TableStatistics statistics,
      long seed) {
    SchemeColumns columns = table.schemeColumns();
    if (columns.isEmpty()) {
      return ofRows(table.folds(), asked, sampler, statistics);
    }
    Scheme usual = ofRows(0, Optional.empty(), sampler, statistics);
    return columns.hasTimes()
        ? forward(table, asked, usual, statistics, seed)
        : ofGroups(table, asked, usual, statistics, seed);
  }

  private static Scheme ofGroups(
      Table table, Optional<Integer> asked, Scheme usual, TableStatistics statistics, long seed) {
    BlockMap keys = RowKeys.ofGroups(seed);
    Sampler groups =
        Sampler.of(table.rows().map(keys), statistics.rows(), statistics.classShares().length);
    long count = groups.distinctPoints();
    checkEnough(count, asked.orElse(2), asked, Message.of("--group-column"), "groups");
    boolean once = asked.isEmpty() && usual.holdsOutOnce() && count >= ENOUGH_GROUPS;
    int parts = once ? usual.parts : asked.orElse((int) Math.min(FOLDS, count));
    Folds folds = Folds.of(parts, once ? 1 : parts, groups);
    return new Scheme(
        name(folds.heldOut(), parts) + " by group",
        folds.heldOut(),
        parts,
        true,
        block -> block.withFolds(folds.apply(keys.apply(block)).folds()));
  }

  private static Scheme forward(
      Table table, Optional<Integer> asked, Scheme usual, TableStatistics statistics, long seed) {
    Timeline timeline = new Timeline(table.rows(), statistics.weight());
    int times = timeline.distinct(2 * asked.orElse(FOLDS));
    checkEnough(times, asked.orElse(1) + 1, asked, Message.of("--time-column"), "distinct times");
    boolean grouped = table.schemeColumns().hasGroups();
    // With groups, a fold scores only a part of its period.
    boolean once = asked.isEmpty() && usual.holdsOutOnce() && !grouped;
    for (int folds = asked.orElse(once ? 1 : times / 2); ; folds--) {
      int parts = folds > 1 ? folds : once ? usual.parts : 2;
      ForwardFolds periods =
          ForwardFolds.of(timeline.starts(folds, once ? 1.0 / parts : LATEST / folds));
      String name = folds > 1 ? folds + "-fold, forward in time" : "hold-out of the latest rows";
      if (!grouped) {
        return new Scheme(name, folds, parts, true, periods);
      }
      ForwardFolds both = periods.withGroups(table.rows(), parts, seed);
      if (!FoldSizes.of(table.rows().map(both), folds).hasEmptySide()) {
        return new Scheme(name + " and by group", folds, parts, true, both);
      }
      if (asked.isPresent() || folds == 1) {
        throw BadInputException.of(
            "with both --group-column and --time-column, a fold scores some groups' later rows by a fit to the others' earlier rows, and there are too few groups for that: %sleave out one of the two",
            asked.isPresent() ? Message.of("lower --folds, or ") : "");
      }
    }
  }

  private static void checkEnough(
      long count, int needed, Optional<Integer> asked, Message flag, String what) {
    if (count < needed) {
      throw BadInputException.of(
          "%s%s needs %s %s to fit and validate on, and there %s",
          flag,
          asked.map(folds -> Message.of(" with --folds %s", folds)).orElse(Message.NONE),
          needed,
          what,
          count == 1 ? "is 1" : "are " + count);
    }
  }

  private static String name(int folds, int parts) {
    return folds < parts ? 100 / parts + "% hold-out" : folds + "-fold";
  }

  private boolean holdsOutOnce() {
    return folds < parts;
  }

  private static Scheme ofRows(
      int tableFolds, Optional<Integer> asked, Sampler sampler, TableStatistics statistics) {
    long points = sampler.distinctPoints();
    if (tableFolds > 0) {
      if (asked.isPresent()) {
        throw BadInputException.of("--folds cannot be combined with a fold or validation column");
      }
      String name = tableFolds == 1 ? "validation column" : "fold column, " + tableFolds + " folds";
      return new Scheme(name, tableFolds, 0, true);
    }
    if (asked.isPresent()) {
      int folds = asked.get();
      if (folds > points) {
        throw BadInputException.of(
            "--folds %s needs as many distinct rows, and there are %s", folds, points);
      }
      return new Scheme(folds + "-fold", folds, folds, true);
    }
    int parts = points > PLENTY ? 2 * FOLDS : FOLDS;
    boolean rare =
        statistics.classShares().length == 2
            && sampler.rarestClassPoints() < parts * ENOUGH_OF_A_CLASS;
    if (points >= (long) parts * ENOUGH_POINTS && !rare) {
      return new Scheme(name(1, parts), 1, parts, false);
    }
    int folds = (int) Math.min(FOLDS, points);
    return new Scheme(folds + "-fold", folds, folds, false);
  }

  /** Names the scheme when only so many of its folds are validated on. */
  public String nameOfFirst(int validated) {
    return validated == folds
        ? name
        : (validated == 1 ? "one fold of " : validated + " folds of ") + name;
  }

  /** Gives rows that have keys their folds. */
  public Rows assign(Rows rows, Sampler sampler) {
    if (related != null) {
      return rows.map(related);
    }
    return parts == 0 ? rows : rows.map(Folds.of(parts, folds, sampler));
  }

  /**
   * Returns a scheme for rows that already have these folds, in which no fold is scored on labels
   * that made its training rows' features. Unless they run forward in time, only the first fold can
   * then be held out, and rows cannot be left out one by one.
   */
  public Scheme forFeaturesFromLabels() {
    if (runsForward()) {
      return this;
    }
    return new Scheme(folds > 1 ? "one fold of " + name : name, 1, 0, true, Folds::keepFirst);
  }

  /** Returns the scheme of rows that {@link Folds#asHoldOut} has given their folds. */
  public Scheme asHoldOut() {
    return new Scheme(name, 1, parts, true, related == null ? null : Folds::keepFirst);
  }

  /** Says whether folds go by groups or times, so that rows must never be left out one by one. */
  public boolean keepsRelatedRows() {
    return related != null;
  }

  /** Says whether a fold may leave rows out of both its fit and its score. */
  public boolean runsForward() {
    return related instanceof ForwardFolds;
  }

  /** Says whether rows with the same features may lie in different folds. */
  public boolean splitsPoints() {
    return parts == 0 || related != null;
  }

  /** Returns the fold that no step of tuning should train on, or {@link Folds#NONE}. */
  public int reserved() {
    return folds == 1 ? 0 : Folds.NONE;
  }
}

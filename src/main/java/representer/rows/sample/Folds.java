package representer.rows.sample;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import representer.rows.Block;
import representer.rows.BlockMap;

/**
 * Deals rows into folds by their keys, so repeated rows share a fold in any layout. A hash alone
 * could leave a fold without a rare class, so each class's first keys are dealt in turn instead.
 *
 * @param parts the folds that rows are dealt into
 * @param heldOut how many of them are validated on; the others only ever train
 */
public record Folds(int parts, int heldOut, long[] dealtKeys, int[] dealtParts)
    implements BlockMap {

  /** The fold of a row that is never held out. */
  public static final int NONE = -1;

  /** The part of a row in forward folds that has no group, and so is validated with its period. */
  static final int NO_GROUP = 0xff;

  /** Marks the fold of a row in forward folds. The bytes below hold its period and its part. */
  private static final int FORWARD = 1 << 16;

  private static final long PURPOSE = "folds".hashCode();

  public static Folds of(int parts, int heldOut, Sampler sampler) {
    Map<Long, Integer> dealt = new TreeMap<>();
    // A fold that lacks a class has no best fit, so a class of one point is only trained on, if the
    // others are enough to validate.
    List<long[]> classes = sampler.keysByClass();
    List<long[]> common = classes.stream().filter(keys -> keys.length > 1).toList();
    boolean enough =
        common.size() > 1
            && common.stream().flatMapToLong(Arrays::stream).distinct().count() >= parts;
    for (long[] keys : enough ? common : classes) {
      for (long key : keys) {
        dealt.putIfAbsent(key, dealt.size() % parts);
      }
    }
    classes.stream()
        .filter(keys -> keys.length == 1)
        .forEach(keys -> dealt.putIfAbsent(keys[0], NONE));
    return new Folds(
        parts,
        heldOut,
        dealt.keySet().stream().mapToLong(Long::longValue).toArray(),
        dealt.values().stream().mapToInt(Integer::intValue).toArray());
  }

  /**
   * Splits held-out rows in two by a hash, so that what is fitted to one half can score the other.
   */
  public static int half(long key) {
    return Long.bitCount(key) % 2;
  }

  /** The same for a row, which goes with its group if it has one. */
  public static int half(Block block, int row) {
    return half(block.groups().length > 0 ? block.groups()[row] : block.keys()[row]);
  }

  /** Takes every row out of its fold. */
  public static Block clear(Block block) {
    int[] folds = new int[block.rows()];
    Arrays.fill(folds, NONE);
    return block.withFolds(folds);
  }

  /** Takes every row out of its fold, unless that is the first. */
  public static Block keepFirst(Block block) {
    return block.withFolds(
        Arrays.stream(block.folds()).map(fold -> fold == 0 ? 0 : NONE).toArray());
  }

  /**
   * Returns the fold of a row in forward folds, which only {@link #trains} and {@link #validatedIn}
   * can read.
   *
   * @param period counts back from the latest, which is 0
   * @param part the fold that holds out the row's group
   */
  static int forward(int period, int part) {
    return FORWARD | period << Byte.SIZE | part;
  }

  /** Says whether a row of this fold is trained on while another, or none, is held out. */
  public static boolean trains(int fold, int heldOut) {
    return heldOut == NONE
        || (fold < FORWARD ? fold != heldOut : period(fold) > heldOut && part(fold) != heldOut);
  }

  /**
   * Returns the held-out fold that scores a row of this fold, or {@link #NONE}. In forward folds a
   * row may be neither trained on nor scored, being later than those that are.
   */
  public static int validatedIn(int fold) {
    if (fold < FORWARD) {
      return fold;
    }
    return part(fold) == NO_GROUP || part(fold) == period(fold) ? period(fold) : NONE;
  }

  /** Says whether a row that no fold scores is earlier than all rows that these folds do score. */
  public static boolean precedes(int fold, int folds) {
    return fold < FORWARD || period(fold) >= folds;
  }

  /** Returns the rows that a held-out fold trains on, of which there may be none. */
  public static Block trainedOn(Block block, int heldOut) {
    return block.select(
        IntStream.range(0, block.rows()).filter(i -> trains(block.folds()[i], heldOut)).toArray());
  }

  /** Returns the rows that a held-out fold scores, of which there may be none. */
  public static Block scoredBy(Block block, int heldOut) {
    return block.select(
        IntStream.range(0, block.rows())
            .filter(i -> validatedIn(block.folds()[i]) == heldOut)
            .toArray());
  }

  /** Returns the rows that any of the first folds scores, of which there may be none. */
  public static Block scoredByAny(Block block, int folds) {
    return block.select(
        IntStream.range(0, block.rows())
            .filter(
                i -> validatedIn(block.folds()[i]) != NONE && validatedIn(block.folds()[i]) < folds)
            .toArray());
  }

  /** Keeps the rows that a fold trains on or scores, and makes it the first and only fold. */
  public static Block asHoldOut(Block block, int heldOut) {
    int[] folds = block.folds();
    int[] kept =
        IntStream.range(0, block.rows())
            .filter(i -> trains(folds[i], heldOut) || validatedIn(folds[i]) == heldOut)
            .toArray();
    return block
        .select(kept)
        .withFolds(IntStream.of(kept).map(i -> trains(folds[i], heldOut) ? NONE : 0).toArray());
  }

  private static int period(int fold) {
    return (fold - FORWARD) >> Byte.SIZE;
  }

  private static int part(int fold) {
    return fold & NO_GROUP;
  }

  @Override
  public Block apply(Block block) {
    int[] folds = new int[block.rows()];
    long lastDealt = dealtKeys.length == 0 ? -1 : dealtKeys[dealtKeys.length - 1];
    for (int i = 0; i < folds.length; i++) {
      long key = block.keys()[i];
      int at = key > lastDealt ? -1 : Arrays.binarySearch(dealtKeys, key);
      int part = at >= 0 ? dealtParts[at] : Math.floorMod(Seeds.combine(key, PURPOSE), parts);
      folds[i] = part < heldOut ? part : NONE;
    }
    return block.withFolds(folds);
  }
}

package representer.rows.sample;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;

/**
 * Draws bounded samples: the distinct points with the smallest keys, and a quota of each class. A
 * sample therefore depends neither on the layout nor on whether rows are repeated or weighted.
 */
public final class Sampler {
  /** The largest sample, apart from a table taken whole. */
  public static final int CAPACITY = 1 << 17;

  private static final int CLASS_CAPACITY = 1024;

  /** The first look for the least keys expects to find this many times too many. */
  private static final int SPARE = 4;

  /** The classes' quotas together take at most one part in this many of a sample. */
  private static final int QUOTA_PARTS = 4;

  private final long[] overall;
  private final List<long[]> byClass;

  private Sampler(long[] overall, List<long[]> byClass) {
    this.overall = overall;
    this.byClass = byClass;
  }

  /**
   * Makes one pass over about {@code count} rows that have keys. Keys are uniform, so tasks need
   * return only those below a bound. If most rows are repeats, too few are, and it looks again.
   */
  public static Sampler of(Rows rows, long count, int classes) {
    // The cast saturates when the rows are few.
    long bound = (long) (0x1p63 * SPARE * CAPACITY / count);
    Sketches least = rows.run(new Sketch(classes, bound));
    int found = least.overall().keys().length;
    if (bound < Long.MAX_VALUE && found <= CAPACITY) {
      return of(rows, (long) (found * 0x1p63 / bound), classes);
    }
    return new Sampler(
        least.overall().keys(), least.byClass().stream().map(LeastKeys::keys).toList());
  }

  /** Returns the number of distinct points: exact up to the capacity, and within 1% above it. */
  public long distinctPoints() {
    return overall.length <= CAPACITY
        ? overall.length
        : Math.round(CAPACITY / (overall[CAPACITY] / 0x1p63));
  }

  /**
   * Returns the key below which lie this share of the distinct points, rounded, and at least one.
   */
  public long keyAbove(double share) {
    int count = (int) Math.max(1, Math.round(share * overall.length));
    return overall.length > CAPACITY
        ? (long) (share * 0x1p63)
        : count < overall.length ? overall[count] : Long.MAX_VALUE;
  }

  /** Returns a view of the rows at this share of the distinct points. */
  public Rows thin(Rows rows, double share) {
    long bound = keyAbove(share);
    return rows.map(
        block ->
            block.select(
                IntStream.range(0, block.rows()).filter(i -> block.keys()[i] < bound).toArray()));
  }

  /** Returns the distinct points of the rarest class, counting no further than about a thousand. */
  public int rarestClassPoints() {
    return keysByClass().stream().mapToInt(keys -> keys.length).min().orElseThrow();
  }

  /** Returns each class's smallest keys, ascending. Rows without classes count as one class. */
  List<long[]> keysByClass() {
    return byClass.isEmpty()
        ? List.of(Arrays.copyOf(overall, Math.min(overall.length, CLASS_CAPACITY)))
        : byClass;
  }

  /** Draws {@code size} distinct points, or all there are, in one pass. */
  public Sample draw(Rows rows, int size, Targets targets) {
    int strata = Math.max(1, byClass.size());
    long[] cuts = new long[strata];
    double[] chances = new double[strata];
    if (size >= overall.length) {
      Arrays.fill(cuts, Long.MAX_VALUE);
      Arrays.fill(chances, 1);
      return rows.run(new SamplePass(cuts, chances, targets));
    }
    int quota = Math.min(CLASS_CAPACITY - 1, size / (QUOTA_PARTS * strata));
    long[] reserved =
        byClass.stream()
            .flatMapToLong(keys -> LongStream.of(keys).limit(quota))
            .distinct()
            .sorted()
            .toArray();
    int taken = 0;
    for (int free = size - reserved.length; free > 0; taken++) {
      free -= Arrays.binarySearch(reserved, overall[taken]) < 0 ? 1 : 0;
    }
    Arrays.fill(cuts, overall[taken] - 1);
    for (int c = 0; c < byClass.size() && quota > 0; c++) {
      long[] keys = byClass.get(c);
      cuts[c] = keys.length <= quota ? Long.MAX_VALUE : Math.max(cuts[c], keys[quota] - 1);
    }
    Arrays.setAll(chances, c -> cuts[c] / 0x1p63);
    return rows.run(new SamplePass(cuts, chances, targets));
  }

  private record Sketches(LeastKeys<Void> overall, List<LeastKeys<Void>> byClass)
      implements Serializable {}

  private record Sketch(int classes, long bound) implements Pass<Sketches> {
    @Override
    public Sketches sum(Iterator<Block> blocks) {
      LeastKeys<Void> overall = new LeastKeys<>(CAPACITY + 1, bound);
      List<LeastKeys<Void>> byClass =
          Stream.generate(() -> new LeastKeys<Void>(CLASS_CAPACITY)).limit(classes).toList();
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int i = 0; i < block.rows(); i++) {
          overall.add(block.keys()[i]);
          if (classes > 0) {
            byClass.get((int) block.y()[i]).add(block.keys()[i]);
          }
        }
      }
      return new Sketches(overall, byClass);
    }

    @Override
    public Sketches merge(Sketches left, Sketches right) {
      left.overall.addAll(right.overall);
      for (int c = 0; c < classes; c++) {
        left.byClass.get(c).addAll(right.byClass.get(c));
      }
      return left;
    }

    @Override
    public long bytes() {
      return Long.BYTES * (CAPACITY + (long) classes * CLASS_CAPACITY);
    }
  }
}

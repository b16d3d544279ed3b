package representer.method.sparse.lasso;

import java.util.stream.LongStream;
import representer.rows.sample.Seeds;
import representer.space.dictionary.Dictionary;

/**
 * The atoms that are scanned between two scans of the whole dictionary.
 *
 * @param atoms ascending; none if whole scans are so cheap that there is no need
 * @param isBlind whether they were picked without a look at their scores
 */
record Shortlist(long[] atoms, boolean isBlind) {
  static final Shortlist NONE = new Shortlist(new long[0], /* isBlind= */ false);

  /** Fewer pairs of a row and an atom than this are scanned whole every time. */
  private static final double LEAST_PAIRS = 2e7;

  private static final int SAMPLE_PARTS = 8;
  private static final int LEAST_SAMPLE = 512;
  private static final int MOST_SAMPLE = 1 << 15;

  /** Returns atoms from all over the dictionary, for when nothing is known of them. */
  static Shortlist sample(Dictionary dictionary, long rows) {
    long size = dictionary.size();
    long count = Math.min(MOST_SAMPLE, size / SAMPLE_PARTS);
    return dictionary.isLocal() || count < LEAST_SAMPLE || (double) size * rows < LEAST_PAIRS
        ? NONE
        : new Shortlist(
            LongStream.range(0, count)
                .map(k -> size * k / count + Math.floorMod(Seeds.combine(0, k), size / count))
                .toArray(),
            /* isBlind= */ true);
  }

  boolean isEmpty() {
    return atoms.length == 0;
  }

  /** Returns the better one, unless either is empty. */
  Shortlist with(Shortlist better) {
    return isEmpty() || better.isEmpty() ? this : better;
  }
}

package representer.rows;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import representer.rows.sample.RowKeys;
import representer.rows.sample.Seeds;
import representer.rows.stats.Ordering;

/**
 * A shuffle that depends only on the rows' values. Rows are ordered by a hash of their features,
 * labels and fold, equal rows become one with their weights summed, and each worker takes a range
 * of hashes. That range is cut into equal buckets, each sorted by itself, so that a task holds
 * little at a time.
 *
 * @param buckets of each worker
 * @param map what blocks go through first
 */
public record HashShuffle(int workers, int buckets, BlockMap map) implements Serializable {
  private static final int BUCKET_CELLS = 1 << 21;
  private static final int BLOCK_ROWS = 2048;

  /** Rows of one bucket. Buckets are numbered through all workers, in the order of their hashes. */
  public record Piece(int bucket, Block rows) {}

  /** Deals a dense table of this many rows, with this many features and labels in each. */
  public static HashShuffle of(int workers, long rows, int cells) {
    return new HashShuffle(
        workers, (int) (1 + rows * cells / workers / BUCKET_CELLS), block -> block);
  }

  HashShuffle after(BlockMap first) {
    BlockMap then = map;
    return new HashShuffle(
        workers,
        buckets,
        block -> {
          Block changed = first.apply(block);
          return changed.rows() == 0 ? changed : then.apply(changed);
        });
  }

  public int workerOf(int bucket) {
    return bucket / buckets;
  }

  /** Returns the worker that a block was dealt to. */
  public int workerOf(Block dealt) {
    return workerOf(bucketOf(hashes(dealt.slice(0, 1))[0]));
  }

  private int bucketOf(long hash) {
    return (int) Math.multiplyHigh(hash, 2L * workers * buckets);
  }

  /** Takes a bounded number of blocks, and splits them by bucket. */
  public List<Piece> split(Iterator<Block> blocks) {
    List<Block> taken = new ArrayList<>();
    for (long cells = 0; cells < BUCKET_CELLS && blocks.hasNext(); ) {
      Block block = map.apply(blocks.next());
      if (block.rows() > 0) {
        taken.add(block);
        cells += block.x().length + block.y().length;
      }
    }
    if (taken.isEmpty()) {
      return List.of();
    }
    Block all = sorted(taken);
    int[] bucketOf = Arrays.stream(hashes(all)).mapToInt(this::bucketOf).toArray();
    List<Piece> pieces = new ArrayList<>();
    for (int from = 0, to = 1; to <= bucketOf.length; to++) {
      if (to == bucketOf.length || bucketOf[to] != bucketOf[from]) {
        pieces.add(new Piece(bucketOf[from], all.slice(from, to)));
        from = to;
      }
    }
    return pieces;
  }

  /** Joins all the pieces of one bucket, in any order, into its blocks. */
  public static List<Block> join(List<Block> pieces) {
    Block all = sorted(pieces);
    return IntStream.iterate(0, from -> from < all.rows(), from -> from + BLOCK_ROWS)
        .mapToObj(from -> all.slice(from, Math.min(all.rows(), from + BLOCK_ROWS)))
        .toList();
  }

  private static Block sorted(List<Block> blocks) {
    long[] hashes =
        blocks.stream().map(HashShuffle::hashes).flatMapToLong(Arrays::stream).toArray();
    int[] order = Ordering.sort(hashes);
    int[] places = new int[order.length];
    int count = 0;
    for (int k = 0; k < order.length; k++) {
      count += k > 0 && hashes[k] == hashes[k - 1] ? 0 : 1;
      places[order[k]] = count - 1;
    }
    int width = blocks.get(0).width();
    int labels = blocks.get(0).labels();
    Block all =
        new Block(
                new double[count * width],
                new double[count * labels],
                new double[count],
                new int[count])
            .withKeys(new long[count]);
    int row = 0;
    for (Block block : blocks) {
      for (int i = 0; i < block.rows(); i++) {
        int to = places[row++];
        System.arraycopy(block.x(), i * width, all.x(), to * width, width);
        System.arraycopy(block.y(), i * labels, all.y(), to * labels, labels);
        all.weights()[to] += block.weights()[i];
        all.folds()[to] = block.folds()[i];
        all.keys()[to] = block.keys()[i];
      }
    }
    return all;
  }

  /** Returns a hash of each row, uniform on [0, 2^63). */
  private static long[] hashes(Block block) {
    long[] hashes = new long[block.rows()];
    int labels = block.labels();
    for (int i = 0; i < hashes.length; i++) {
      long hash = Seeds.combine(block.keys()[i], block.folds()[i]);
      hash = RowKeys.combine(hash, block.y(), i, labels);
      hashes[i] = hash >>> 1;
    }
    return hashes;
  }
}

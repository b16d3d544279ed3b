package representer.rows;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Parallel;

/**
 * Workers that are threads of this process.
 *
 * @param shares each worker's blocks
 */
public record LocalWorkers(List<List<Block>> shares) implements Workers {

  /** Brings the rows here in one pass, wherever they are. */
  public static LocalWorkers of(Rows rows, HashShuffle shuffle) {
    Map<Integer, List<Block>> buckets = new TreeMap<>();
    for (Iterator<Block> blocks = LocalRows.gather(rows).blocks().iterator(); blocks.hasNext(); ) {
      for (HashShuffle.Piece piece : shuffle.split(blocks)) {
        buckets.computeIfAbsent(piece.bucket(), bucket -> new ArrayList<>()).add(piece.rows());
      }
    }
    List<List<Block>> shares =
        Stream.<List<Block>>generate(ArrayList::new).limit(shuffle.workers()).toList();
    buckets.forEach(
        (bucket, pieces) -> shares.get(shuffle.workerOf(bucket)).addAll(HashShuffle.join(pieces)));
    return new LocalWorkers(shares);
  }

  /** Runs the workers in waves, so that few sums exist at once. */
  @Override
  public <A extends Serializable> A run(Pass<A> pass) {
    A total = null;
    for (int first = 0; first < shares.size(); first += localTasks()) {
      List<List<Block>> wave = shares.subList(first, Math.min(shares.size(), first + localTasks()));
      AtomicReferenceArray<A> sums = new AtomicReferenceArray<>(wave.size());
      Parallel.forEach(wave.size(), w -> sums.set(w, pass.sum(wave.get(w).iterator())));
      for (int w = 0; w < wave.size(); w++) {
        total = total == null ? sums.get(w) : pass.merge(total, sums.get(w));
      }
    }
    return Objects.requireNonNull(total);
  }

  @Override
  public Rows only(IntPredicate chosen) {
    return new LocalWorkers(
        IntStream.range(0, shares.size()).filter(chosen).mapToObj(shares::get).toList());
  }

  @Override
  public Resources resources() {
    return Resources.local(localTasks());
  }

  private int localTasks() {
    return Math.min(shares.size(), Parallel.cores());
  }

  @Override
  public void close() {
    // The garbage collector frees the rows.
  }
}

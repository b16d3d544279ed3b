package representer.spark.exec;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.SparseRows;

/**
 * Takes blocks from the tasks of a local Spark by reference, where a task's result would copy them
 * twice. Its sum says whether they are few enough.
 */
record Borrowing(long number, long mostCells) implements Pass<Boolean> {
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Map<Long, Loan> LOANS = new ConcurrentHashMap<>();

  private record Loan(SortedMap<Integer, List<Block>> byPartition, AtomicLong cells) {}

  /** Returns the blocks in order, unless they store more than so many numbers. */
  static Optional<List<Block>> of(Rows rows, long mostCells) {
    long number = NUMBERS.incrementAndGet();
    Loan loan = new Loan(new ConcurrentSkipListMap<>(), new AtomicLong());
    LOANS.put(number, loan);
    try {
      return rows.run(new Borrowing(number, mostCells))
          ? Optional.of(loan.byPartition().values().stream().flatMap(List::stream).toList())
          : Optional.empty();
    } finally {
      LOANS.remove(number);
    }
  }

  @Override
  public Boolean sum(Iterator<Block> blocks) {
    Loan loan = Objects.requireNonNull(LOANS.get(number));
    List<Block> own = new ArrayList<>();
    while (loan.cells().get() <= mostCells && blocks.hasNext()) {
      Block block = blocks.next();
      SparseRows sparse = block.sparse();
      loan.cells()
          .addAndGet(
              (sparse == null ? block.x().length : 2L * sparse.entries()) + 3L * block.y().length);
      own.add(block);
    }
    loan.byPartition().put(TaskContext.getPartitionId(), own);
    return loan.cells().get() <= mostCells;
  }

  @Override
  public Boolean merge(Boolean left, Boolean right) {
    return left && right;
  }
}

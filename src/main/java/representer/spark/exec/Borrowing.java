package representer.spark.exec;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.SparseRows;
import representer.rows.Tasks;

/**
 * Takes blocks from the tasks of a local Spark by reference, where a task's result would copy them
 * twice. In one process a broadcast is one object, so the tasks put them there.
 */
record Borrowing(Tasks.Shared<Loan> shared, long mostCells) implements Pass<Integer> {
  record Loan(ConcurrentSkipListMap<Integer, List<Block>> byPartition, AtomicLong cells)
      implements Serializable {}

  /** Returns the blocks in order, unless they store more than so many numbers. */
  static Optional<List<Block>> of(Rows rows, Tasks tasks, long mostCells) {
    Tasks.Shared<Loan> shared =
        tasks.share(new Loan(new ConcurrentSkipListMap<>(), new AtomicLong()));
    try {
      Loan loan = shared.get();
      int partitions = rows.run(new Borrowing(shared, mostCells));
      // If Spark had dropped the broadcast from memory, some tasks filled a copy.
      return loan.byPartition().size() == partitions && loan.cells().get() <= mostCells
          ? Optional.of(loan.byPartition().values().stream().flatMap(List::stream).toList())
          : Optional.empty();
    } finally {
      shared.close();
    }
  }

  @Override
  public Integer sum(Iterator<Block> blocks) {
    Loan loan = shared.get();
    List<Block> own = new ArrayList<>();
    while (loan.cells().get() <= mostCells && blocks.hasNext()) {
      Block block = blocks.next();
      SparseRows sparse = block.sparse();
      long features = sparse == null ? block.x().length : 2L * sparse.entries();
      loan.cells().addAndGet(features + 3L * block.y().length);
      own.add(block);
    }
    loan.byPartition().put(TaskContext.getPartitionId(), own);
    return 1;
  }

  @Override
  public Integer merge(Integer left, Integer right) {
    return left + right;
  }
}

package representer.solver.lasso;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import representer.data.Block;
import representer.data.LocalRows;
import representer.data.Pass;
import representer.data.Rows;

/**
 * A part of each task's rows, on its way to the driver. A task returns the blocks that start within
 * a range of its cells.
 */
record Gathering(long from, long to) implements Pass<Gathering.Part> {
  /** With one more block, a result stays within Kryo's default buffer of 64 MB. */
  static final int MOST_CELLS = 6_000_000;

  /** The weight, the fold and the key. */
  private static final int MORE_IN_A_ROW = 3;

  record Part(List<Block> blocks, boolean isLast) implements Serializable {}

  /** Brings dense rows here, in one pass unless a task has more than so many cells. */
  static LocalRows all(Rows rows, int mostCells) {
    List<Block> blocks = new ArrayList<>();
    for (long from = 0; ; from += mostCells) {
      Part part = rows.run(new Gathering(from, from + mostCells));
      blocks.addAll(part.blocks());
      if (part.isLast()) {
        return new LocalRows(blocks, rows.tasks());
      }
    }
  }

  @Override
  public Part sum(Iterator<Block> blocks) {
    List<Block> own = new ArrayList<>();
    for (long start = 0; start < to && blocks.hasNext(); ) {
      Block block = blocks.next();
      if (start >= from) {
        own.add(block);
      }
      start += (long) block.rows() * (block.width() + block.labels() + MORE_IN_A_ROW);
    }
    return new Part(own, !blocks.hasNext());
  }

  @Override
  public Part merge(Part left, Part right) {
    return new Part(
        Stream.concat(left.blocks().stream(), right.blocks().stream()).toList(),
        left.isLast() && right.isLast());
  }
}

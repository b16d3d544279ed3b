package representer.spark;

import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import representer.data.Block;
import representer.data.BlockMap;

/** A large map that reaches each executor once. Spark's cleaner frees it when it is unreachable. */
final class SharedMap implements BlockMap {
  private static final long serialVersionUID = 1;

  private final Broadcast<Parcel<BlockMap>> shared;

  /** Each task has its own copy of a pass, and so of this. */
  private transient @Nullable BlockMap opened;

  SharedMap(Broadcast<Parcel<BlockMap>> shared) {
    this.shared = shared;
  }

  @Override
  public Block apply(Block block) {
    if (opened == null) {
      opened = shared.value().open();
    }
    return opened.apply(block);
  }
}

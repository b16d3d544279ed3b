package representer.data;

import java.io.Serializable;

/** A change to blocks that can travel to executors. It leaves its argument untouched. */
@FunctionalInterface
public interface BlockMap extends Serializable {
  Block apply(Block block);
}

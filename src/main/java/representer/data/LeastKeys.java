package representer.data;

import java.io.Serializable;
import java.util.Arrays;

/** The smallest distinct keys seen, up to a capacity. The result does not depend on their order. */
final class LeastKeys implements Serializable {
  private static final long serialVersionUID = 1;

  private final int capacity;
  private long[] keys = new long[0];
  private int size;
  private long bound = Long.MAX_VALUE;

  LeastKeys(int capacity) {
    this.capacity = capacity;
  }

  void add(long key) {
    if (key <= bound) {
      if (size == keys.length) {
        compact();
        keys = Arrays.copyOf(keys, 2 * size + 16);
      }
      keys[size++] = key;
    }
  }

  void addAll(LeastKeys other) {
    for (long key : other.sorted()) {
      add(key);
    }
    compact();
  }

  long[] sorted() {
    compact();
    return keys;
  }

  void compact() {
    Arrays.sort(keys, 0, size);
    int distinct = 0;
    for (int i = 0; i < size && distinct < capacity; i++) {
      if (distinct == 0 || keys[i] != keys[distinct - 1]) {
        keys[distinct++] = keys[i];
      }
    }
    size = distinct;
    keys = Arrays.copyOf(keys, size);
    if (size == capacity) {
      bound = keys[size - 1];
    }
  }
}

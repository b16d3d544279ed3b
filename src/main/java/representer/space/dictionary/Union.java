package representer.space.dictionary;

import java.util.Arrays;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Precision;

/** Dictionaries one after another. */
public record Union(List<Dictionary> parts) implements Dictionary {
  /** Returns the number of the first atom of a part, or past the last of all. */
  public long start(int part) {
    long start = 0;
    for (int earlier = 0; earlier < part; earlier++) {
      start += parts.get(earlier).size();
    }
    return start;
  }

  public int partOf(long index) {
    int part = 0;
    while (index >= start(part + 1)) {
      part++;
    }
    return part;
  }

  @Override
  public long size() {
    return start(parts.size());
  }

  @Override
  public Atom atom(long index) {
    int part = partOf(index);
    return parts.get(part).atom(index - start(part));
  }

  @Override
  public double reach() {
    return parts.stream().mapToDouble(Dictionary::reach).max().orElseThrow();
  }

  @Override
  public double floatError() {
    return parts.stream().mapToDouble(Dictionary::floatError).max().orElseThrow();
  }

  @Override
  public boolean isLocal() {
    return parts.stream().allMatch(Dictionary::isLocal);
  }

  /** Atoms that are all of one part get that part's own design. */
  @Override
  public Design design(long[] indices, Precision precision, Arena arena) {
    int part = indices.length == 0 ? 0 : partOf(indices[0]);
    long start = start(part);
    long end = start(part + 1);
    return Arrays.stream(indices).allMatch(index -> index >= start && index < end)
        ? parts
            .get(part)
            .design(Arrays.stream(indices).map(index -> index - start).toArray(), precision, arena)
        : Dictionary.super.design(indices, precision, arena);
  }
}

package representer.space.dictionary;

import java.io.Serializable;
import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Precision;

/** A numbered set of atoms. An atom is made from its number when it is needed, and not kept. */
public interface Dictionary extends Serializable {
  long size();

  Atom atom(long index);

  /** Returns a bound on the size of any atom on any training row. */
  double reach();

  /**
   * Returns a bound on the error that float tiles leave in the mean of an atom times a residual
   * whose root mean square is 1. See {@link TiledDesign#floatError}. Infinity keeps its scans in
   * double.
   */
  double floatError();

  /** Says whether few atoms are other than 0 on any one row, so that its designs are sparse. */
  default boolean isLocal() {
    return false;
  }

  /** Returns these atoms, in this order, for one thread. Their memory belongs to the arena. */
  default Design design(long[] indices, Precision precision, Arena arena) {
    return new TiledDesign(Arrays.stream(indices).mapToObj(this::atom).toList(), precision, arena);
  }
}

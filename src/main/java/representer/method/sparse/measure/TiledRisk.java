package representer.method.sparse.measure;

import java.io.Serializable;
import representer.linalg.Precision;
import representer.linalg.ReluPanels;
import representer.method.sparse.EmpiricalRisk;

/**
 * The mean loss of a space's measures, as passes compute it: a tile of rows at a time.
 *
 * @param blockRows the length of the longest block
 */
record TiledRisk(MeasureSpace space, EmpiricalRisk risk, int blockRows) implements Serializable {
  private static final int LONGEST_TILE = 1024;

  /** The most values of atoms in a tile, which should stay in a core's cache. */
  private static final int TILE_CELLS = 200_000;

  /** Returns a length of tile; in double, one that divides the blocks evenly. */
  int tileLength(int atoms, Precision precision) {
    if (precision == Precision.FLOAT) {
      return ReluPanels.TILE_ROWS;
    }
    int most = atoms * LONGEST_TILE <= TILE_CELLS ? LONGEST_TILE : LONGEST_TILE / 2;
    int pieces = (blockRows + most - 1) / most;
    return (blockRows + pieces - 1) / pieces;
  }
}

package representer.linalg;

import static representer.linalg.simd.ReluLoops.PANEL;

import java.util.Arrays;
import representer.linalg.simd.ReluLoops;

/** Moves matrices with a row an atom to and from the panels of {@link ReluLoops}. */
public final class ReluPanels {

  /** So many rows of a panel, and the points that made them, stay in the first-level cache. */
  public static final int TILE_ROWS = 128;

  private ReluPanels() {}

  /** Rounds up to the rows of a product. */
  public static int padded(int count) {
    return (count + ReluLoops.ROWS - 1) / ReluLoops.ROWS * ReluLoops.ROWS;
  }

  /** Returns panels of zeros for so many atoms, with at least so many rows. */
  public static float[][] zeros(int atoms, int rows) {
    return new float[(atoms + PANEL - 1) / PANEL][padded(rows) * PANEL];
  }

  /** Writes a multiple of a row-major matrix's rows as the panels' columns. */
  public static void pack(double factor, double[] matrix, int width, float[][] panels) {
    for (int j = 0; j < matrix.length / width; j++) {
      float[] panel = panels[j / PANEL];
      for (int k = 0; k < width; k++) {
        panel[k * PANEL + j % PANEL] = (float) (factor * matrix[j * width + k]);
      }
    }
  }

  /** Adds a multiple of the panels' columns to a row-major matrix's rows, and clears them. */
  public static void drain(double factor, float[][] panels, int width, double[] matrix) {
    for (int j = 0; j < matrix.length / width; j++) {
      float[] panel = panels[j / PANEL];
      for (int k = 0; k < width; k++) {
        matrix[j * width + k] += factor * panel[k * PANEL + j % PANEL];
      }
    }
    for (float[] panel : panels) {
      Arrays.fill(panel, 0);
    }
  }
}

package representer.fit;

import java.io.Serializable;
import java.util.List;
import representer.rows.Block;

/**
 * A row that calibrates, with its copies.
 *
 * @param unit what it was drawn with: its group, or else its copies
 * @param time NaN without a time column
 * @param sizes its absolute error in each label
 * @param inputs what a scale reads of it, if it is among the rows that scales are fitted to
 */
record HeldRow(long unit, double time, double weight, Draws copies, double[] sizes, double[] inputs)
    implements Serializable {

  /** The independent rows that some copies stand for. Copies held out whole are one. */
  record Draws(double count, boolean whole) implements Serializable {
    static Draws of(double heldShare) {
      return new Draws(heldShare, heldShare == 1);
    }

    Draws plus(Draws copy) {
      return whole ? this : new Draws(count + copy.count, false);
    }
  }

  static long unit(Block block, int row, long hash) {
    return block.groups().length > 0 ? block.groups()[row] : hash;
  }

  static double weight(List<HeldRow> rows) {
    return rows.stream().mapToDouble(HeldRow::weight).sum();
  }

  /** A new row is drawn by weight, so it is expected to weigh sum(w^2) / sum(w). */
  static double freshWeight(List<HeldRow> rows) {
    double total = weight(rows);
    return rows.stream().mapToDouble(row -> row.weight / total * row.weight / row.draws()).sum();
  }

  double draws() {
    return copies.count();
  }

  HeldRow plus(HeldRow copy) {
    return new HeldRow(unit, time, weight + copy.weight, copies.plus(copy.copies), sizes, inputs);
  }

  HeldRow per(double total) {
    return new HeldRow(unit, time, weight / total, copies, sizes, inputs);
  }
}

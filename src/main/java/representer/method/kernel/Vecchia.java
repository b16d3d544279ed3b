package representer.method.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import representer.linalg.Arena;
import representer.linalg.Cholesky;
import representer.linalg.Matrix;
import representer.linalg.Parallel;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Triangular;
import representer.linalg.Vectors;
import representer.method.kernel.Neighbours.Group;
import representer.space.Sections;

/**
 * The preconditioner F F' + (G'G)^-1 for K + diag(ridge). F is a Nystrom factor, which takes the
 * kernel's long reach. G is a sparse inverse Cholesky factor of the rest, by Vecchia's
 * approximation: its row i standardises point i given its nearest earlier points. Points in no
 * group are left out, and get 0.
 *
 * <p>No row of G reads a later point, so its leading rows precondition the leading points alone.
 */
final class Vecchia {
  /** The rows of G F that are held at once. */
  static final int CHUNK = 4096;

  private static final int GROUPS_PER_TASK = 16;

  private final Sections sections;
  private final Matrix lowRank;
  private final List<Group> groups;

  private final int leading;

  /** Each group's rows of G, with a column for each of its points. */
  private final List<Matrix> rows = new ArrayList<>();

  /** The Cholesky factors of I + F'G'G F: on the leading points, and on all. */
  private final Matrix leadingCapacitance;

  private final Matrix capacitance;

  /**
   * @param lowRank F, with a row for each point
   * @param leading how many points may also be preconditioned without the rest
   * @param onChunk told now and then that the work goes on
   */
  Vecchia(
      Arena arena,
      Sections sections,
      Matrix lowRank,
      List<Group> groups,
      int leading,
      IntToDoubleFunction ridge,
      Runnable onChunk) {
    this.sections = sections;
    this.lowRank = lowRank;
    this.groups = groups;
    this.leading = leading;
    int rank = lowRank.columns();
    Matrix all = arena.matrix(Precision.DOUBLE, lowRank.rows(), IterativeCostModel.GROUP);
    int taken = 0;
    for (Group group : groups) {
      rows.add(all.block(taken, 0, group.members().length, group.points().length));
      taken += group.members().length;
    }
    leadingCapacitance = arena.matrix(Precision.DOUBLE, rank, rank);
    boolean split = leading < lowRank.rows();
    capacitance = split ? arena.matrix(Precision.DOUBLE, rank, rank) : leadingCapacitance;
    try (Arena scratch = new Arena()) {
      Matrix whitened = scratch.matrix(Precision.DOUBLE, CHUNK, rank);
      for (int first = 0; first < groups.size(); onChunk.run()) {
        first = addChunk(first, ridge, whitened);
      }
    }
    for (int j = 0; j < rank; j++) {
      leadingCapacitance.set(j, j, leadingCapacitance.get(j, j) + 1);
    }
    if (split) {
      double[] sums = capacitance.toArray();
      leadingCapacitance.addTo(1, sums, 0);
      capacitance.writeAll(sums, 0);
    }
    if (!Cholesky.factor(capacitance) || (split && !Cholesky.factor(leadingCapacitance))) {
      throw new ArithmeticException("the kernel overflowed, and nothing was saved");
    }
  }

  /**
   * Factors as many groups as the buffer has rows for, and returns the next. Their rows of G F fill
   * it from the top for leading points, and from the bottom for the others.
   */
  private int addChunk(int first, IntToDoubleFunction ridge, Matrix buffer) {
    List<Matrix> early = new ArrayList<>();
    List<Matrix> late = new ArrayList<>();
    int top = 0;
    int bottom = buffer.rows();
    for (int g = first; g < groups.size() && rows.get(g).rows() <= bottom - top; g++) {
      int count = groups.get(g).membersBefore(leading);
      early.add(buffer.rowRange(top, count));
      top += count;
      bottom -= rows.get(g).rows() - count;
      late.add(buffer.rowRange(bottom, rows.get(g).rows() - count));
    }
    Parallel.ranges(
        early.size(),
        GROUPS_PER_TASK,
        (from, some) -> {
          for (int k = from; k < from + some; k++) {
            factor(groups.get(first + k), ridge, rows.get(first + k), early.get(k), late.get(k));
          }
        });
    if (top > 0) {
      Products.addSquare(1, buffer.rowRange(0, top), true, leadingCapacitance);
    }
    if (bottom < buffer.rows()) {
      Products.addSquare(1, buffer.rowRange(bottom, buffer.rows() - bottom), true, capacitance);
    }
    return first + early.size();
  }

  /**
   * Writes the members' rows of L^-1, where L L' is K + diag(ridge) - F F' on the group, and their
   * products with F.
   */
  private void factor(
      Group group, IntToDoubleFunction ridge, Matrix inverse, Matrix early, Matrix late) {
    int[] points = group.points();
    Sections some = sections.select(points);
    try (Arena arena = new Arena()) {
      Matrix near = arena.matrix(Precision.DOUBLE, points.length, lowRank.columns());
      double[] line = new double[lowRank.columns()];
      for (int i = 0; i < points.length; i++) {
        lowRank.read(points[i], line, 0);
        near.write(i, line, 0);
      }
      Matrix rest = arena.matrix(Precision.DOUBLE, points.length, points.length);
      // Rounding in the kernel can outweigh a tiny ridge. A larger one only costs passes.
      double raised = 1;
      do {
        if (raised == Double.POSITIVE_INFINITY) {
          throw new ArithmeticException("the kernel overflowed, and nothing was saved");
        }
        some.tiler(arena, Precision.DOUBLE, points.length).fill(some.centres(), 0, rest);
        for (int i = 0; i < points.length; i++) {
          rest.set(i, i, rest.get(i, i) + raised * ridge.applyAsDouble(points[i]));
        }
        Products.addSquare(-1, near, false, rest);
        raised *= 100;
      } while (!Cholesky.factor(rest));
      for (int i = 0; i < inverse.rows(); i++) {
        inverse.set(i, group.members()[i], 1);
      }
      Triangular.backward(rest, inverse);
      Products.multiply(1, inverse.rowRange(0, early.rows()), false, near, false, 0, early);
      Products.multiply(
          1, inverse.rowRange(early.rows(), late.rows()), false, near, false, 0, late);
    }
  }

  /**
   * Returns P^-1 v for each row v, by Woodbury's identity: Q (v - F C^-1 F' Q v), Q = G'G.
   *
   * @param onlyLeading whether the other points are left out
   */
  double[] solve(double[] vectors, boolean onlyLeading) {
    int size = lowRank.rows();
    int count = vectors.length / size;
    int end = onlyLeading ? leading : size;
    try (Arena arena = new Arena()) {
      Matrix tall = arena.copyOf(Precision.DOUBLE, timesPrecision(vectors, end), count, size);
      Matrix small = arena.matrix(Precision.DOUBLE, count, lowRank.columns());
      Matrix part = lowRank.rowRange(0, end);
      Products.multiply(1, tall.columnRange(0, end), false, part, false, 0, small);
      Cholesky.solve(onlyLeading ? leadingCapacitance : capacitance, small);
      tall.writeAll(vectors, 0);
      Products.multiplyInParallel(-1, small, part, true, 1, tall.columnRange(0, end));
      return timesPrecision(tall.toArray(), end);
    }
  }

  /** Returns G'G v for each row v, on the points before {@code end}. */
  private double[] timesPrecision(double[] vectors, int end) {
    int size = lowRank.rows();
    int count = vectors.length / size;
    double[] byPoint = Vectors.transpose(vectors, count, size);
    double[] products = new double[vectors.length];
    double[] line = new double[IterativeCostModel.GROUP * count];
    try (Arena arena = new Arena()) {
      Matrix nears = arena.matrix(Precision.DOUBLE, IterativeCostModel.GROUP, count);
      Matrix standards = arena.matrix(Precision.DOUBLE, IterativeCostModel.MEMBERS, count);
      for (int g = 0; g < groups.size(); g++) {
        int[] points = groups.get(g).points();
        Matrix own = rows.get(g).rowRange(0, groups.get(g).membersBefore(end));
        if (own.rows() == 0) {
          continue;
        }
        Matrix near = nears.rowRange(0, points.length);
        Matrix standard = standards.rowRange(0, own.rows());
        near.writeAll(Vectors.rows(byPoint, points, count), 0);
        Products.multiply(1, own, false, near, false, 0, standard);
        Products.multiply(1, own, true, standard, false, 0, near);
        near.readAll(line, 0);
        scatter(line, points, count, products);
      }
    }
    return Vectors.transpose(products, size, count);
  }

  private static void scatter(double[] terms, int[] points, int count, double[] sums) {
    for (int j = 0; j < points.length; j++) {
      for (int c = 0; c < count; c++) {
        sums[points[j] * count + c] += terms[j * count + c];
      }
    }
  }
}

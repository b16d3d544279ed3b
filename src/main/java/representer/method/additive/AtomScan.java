package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.method.additive.Atom.Factor;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;

/**
 * Finds the penalised atoms along which the loss falls fastest, from its gradient at a grid's
 * nodes. The best atom of every effect is among them, so the top score bounds all on the grid.
 */
final class AtomScan {
  /** A pair's atoms are alike, so only so many are proposed at once. */
  private static final int MOST_OF_A_PAIR = 32;

  /**
   * The height of a pair's step, at which a cell costs about what as wide a bump of a curve does.
   */
  private static final double STEP = 0.5;

  /** An atom, and the rate at which the loss falls for each unit of penalty spent on it. */
  record Candidate(Atom atom, double score) {}

  static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparingDouble(Candidate::score).reversed();

  private final int[] directions;
  private final int output;
  private final int index;
  private final Effect effect;
  private final double[] gradient;
  private final double least;
  private final List<Candidate> found = new ArrayList<>();

  private AtomScan(
      int[] directions, int output, int index, Effect effect, double[] gradient, double least) {
    this.directions = directions;
    this.output = output;
    this.index = index;
    this.effect = effect;
    this.gradient = gradient;
    this.least = least;
  }

  /** Returns atoms of one output that score above a least value. Its nodes start at an offset. */
  static List<Candidate> above(
      double least, AdditiveSpace space, Grid grid, int output, double[] gradient, int offset) {
    List<Candidate> all = new ArrayList<>();
    for (int e = 1; e < space.grid().all().size(); e++) {
      double[] own =
          Arrays.copyOfRange(gradient, offset + grid.offset(e), offset + grid.offset(e + 1));
      all.addAll(new AtomScan(space.directions(), output, e, grid.effect(e), own, least).run());
    }
    return all;
  }

  private List<Candidate> run() {
    Axis axis = effect.first();
    if (effect.isPair()) {
      addProducts();
      int most = axis.hasLevels() && effect.second().hasLevels() ? found.size() : MOST_OF_A_PAIR;
      return found.stream().sorted(BEST_FIRST).limit(most).toList();
    }
    if (axis.hasLevels()) {
      for (int k = 0; k < axis.size(); k++) {
        if (Math.abs(gradient[k]) > least) {
          add(Factor.level(axis.knots()[k]), Factor.ONE, false, Math.abs(gradient[k]));
        }
      }
    } else if (directions[axis.variable()] == 0) {
      addHinges(axis.knots());
    } else {
      addRamps(axis.knots(), directions[axis.variable()]);
    }
    return found;
  }

  private void add(Factor first, Factor second, boolean isMonotone, double score) {
    if (score > least) {
      found.add(new Candidate(new Atom(output, index, first, second, 1, isMonotone), score));
    }
  }

  /** Returns the gradient in max(0, x - t) or max(0, t - x), for each knot t. */
  private double[] hingeGradients(double[] knots, boolean rising) {
    double[] sums = new double[knots.length];
    int step = rising ? -1 : 1;
    double beyond = 0;
    for (int k = rising ? knots.length - 1 : 0, left = knots.length; left > 1; k += step, left--) {
      beyond += gradient[k];
      sums[k + step] = sums[k] + beyond * Math.abs(knots[k + step] - knots[k]);
    }
    return sums;
  }

  /**
   * A knot's two hinges differ by a free line. The one that faces away from the mean is shorter.
   */
  private void addHinges(double[] knots) {
    double[] rising = hingeGradients(knots, true);
    double[] falling = hingeGradients(knots, false);
    IntToDoubleFunction score = k -> Math.abs(knots[k] >= 0 ? rising[k] : falling[k]);
    for (int k : peaks(knots.length, score)) {
      add(Factor.hinge(knots[k], knots[k] >= 0, 1), Factor.ONE, false, score.applyAsDouble(k));
    }
  }

  /**
   * A slope that is never negative is a sum of its level sets, which are intervals, and its total
   * variation is the sum of their ends (the coarea formula). So a monotone curve is a positive sum
   * of ramps, and each costs 1 for each end that it has.
   */
  private void addRamps(double[] knots, int direction) {
    // The ramp from knot a to knot b lowers the loss at the rate fall[a] - fall[b].
    double[] fall = Vectors.times(-direction, hingeGradients(knots, true));
    int last = knots.length - 1;
    for (int a : peaks(knots.length, k -> fall[k])) {
      double[] scores = new double[last - a];
      Arrays.setAll(scores, k -> (fall[a] - fall[a + 1 + k]) / (a + 1 + k < last ? 2 : 1));
      int best = Vectors.argMax(scores);
      add(ramp(knots, a, a + 1 + best, direction), Factor.ONE, true, scores[best]);
    }
    for (int b : peaks(knots.length, k -> -fall[k])) {
      double[] scores = new double[b];
      Arrays.setAll(scores, a -> (fall[a] - fall[b]) / (a > 0 ? 2 : 1));
      int best = Vectors.argMax(scores);
      add(ramp(knots, best, b, direction), Factor.ONE, true, scores[best]);
    }
  }

  /** Returns the ramp of cost 1 between two knots. At the first or last knot it has no end. */
  private static Factor ramp(double[] knots, int from, int to, int direction) {
    if (from == 0 || to == knots.length - 1) {
      return from == 0
          ? Factor.hinge(knots[to], false, -direction)
          : Factor.hinge(knots[from], true, direction);
    }
    return new Factor(knots[from], knots[to], knots[from], direction / 2.0);
  }

  /** Returns the inner knots whose values neither inner neighbour passes. */
  private static int[] peaks(int knots, IntToDoubleFunction value) {
    return IntStream.range(1, knots - 1)
        .filter(k -> k == 1 || value.applyAsDouble(k) > value.applyAsDouble(k - 1))
        .filter(k -> k == knots - 2 || value.applyAsDouble(k) >= value.applyAsDouble(k + 1))
        .toArray();
  }

  /** No factor is negative, so a product moves with each of them, or against both if negated. */
  private void addProducts() {
    double[] rows = effect.first().knots();
    double[] columns = effect.second().knots();
    List<Factor> seconds = factors(effect.second());
    List<double[]> values =
        seconds.stream().map(each -> Arrays.stream(columns).map(each::at).toArray()).toList();
    for (Factor first : factors(effect.first())) {
      double[] partial = new double[columns.length];
      for (int i = 0; i < rows.length; i++) {
        Vectors.add(first.at(rows[i]), Vectors.row(gradient, i, columns.length), partial);
      }
      double along = first.slope() * directions[effect.first().variable()];
      for (int j = 0; j < seconds.size(); j++) {
        double fall = -Vectors.dot(partial, values.get(j));
        double across = seconds.get(j).slope() * directions[effect.second().variable()];
        if (along == 0 && across == 0) {
          add(first, seconds.get(j), false, Math.abs(fall));
        } else if (fall * along >= 0 && fall * across >= 0) {
          add(fall > 0 ? first : first.negated(), seconds.get(j), true, Math.abs(fall));
        }
      }
    }
  }

  /**
   * Returns each level; or each hinge, with the range as 2, and each step from one knot to the
   * next. Hinges make a smooth interaction cheaply, and steps a local one. On a narrowed grid a
   * step may be a mean of the whole grid's, which changes neither the space nor the penalty.
   */
  private static List<Factor> factors(Axis axis) {
    double[] knots = axis.knots();
    if (axis.hasLevels()) {
      return Arrays.stream(knots).mapToObj(Factor::level).toList();
    }
    double scale = 2 / (knots[knots.length - 1] - knots[0]);
    List<Factor> factors = new ArrayList<>();
    for (int k = 1; k < knots.length; k++) {
      double from = knots[k - 1];
      double to = knots[k];
      factors.add(Factor.hinge(from, true, scale));
      factors.add(Factor.hinge(to, false, scale));
      factors.add(new Factor(from, to, from, STEP / (to - from)));
      factors.add(new Factor(from, to, to, -STEP / (to - from)));
    }
    return factors;
  }
}

package representer.method.network;

import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.optim.Lbfgs;

/**
 * The end of training, on all rows at once: L-BFGS, rebalancing, merges and a proximal step, in a
 * few cycles.
 *
 * @param tolerance a pruning may cost this share of the objective
 * @param lacksTimeFor says whether so many passes for a loss would overrun the time limit
 */
record Polish(
    FullBatch all,
    Objective objective,
    Precision precision,
    double tolerance,
    IntPredicate lacksTimeFor) {
  private static final int CYCLES = 3;

  /** L-BFGS is not begun with fewer passes than this. */
  private static final int FEWEST_PASSES = 8;

  /** A gradient, and the loss of what it leads to, take as long as this many passes for a loss. */
  private static final int STEP_PASSES = 4;

  /** Neurons this close are merged. */
  private static final double DISTANCE = 0.02;

  private static final double PROXIMAL_STEP = 4;

  /** A balanced network, with its mean loss and objective. */
  record Point(Weights weights, double loss, double value) {}

  /** Balances a network, and makes one pass. */
  Point at(Weights weights) {
    Weights balanced = Balance.of(objective, weights);
    return point(balanced, all.evaluateLoss(objective, balanced, precision, false).loss());
  }

  private Point point(Weights weights, double loss) {
    return new Point(weights, loss, loss + objective.lambda() * objective.norm(weights));
  }

  /** Spends about this many passes with a gradient, and a few without. */
  Point run(Point start, int passes, Consumer<Point> listener) {
    Point at = start;
    listener.accept(at);
    int cycles = Math.max(Math.min(passes, 1), Math.min(CYCLES, passes / FEWEST_PASSES));
    for (int cycle = 0; cycle < cycles && !isOutOfTime(); cycle++) {
      if (passes >= FEWEST_PASSES) {
        at = descend(at, passes / cycles);
        at = prune(at, weights -> Pruning.merge(objective, weights, DISTANCE));
      }
      at = prune(at, this::threshold);
      listener.accept(at);
    }
    return at;
  }

  private boolean isOutOfTime() {
    return lacksTimeFor.test(STEP_PASSES);
  }

  private Weights threshold(Weights weights) {
    double[] gradient = all.evaluateLoss(objective, weights, precision, true).gradient();
    return Pruning.threshold(objective, weights, gradient, PROXIMAL_STEP);
  }

  private Point descend(Point from, int passes) {
    Weights start = from.weights();
    int[] made = {0};
    Lbfgs.Objective function =
        (move, gradient) -> {
          made[0]++;
          Weights moved = start.with(Vectors.plus(start.values(), 1, move));
          return all.evaluate(objective, moved, precision, gradient);
        };
    double[] move =
        Lbfgs.minimise(
            function, start.values().length, passes, () -> made[0] >= passes || isOutOfTime());
    return at(start.with(Vectors.plus(start.values(), 1, move)));
  }

  /** Takes a proposal if it has fewer parameters and costs next to nothing. */
  private Point prune(Point from, UnaryOperator<Weights> proposal) {
    if (isOutOfTime()) {
      return from;
    }
    Weights pruned = proposal.apply(from.weights());
    if (pruned.shape().equals(from.weights().shape())) {
      return from;
    }
    Point next = at(pruned);
    return next.value() <= (1 + tolerance) * from.value() ? next : from;
  }
}

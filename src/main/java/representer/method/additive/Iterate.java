package representer.method.additive;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import representer.loss.Loss;
import representer.method.additive.AtomScan.Candidate;
import representer.method.sparse.Certificate;
import representer.method.sparse.EmpiricalRisk;
import representer.method.sparse.LossEvaluation;
import representer.rows.Rows;
import representer.space.additive.Grid;

/**
 * A function with no atom of coefficient 0, and what one pass tells of it.
 *
 * @param gradients each output's, at the nodes of the whole grid
 */
record Iterate(LossEvaluation<Expansion> evaluation, double[][] gradients) {

  static Iterate of(Rows rows, EmpiricalRisk risk, Expansion function) {
    AdditiveSpace space = function.space();
    double[][] sums = rows.run(new GradientPass(risk, space.grid(), function.on(space.grid())));
    double[] totals = sums[space.outputs()];
    return new Iterate(
        new LossEvaluation<>(
            function,
            totals[0],
            totals[1],
            along(function.atoms(), space.grid(), sums),
            along(space.free(), space.grid(), sums)),
        sums);
  }

  private static double[] along(List<Atom> atoms, Grid grid, double[][] gradients) {
    return atoms.stream()
        .mapToDouble(atom -> atom.on(grid).dot(gradients[atom.output()], 0))
        .toArray();
  }

  Expansion function() {
    return evaluation.function();
  }

  /** Returns the root mean square of the rows' gradients, which no line's gradient can pass. */
  double scale() {
    return Math.sqrt(evaluation.squaredGradient());
  }

  /** Returns atoms that score above a least value, the best first. */
  List<Candidate> candidates(double least) {
    AdditiveSpace space = function().space();
    return IntStream.range(0, space.outputs())
        .boxed()
        .flatMap(c -> AtomScan.above(least, space, space.grid(), c, gradients[c], 0).stream())
        .sorted(AtomScan.BEST_FIRST)
        .toList();
  }

  /** Returns the steepest that the loss falls along an intercept or a line, as it may move. */
  double imbalance() {
    AdditiveSpace space = function().space();
    Set<Atom> used = new HashSet<>(function().atoms());
    double most = Arrays.stream(evaluation.freeGradient()).map(Math::abs).max().orElseThrow();
    double[] lines = along(space.monotoneLines(), space.grid(), gradients);
    for (int j = 0; j < lines.length; j++) {
      boolean isUsed = used.contains(space.monotoneLines().get(j));
      most = Math.max(most, isUsed ? Math.abs(lines[j]) : -lines[j]);
    }
    return most;
  }

  /** Returns the gap, given the top score. It is a proof once the imbalance is rounding alone. */
  double gap(Loss loss, double lambda, double topScore) {
    return Certificate.of(evaluation, loss, lambda).gap(topScore);
  }
}

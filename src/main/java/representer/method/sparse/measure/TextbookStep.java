package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.optim.GramLasso;

/** Adds the best atom and rescales the rest of the measure as a whole: a lasso on two atoms. */
record TextbookStep(Corrector corrector) implements FrankWolfe.Step {
  private static final int MOST_HALVINGS = 20;

  @Override
  public MeasureIterate start(LossEvaluation<AtomicMeasure> start) {
    return MeasureIterate.pruned(start, corrector.metric(start));
  }

  /** Takes the best atom even if it scores below lambda, since the rest may need rescaling. */
  @Override
  public MeasureIterate take(MeasureIterate from, FrankWolfe.Search search, double gap) {
    LossEvaluation<AtomicMeasure> found = search.evaluation();
    int used = from.function().size();
    int[] best = AtomOracle.ranked(found, used, 0).limit(1).toArray();
    return best.length == 0
        ? from
        : blend(
            found.keep(IntStream.concat(IntStream.range(0, used), Arrays.stream(best)).toArray()));
  }

  /** The last atom is the new one. */
  private MeasureIterate blend(LossEvaluation<AtomicMeasure> at) {
    AtomicMeasure measure = at.function();
    Quadratic metric = corrector.metric(at);
    int last = measure.size() - 1;
    double[] gradient = metric.gradient(at);
    double norm = measure.norm();
    double[][] units = {
      Vectors.times(norm > 0 ? 1 / norm : 0, measure.coefficients()), new double[gradient.length]
    };
    for (int i = last * measure.outputs(); i < gradient.length; i++) {
      units[1][i] = -at.gradient()[i] / at.score(last);
    }
    double[][] gram = new double[2][2];
    Arrays.setAll(gram[0], b -> product(metric, units[0], units[b]));
    Arrays.setAll(gram[1], b -> product(metric, units[1], units[b]));
    double lambda = corrector.lambda();
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      double scale = Math.scalb(1.0, halvings);
      double[] theta = {norm, 0};
      double[] along =
          Arrays.stream(units).mapToDouble(unit -> Vectors.dot(unit, gradient) / scale).toArray();
      new GramLasso(gram, 1).solve(theta, along, lambda / scale, 0, corrector.tolerance() / 8);
      double[] blended = Vectors.plus(Vectors.times(theta[0], units[0]), theta[1], units[1]);
      LossEvaluation<AtomicMeasure> next =
          corrector.rowSet().evaluate(metric.move(at, blended, scale));
      if (next.objective(lambda) <= at.objective(lambda)) {
        return MeasureIterate.pruned(next, metric);
      }
    }
    return MeasureIterate.pruned(at, metric);
  }

  private static double product(Quadratic metric, double[] one, double[] other) {
    double[][] gram = metric.gram();
    int outputs = metric.outputs();
    double sum = 0;
    for (int j = 0; j < gram.length; j++) {
      for (int k = 0; k < gram.length; k++) {
        sum += gram[j][k] * Vectors.dot(one, j * outputs, other, k * outputs, outputs);
      }
    }
    return sum;
  }
}

package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.optim.GramLasso;

/** The loss to second order about one solution, with a {@link Quadratic} for each output. */
final class SecondOrderModel {
  private final LassoProblem lasso;
  private final LossEvaluation<LassoSolution> at;

  /** Two arrays an output, from a {@link DictionaryHessianPass}. */
  private final double[][] sums;

  private @Nullable List<Quadratic> quadratics;

  private SecondOrderModel(LassoProblem lasso, LossEvaluation<LassoSolution> at, double[][] sums) {
    this.lasso = lasso;
    this.at = at;
    this.sums = sums;
  }

  /** Expands the loss about some solutions in one pass, on atoms that include all of theirs. */
  static List<SecondOrderModel> about(
      LassoProblem lasso, List<LassoSolution> solutions, double[] dampings, Indices atoms) {
    double[][] sums =
        lasso
            .rows()
            .run(
                new DictionaryHessianPass(
                    lasso.risk(), lasso.stack(solutions), atoms.numbers(), dampings));
    List<LossEvaluation<LassoSolution>> evaluations = lasso.evaluations(solutions, atoms, sums);
    List<SecondOrderModel> models = new ArrayList<>();
    for (int s = 0, from = DictionaryHessianPass.GRAMS; s < solutions.size(); s++) {
      double[][] own = Arrays.copyOfRange(sums, from, from + 2 * lasso.outputs());
      models.add(new SecondOrderModel(lasso, evaluations.get(s), own));
      from += own.length;
    }
    return models;
  }

  LossEvaluation<LassoSolution> evaluation() {
    return at;
  }

  /** As {@link Quadratic#step}. */
  Quadratic.Step<LassoSolution> step(double l1, double l2, double scale, double accuracy) {
    int outputs = lasso.outputs();
    int size = at.function().size();
    List<Quadratic> parts = quadratics();
    List<LossEvaluation<LassoSolution>> own =
        IntStream.range(0, outputs).mapToObj(this::output).toList();
    double[] before =
        Vectors.times(
            1 / scale,
            interleave(
                IntStream.range(0, outputs)
                    .mapToObj(c -> parts.get(c).gradient(own.get(c)))
                    .toList()));
    double[] after = before.clone();
    double[] theta = at.function().coefficients().clone();
    new GramLasso(parts.stream().map(Quadratic::gram).toArray(double[][][]::new), outputs)
        .solve(theta, after, l1 / scale, l2 / scale, accuracy);
    double squaredLength =
        Vectors.dot(
            Vectors.plus(theta, -1, at.function().coefficients()), Vectors.plus(after, -1, before));
    double[] intercept = new double[outputs];
    for (int c = 0; c < outputs; c++) {
      intercept[c] = parts.get(c).move(own.get(c), column(theta, c), scale).intercept()[0];
      squaredLength += parts.get(c).squaredDecrement(own.get(c)) / (scale * scale);
    }
    for (int j = 0; j < size && lasso.risk().loss().ignoresCommonShift(); j++) {
      centre(theta, j * outputs, outputs);
    }
    return new Quadratic.Step<>(at.function().with(theta, intercept), squaredLength);
  }

  /** The model sees curvature along a common shift, where only the penalty has any. */
  private static void centre(double[] theta, int from, int count) {
    double mean = Arrays.stream(theta, from, from + count).sum() / count;
    for (int i = from; i < from + count; i++) {
      theta[i] -= mean;
    }
  }

  private synchronized List<Quadratic> quadratics() {
    if (quadratics == null) {
      quadratics =
          IntStream.range(0, lasso.outputs())
              .mapToObj(c -> quadratic(sums[2 * c], sums[2 * c + 1]))
              .toList();
    }
    return quadratics;
  }

  private Quadratic quadratic(double[] gram, double[] products) {
    int size = products.length - 1;
    List<double[]> rows = new ArrayList<>();
    for (int j = 0; j < size; j++) {
      double[] row = new double[j + 2];
      row[0] = products[j];
      System.arraycopy(gram, j * size, row, 1, j + 1);
      rows.add(row);
    }
    return Quadratic.of(1, new double[][] {{lasso.hasIntercept() ? products[size] : 0}})
        .plus(rows, 0);
  }

  private LossEvaluation<LassoSolution> output(int c) {
    LassoSolution function = at.function();
    return new LossEvaluation<>(
        function.with(column(function.coefficients(), c), column(function.intercept(), c)),
        0,
        0,
        column(at.gradient(), c),
        column(at.freeGradient(), c));
  }

  private double[] column(double[] values, int c) {
    double[] column = new double[values.length / lasso.outputs()];
    Arrays.setAll(column, j -> values[j * lasso.outputs() + c]);
    return column;
  }

  private static double[] interleave(List<double[]> columns) {
    double[] values = new double[columns.size() * columns.get(0).length];
    Arrays.setAll(values, i -> columns.get(i % columns.size())[i / columns.size()]);
    return values;
  }
}

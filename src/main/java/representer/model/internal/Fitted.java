package representer.model.internal;

import java.io.Serializable;
import java.util.Map;
import representer.BadInputException;
import representer.data.Columns;
import representer.data.Scaling;
import representer.linalg.Vectors;
import representer.space.LogisticLoss;
import representer.space.Units;

/** Everything that a fit produces and a model folder holds. */
public record Fitted(
    Columns columns,
    Scaling scaling,
    FittedFunction function,
    Map<String, String> settings,
    Summary summary,
    Provenance provenance)
    implements Serializable {

  public Fitted withDataPath(String path) {
    Provenance traced =
        new Provenance(provenance.version(), provenance.java(), provenance.created(), path);
    return new Fitted(columns, scaling, function, settings, summary, traced);
  }

  public Units units() {
    return Units.of(columns.features(), scaling);
  }

  /** Returns the function's outputs for one row in its own units, without BLAS. */
  public double[] outputs(double[] row) {
    check(row, 1);
    return finite(function.at(scaling.apply(row)));
  }

  /** Returns the outputs for row-major rows, row-major. A few thousand rows a call is fastest. */
  public double[] outputs(double[] x, int rows) {
    check(x, rows);
    return finite(function.atAll(scaling.apply(x), rows));
  }

  /** Turns one row's outputs into a score for each class, whose softmax is their probabilities. */
  public double[] scores(double[] outputs) {
    if (!columns.isClassification()) {
      throw new IllegalStateException("this model has no classes");
    }
    return LogisticLoss.scores(outputs, columns.classes().size());
  }

  public double[] probabilities(double[] outputs) {
    double[] probabilities = new double[columns.classes().size()];
    LogisticLoss.softmax(scores(outputs), probabilities);
    return probabilities;
  }

  /** Returns the index of the most probable class. */
  public int predictedClass(double[] outputs) {
    return Vectors.argMax(scores(outputs));
  }

  private void check(double[] x, int rows) {
    int width = columns.features().size();
    if (x.length != rows * width) {
      throw new BadInputException(
          "the model takes %s features, but a row has %s".formatted(width, x.length / rows));
    }
    for (int i = 0; i < x.length; i++) {
      if (!Double.isFinite(x[i])) {
        throw new BadInputException(
            "'%s' is %s, but features must be finite numbers"
                .formatted(columns.features().get(i % width), x[i]));
      }
    }
  }

  private static double[] finite(double[] outputs) {
    for (double output : outputs) {
      if (!Double.isFinite(output)) {
        throw new BadInputException(
            "a row lies so far from the training data that its prediction overflows");
      }
    }
    return outputs;
  }
}

package representer.report;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import representer.linalg.Vectors;
import representer.loss.Link;
import representer.model.internal.Fitted;

/** What a model's outputs stand for, and which of them a page shows. */
record Outputs(Fitted fitted) implements Serializable {
  private static final int MOST_LABELS = 4;
  private static final int MOST_LINES = 6;

  int count() {
    return fitted.function().outputs();
  }

  boolean areClasses() {
    return fitted.columns().isClassification();
  }

  boolean areLogs() {
    return fitted.link() == Link.LOG;
  }

  /** Says whether a change in an output multiplies something: a mean, or a class's odds. */
  boolean multiply() {
    return areLogs() || areClasses();
  }

  /** Returns the level of each output, if they are quantiles. */
  List<Double> levels() {
    return Arrays.stream(fitted.quantiles()).boxed().toList();
  }

  boolean haveOffset() {
    return !fitted.columns().offsets().isEmpty();
  }

  /** Returns by how much an offset multiplies the mean, of which the function is then the rate. */
  double exposure(double offset) {
    return areLogs() ? Math.exp(offset) : 1;
  }

  /** Returns how much of an offset is left to add to the outputs, beside the exposure. */
  double shift(double offset) {
    return areLogs() ? 0 : offset;
  }

  /** Returns how many share a chart: several classes or quantiles, but only one label. */
  int together() {
    return areClasses() || !levels().isEmpty() ? Math.min(MOST_LINES, count()) : 1;
  }

  /** Returns how many are shown where each label has its own chart. */
  int shown() {
    return Math.max(together(), Math.min(MOST_LABELS, count()));
  }

  /** Returns the one to show where there is room for one. */
  int leading() {
    return levels().size() / 2;
  }

  /** Names an output in a legend; a label, or one of two classes, needs no name. */
  String legend(int output) {
    if (!levels().isEmpty()) {
      return Text.number(100 * levels().get(output), 6) + "% quantile";
    }
    return together() > 1 ? fitted.outputNames().get(output) : "";
  }

  /** Names the label of an output. */
  String label(int output) {
    List<String> labels = fitted.columns().labels();
    return labels.get(Math.min(output, labels.size() - 1));
  }

  /** Names what {@link #values} gives for an output, or for those that share its chart. */
  String name(int output) {
    if (areClasses()) {
      return count() > 1 ? "probability" : "probability of " + fitted.outputNames().get(0);
    }
    return label(output)
        + (!haveOffset() ? "" : areLogs() ? " per unit of exposure" : " less its offset");
  }

  Axis axis(int output) {
    return areClasses() ? Axis.percent(name(output)) : Axis.linear(name(output));
  }

  /** Returns predictions at scaled points, row-major; for classes, those outputs' probabilities. */
  double[] values(double[] x, int rows) {
    return predictions(fitted.function().atAll(x, rows));
  }

  double[] predictions(double[] f) {
    double[] all = new double[f.length];
    for (int i = 0; i < f.length / count(); i++) {
      double[] own = Vectors.row(f, i, count());
      double[] p = areClasses() ? fitted.probabilities(own) : fitted.predictions(own);
      System.arraycopy(p, p.length - count(), all, i * count(), count());
    }
    return all;
  }

  /** Returns what an output should be at a row: the label, or 1 for a row of its class. */
  double observed(int output, double[] y, int row) {
    if (areClasses()) {
      return y[row] == output + fitted.columns().classes().size() - count() ? 1 : 0;
    }
    int labels = fitted.columns().labels().size();
    return y[row * labels + Math.min(output, labels - 1)];
  }
}

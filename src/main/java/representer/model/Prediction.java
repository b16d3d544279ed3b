package representer.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import representer.BadInputException;
import representer.linalg.Vectors;
import representer.loss.Softmax;
import representer.model.internal.Explainer;
import representer.model.internal.Fitted;

/** What a model says of one row. */
public final class Prediction {
  private final Fitted fitted;
  private final Supplier<Explainer> explainer;
  private final double[] used;
  private final double[] outputs;
  private final double[] offsets;
  private final List<String> unfamiliar;

  /** Takes the features that the model reads, its outputs at them, and the row's offsets. */
  Prediction(
      Fitted fitted,
      Supplier<Explainer> explainer,
      double[] used,
      double[] outputs,
      double[] offsets,
      List<String> unfamiliar) {
    this.fitted = fitted;
    this.explainer = explainer;
    this.used = used;
    this.outputs = outputs;
    this.offsets = offsets;
    this.unfamiliar = List.copyOf(unfamiliar);
  }

  /**
   * Returns a regression model's prediction of its only label.
   *
   * @throws IllegalStateException if the model has classes, or several labels or quantiles
   */
  public double value() {
    return only(values(), "values");
  }

  /**
   * Returns a regression model's predictions, in the order of {@link Model#labels()}, or of {@link
   * Model#quantiles()}.
   *
   * @throws IllegalStateException if the model has classes
   */
  public double[] values() {
    if (fitted.columns().isClassification()) {
      throw new IllegalStateException("this model has classes: call predictedClass()");
    }
    return fitted.predictions(outputs, offsets).clone();
  }

  /**
   * Says whether the row has an interval: the model was calibrated, and the row lies neither far
   * outside the training range nor later than the calibration allows.
   */
  public boolean hasInterval() {
    return fitted.covers(used);
  }

  /**
   * Returns the lower end of an interval that holds the only label with a probability such as 0.9,
   * or NaN if this row has none.
   *
   * @throws BadInputException if the model was not calibrated, or on too few rows for this level
   * @throws IllegalStateException if the model has classes or several labels
   */
  public double lower(double level) {
    return only(lowerValues(level), "lowerValues");
  }

  /** Returns the upper end of the interval that starts at {@link #lower}. */
  public double upper(double level) {
    return only(upperValues(level), "upperValues");
  }

  /** Returns {@link #lower} for each label. */
  public double[] lowerValues(double level) {
    return ends(level, 0);
  }

  /** Returns {@link #upper} for each label. */
  public double[] upperValues(double level) {
    return ends(level, 1);
  }

  private double[] ends(double level, int side) {
    return Vectors.row(fitted.ends(level, used, values()), side, fitted.columns().labels().size());
  }

  /**
   * Returns the most probable of {@link Model#classes()}.
   *
   * @throws IllegalStateException if the model has no classes
   */
  public String predictedClass() {
    return fitted.columns().classes().get(fitted.predictedClass(outputs));
  }

  /**
   * Returns the second of two {@link Model#classes()} if its probability is above a threshold, and
   * else the first.
   *
   * @throws BadInputException unless the model has two classes
   */
  public String predictedClass(double threshold) {
    fitted.checkThreshold(threshold);
    return fitted.columns().classes().get(Softmax.predictedClass(outputs, threshold));
  }

  /**
   * Returns what each column contributes to the prediction. It scores up to some hundreds of rows.
   *
   * @throws IllegalStateException if the model has several labels or quantiles
   */
  public Explanation explain() {
    if (explainer.get().outputs().size() > 1) {
      throw new IllegalStateException(
          "this model has several labels or quantiles: call explainValues()");
    }
    return explainValues().get(0);
  }

  /** Returns {@link #explain} for each of {@link #values}. */
  public List<Explanation> explainValues() {
    Explainer own = explainer.get();
    List<String> columns = own.columns();
    List<Explanation> all = new ArrayList<>();
    for (double[] terms : own.explain(used, outputs, offsets)) {
      Map<String, Double> contributions = new LinkedHashMap<>();
      columns.forEach(column -> contributions.put(column, terms[1 + contributions.size()]));
      all.add(
          new Explanation(
              own.outputs().get(all.size()),
              terms[0],
              Collections.unmodifiableMap(contributions),
              own.sum(),
              own.method()));
    }
    return all;
  }

  /**
   * Returns a probability for each of {@link Model#classes()}.
   *
   * @throws IllegalStateException if the model has no classes
   */
  public double[] probabilities() {
    return fitted.probabilities(outputs);
  }

  /** Returns the columns whose cells were missing, a new category or outside the training range. */
  public List<String> unfamiliarColumns() {
    return unfamiliar;
  }

  private static double only(double[] values, String instead) {
    if (values.length != 1) {
      throw new IllegalStateException(
          "this model has several labels or quantiles: call " + instead + "()");
    }
    return values[0];
  }
}

package representer.model;

import representer.model.internal.Fitted;

/** What a model says of one row. */
public final class Prediction {
  private final Fitted fitted;
  private final double[] outputs;

  Prediction(Fitted fitted, double[] outputs) {
    this.fitted = fitted;
    this.outputs = outputs;
  }

  /**
   * Returns a regression model's prediction of its only label.
   *
   * @throws IllegalStateException if the model has classes or several labels
   */
  public double value() {
    if (values().length != 1) {
      throw new IllegalStateException("this model has several labels: call values()");
    }
    return outputs[0];
  }

  /**
   * Returns a regression model's predictions, in the order of {@link Model#labels()}.
   *
   * @throws IllegalStateException if the model has classes
   */
  public double[] values() {
    if (fitted.columns().isClassification()) {
      throw new IllegalStateException("this model has classes: call predictedClass()");
    }
    return outputs.clone();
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
   * Returns a probability for each of {@link Model#classes()}.
   *
   * @throws IllegalStateException if the model has no classes
   */
  public double[] probabilities() {
    return fitted.probabilities(outputs);
  }
}

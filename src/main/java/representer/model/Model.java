package representer.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.data.LocalStore;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;

/** A saved model, ready to score rows. It needs no Spark or native code, and is thread-safe. */
public final class Model {
  private final Fitted fitted;

  private Model(Fitted fitted) {
    this.fitted = fitted;
  }

  /**
   * Opens the folder that a fit wrote.
   *
   * @throws BadInputException if it is no model, was altered, or is from a newer release
   */
  public static Model load(Path folder) throws IOException {
    return new Model(ModelFolder.load(new LocalStore(folder)));
  }

  /** Returns the names of the columns that a row must have. */
  public List<String> features() {
    return fitted.columns().features();
  }

  /** Returns the names of the columns that the model predicts. */
  public List<String> labels() {
    return fitted.columns().labels();
  }

  /** Returns the label's classes; none for regression. */
  public List<String> classes() {
    return fitted.columns().classes();
  }

  public FitSummary summary() {
    return fitted.summary();
  }

  /**
   * Scores values in their own units, in the order of {@link #features()}.
   *
   * @throws BadInputException if their number is wrong or one is not finite
   */
  public Prediction predict(double... values) {
    return new Prediction(fitted, fitted.outputs(values));
  }

  /**
   * Scores a row given by column name. Other columns are ignored.
   *
   * @throws BadInputException if a feature is missing or is not a finite {@link Number}
   */
  public Prediction predict(Map<String, ?> row) {
    return predict(features().stream().mapToDouble(name -> number(name, row.get(name))).toArray());
  }

  /**
   * Scores a row that is zero except at some positions in {@link #features()}, which count from 0
   * and ascend. The time does not depend on the number of features that the model leaves out.
   *
   * @throws BadInputException if a position is out of order or range, or a value is not finite
   */
  public Prediction predictSparse(int[] positions, double[] values) {
    return new Prediction(fitted, fitted.outputs(positions, values));
  }

  private static double number(String name, @Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw new BadInputException(
        value == null
            ? "the row has no value for '%s'".formatted(name)
            : "'%s' must be a Number, not the %s '%s'"
                .formatted(name, value.getClass().getSimpleName(), value));
  }
}

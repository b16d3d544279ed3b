package representer.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Encoder;
import representer.model.internal.Explainer;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.store.LocalStore;
import representer.table.Input;
import representer.table.OffsetColumns;

/** A saved model, ready to score rows. It needs no Spark or native code, and is thread-safe. */
public final class Model {
  private final Fitted fitted;
  private final Encoder encoder;
  private final boolean hasCategories;
  private final boolean fillsNumbers;
  private final OffsetColumns offsets;
  private volatile @Nullable Explainer explainer;

  private Model(Fitted fitted) {
    this.fitted = fitted;
    this.encoder = new Encoder(fitted.columns());
    this.hasCategories = fitted.columns().inputs().stream().anyMatch(Input::isCategory);
    this.offsets = fitted.columns().offsets();
    this.fillsNumbers = fitted.columns().fillsNumbers();
  }

  /**
   * Opens the folder that a fit wrote.
   *
   * @throws BadInputException if it is no model, was altered, or is from a newer release
   */
  public static Model load(Path folder) throws IOException {
    return new Model(ModelFolder.load(new LocalStore(folder)));
  }

  /** Returns the names of the columns that a row must have. Any exposure and offset come last. */
  public List<String> features() {
    return offsets.isEmpty()
        ? encoder.names()
        : Stream.concat(encoder.names().stream(), offsets.names().stream()).toList();
  }

  /** Returns the names of the columns that the model predicts. */
  public List<String> labels() {
    return fitted.columns().labels();
  }

  /** Returns the label's classes; none for regression. */
  public List<String> classes() {
    return fitted.columns().classes();
  }

  /** Returns the levels that a quantile model predicts, in ascending order; none for any other. */
  public double[] quantiles() {
    return fitted.quantiles();
  }

  public FitSummary summary() {
    return fitted.summary();
  }

  /**
   * Scores a row given by column name, with each cell as a table would hold it: a number, text, a
   * boolean or a date, or null if it is missing. Other columns are ignored.
   *
   * @throws BadInputException if a column is absent, or a cell does not suit its column
   */
  public Prediction predict(Map<String, ?> row) {
    double[] x = new double[fitted.scaling().width()];
    List<String> unfamiliar = encoder.encode(row, x, 0);
    return score(x, terms(row), unfamiliar);
  }

  /**
   * Scores numbers in their own units, in the order of {@link #features()}. NaN is a missing cell.
   *
   * @throws BadInputException if their count is wrong, or one does not suit its column
   */
  public Prediction predict(double... values) {
    double[] x = new double[fitted.scaling().width()];
    int count = encoder.names().size();
    if (values.length != count + offsets.names().size()) {
      throw BadInputException.of(
          "the model takes %s features, but a row has %s", features().size(), values.length);
    }
    List<String> unfamiliar = encoder.encode(Arrays.copyOf(values, count), x);
    return score(x, terms(name -> values[count + offsets.names().indexOf(name)]), unfamiliar);
  }

  /**
   * Scores many rows, each as {@link #predict(Map)} takes it. This is faster for each row, since it
   * uses native BLAS wherever that loads.
   */
  public List<Prediction> predictAll(List<? extends Map<String, ?>> rows) {
    int width = fitted.scaling().width();
    int outputs = fitted.function().outputs();
    int batch = Fitted.batchRows(width + outputs);
    List<Prediction> predictions = new ArrayList<>(rows.size());
    Iterator<? extends Map<String, ?>> next = rows.iterator();
    while (next.hasNext()) {
      int count = Math.min(batch, rows.size() - predictions.size());
      double[] x = new double[count * width];
      List<List<String>> unfamiliar = new ArrayList<>();
      List<double[]> terms = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        Map<String, ?> row = next.next();
        unfamiliar.add(encoder.encode(row, x, i * width));
        terms.add(terms(row));
      }
      double[] all = fitted.outputs(x, count);
      for (int i = 0; i < count; i++) {
        double[] own = Arrays.copyOfRange(all, i * outputs, (i + 1) * outputs);
        predictions.add(
            new Prediction(
                fitted,
                this::explainer,
                used(Vectors.row(x, i, width)),
                own,
                terms.get(i),
                unfamiliar.get(i)));
      }
    }
    return predictions;
  }

  /**
   * Scores a row that is zero except at some positions in {@link #features()}, which count from 0
   * and ascend. The time does not depend on the number of features that the model leaves out.
   *
   * @throws BadInputException if a position is out of order or range, a value is not finite, or the
   *     model has a column of categories
   */
  public Prediction predictSparse(int[] positions, double[] values) {
    if (fillsNumbers || (!offsets.isEmpty() && !hasCategories)) {
      return predict(Fitted.dense(positions, values, features().size()));
    }
    if (hasCategories) {
      throw new BadInputException("this model has categories, so give its rows by column name");
    }
    double[] used = fitted.used(positions, values);
    return new Prediction(
        fitted, this::explainer, used, fitted.outputsOfUsed(used), new double[0], List.of());
  }

  private Prediction score(double[] x, double[] terms, List<String> unfamiliar) {
    double[] outputs =
        unfamiliar.isEmpty() || !hasCategories ? fitted.outputs(x) : fitted.outputsOfUnfamiliar(x);
    return new Prediction(fitted, this::explainer, used(x), outputs, terms, unfamiliar);
  }

  private double[] used(double[] x) {
    return RowMajor.columns(x, fitted.scaling().columns(), x.length);
  }

  private double[] terms(Map<String, ?> row) {
    return terms(name -> Encoder.cell(row, name));
  }

  private double[] terms(Function<String, @Nullable Object> cells) {
    return offsets.terms(cells, fitted.columns().labelRules().missing());
  }

  /** Threads that race to make it each make the same. */
  private Explainer explainer() {
    Explainer made = explainer;
    if (made == null) {
      made = new Explainer(fitted);
      explainer = made;
    }
    return made;
  }
}

package representer.ml;

import java.util.List;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import representer.analysis.Inspection;
import representer.ml.spec.CommonParams;
import representer.ml.spec.Stage;
import representer.model.FitSummary;
import representer.model.internal.Encoder;
import representer.model.internal.Explainer;
import representer.model.internal.Fitted;
import representer.score.Scorer;
import representer.score.Scoring;
import representer.spark.source.FrameTables;

/**
 * What all of Representer's Spark ML models share.
 *
 * @param <M> the model itself, which setters return
 */
public abstract class FunctionModel<M extends FunctionModel<M>> extends Model<M>
    implements ModelSetters<M>, MLWritable {
  private static final long serialVersionUID = 1;

  private final String uid;
  private final Fitted fitted;

  /** Otherwise its Param of that name is the method's own. */
  private final boolean takesThreshold;

  FunctionModel(String uid, Fitted fitted, Stage stage) {
    this.uid = uid;
    this.fitted = fitted;
    takesThreshold = stage.own().contains(CommonParams.THRESHOLD);
    OptionParams.setDefaults(this, stage);
  }

  /** Returns a model with this one's uid, and Params at their defaults. */
  abstract M blankCopy(Fitted fitted);

  @Override
  public final String uid() {
    return uid;
  }

  /** Returns what the fit reached and chose. It is saved with the model. */
  public FitSummary summary() {
    return fitted.summary();
  }

  /** Returns what was learned, as the JSON keys that the inspect command adds to a summary. */
  public String inspect() {
    return Inspection.of(fitted).toJson();
  }

  /** Adds the ranks, directions and feature importance that one pass over a table shows. */
  public String inspect(Dataset<?> dataset) {
    Inputs inputs = new Inputs(this, dataset.schema());
    inputs.checkFeaturesOf(fitted.columns());
    return Wording.ofRefusal(
        () ->
            FrameTables.withFeatures(
                dataset.toDF(),
                inputs.featuresOf(fitted.columns()),
                inputs.leniency(),
                fitted,
                inputs.weightIfPresent(),
                rows -> Inspection.ofScaled(fitted, rows).toJson()));
  }

  /** Says whether the contributions that {@code explain} adds are exact or sampled. */
  public String explanationMethod() {
    return Wording.ofRefusal(() -> new Explainer(fitted).method());
  }

  /** Returns the number of features, once the columns are encoded. */
  public int numFeatures() {
    return fitted.columns().features().size();
  }

  /** Returns the label's values that the fit met, in ascending order; none for regression. */
  public List<String> classes() {
    return fitted.columns().classes();
  }

  /**
   * Returns one row's prediction: a number, for one unit of any exposure, or a numeric class.
   *
   * @throws IllegalStateException if there are several labels or quantiles, or the classes are text
   */
  public double predict(Vector features) {
    double[] outputs = outputsAt(features);
    if (fitted.columns().isClassification()) {
      if (!fitted.columns().numericClasses()) {
        throw new IllegalStateException("the classes are text: call predictProbability()");
      }
      return Double.parseDouble(layout().predicted(outputs));
    }
    if (outputs.length > 1) {
      throw new IllegalStateException(
          "this model has several labels or quantiles: call predictRaw()");
    }
    return fitted.predictions(outputs)[0];
  }

  /** Returns one row's score for each class or, for regression, its prediction of each label. */
  public Vector predictRaw(Vector features) {
    double[] outputs = outputsAt(features);
    return fitted.columns().isClassification()
        ? layout().scores(outputs)
        : Vectors.dense(fitted.predictions(outputs));
  }

  /**
   * Returns one row's probability of each class.
   *
   * @throws IllegalStateException if the model has no classes
   */
  public Vector predictProbability(Vector features) {
    if (!fitted.columns().isClassification()) {
      throw new IllegalStateException("this model has no classes");
    }
    return layout().probabilities(outputsAt(features));
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    transformSchema(dataset.schema());
    String raw = Identifiable.randomUID("outputs");
    Inputs inputs = new Inputs(this, dataset.schema());
    Dataset<Row> scored =
        Wording.ofRefusal(
            () ->
                FrameTables.withOutputs(
                    dataset.toDF(),
                    inputs.featuresOf(fitted.columns()),
                    inputs.leniency(),
                    fitted,
                    raw,
                    scoring(),
                    Wording::of));
    return outputs().replace(scored, raw);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    new Inputs(this, schema).checkFeaturesOf(fitted.columns());
    return outputs().appendTo(schema);
  }

  @Override
  public M copy(ParamMap extra) {
    return copyValues(blankCopy(fitted), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new Persistence.Writer(this, fitted);
  }

  private double[] outputsAt(Vector features) {
    if (fitted.columns().fillsNumbers() && features.size() == fitted.columns().rawNames().size()) {
      double[] encoded = new double[numFeatures()];
      new Encoder(fitted.columns()).encode(features.toArray(), encoded);
      return fitted.outputs(encoded);
    }
    if (features instanceof SparseVector sparse) {
      fitted.checkWidth(sparse.size());
      return fitted.outputs(sparse.indices(), sparse.values());
    }
    return fitted.outputs(features.toArray());
  }

  private Scoring scoring() {
    Param<Object> threshold = getParam(CommonParams.THRESHOLD.name());
    Scoring scoring =
        new Scoring(
            isSet(interval()) ? getInterval() : null,
            takesThreshold && isSet(threshold) ? (Double) getOrDefault(threshold) : null,
            getExplain());
    return Wording.ofRefusal(() -> scoring.checkedFor(fitted));
  }

  private Outputs outputs() {
    Scoring scoring = scoring();
    int outputs = fitted.function().outputs();
    int ends = scoring.level() == null ? 0 : fitted.columns().labels().size();
    Outputs usual =
        fitted.columns().isClassification()
            ? Outputs.ofClassifier(this, layout(), outputs)
            : Outputs.ofRegression(this, outputs, ends);
    return scoring.explains()
        ? usual.with(Wording.ofRefusal(() -> Scorer.explanationNames(fitted)), outputs + 2 * ends)
        : usual;
  }

  private ClassLayout layout() {
    return ClassLayout.of(
        fitted.columns(), isSet(numClasses()) ? getNumClasses() : 0, scoring().threshold());
  }
}

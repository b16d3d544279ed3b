package representer.ml.spec;

import static representer.ml.spec.ParamSpec.column;
import static representer.ml.spec.ParamSpec.columns;

import java.util.List;
import java.util.stream.Stream;
import representer.fit.FitOptions;
import representer.options.Limits;
import representer.options.Option;
import representer.score.Scoring;
import representer.table.Leniency;

/** The Params that every stage has. */
public final class CommonParams {
  /** Those that matter at scoring, so that a model has setters for them too. */
  static final List<ParamSpec> SCORING =
      List.of(
          column("featuresCol", "Column of feature vectors, or of one numeric feature.")
              .withDefault("features"),
          ParamSpec.of(Leniency.BAD_ROWS),
          ParamSpec.of(Leniency.DATE_ORDER),
          ParamSpec.of(Leniency.MISSING),
          column("predictionCol", "Output column of predictions; empty leaves it out.")
              .withDefault("prediction"),
          column(
                  "probabilityCol",
                  "Output column of a classifier's probabilities; empty leaves it out.")
              .withDefault("probability"),
          column(
                  "rawPredictionCol",
                  "Output column of a classifier's scores, whose softmax is the probabilities; empty leaves it out.")
              .withDefault("rawPrediction"),
          ParamSpec.of(Scoring.EXPLAIN),
          ParamSpec.of(Scoring.INTERVAL),
          column("lowerCol", "Output column of the intervals' lower ends, if interval is set.")
              .withDefault("lower"),
          column("upperCol", "Output column of the intervals' upper ends, if interval is set.")
              .withDefault("upper"));

  /** Every stage has it, for its model too, unless its method has an option of that name. */
  public static final ParamSpec THRESHOLD = ParamSpec.of(Scoring.THRESHOLD);

  private static final List<ParamSpec> TRAINING =
      List.of(
          columns(
              "inputCols",
              "Raw columns of numbers, text, booleans, dates or vectors, in place of featuresCol.",
              "features",
              "drop"),
          columns(
              "categoricalCols",
              "Those of inputCols that are categories, whatever they look like.",
              "categorical"),
          ParamSpec.of(Leniency.OUTLIERS),
          column("labelCol", "Column of numbers or text to predict.", "label").withDefault("label"),
          columns("labelCols", "Numeric columns to predict together, in place of labelCol."),
          ParamSpec.of(
              Option.integer(
                  "num-classes",
                  1,
                  Limits.CLASSES,
                  null,
                  "Least length of the vectors of a classifier with labels 0, 1, 2...; unset takes it from the label's metadata.")),
          column(
              "weightCol", "Column of row weights; unset or empty weighs rows equally.", "weight"),
          column(
              "exposureCol",
              "Column that multiplies the mean under a log link. The model reads it again.",
              "exposure"),
          column(
              "offsetCol",
              "Column that is added to the function, before the link. The model reads it again.",
              "offset"),
          column(
              "foldCol", "Column whose distinct values are the validation folds.", "fold-column"),
          column(
              "validationIndicatorCol",
              "Column that is true on the rows to validate on.",
              "validation-column"),
          column(
              "groupCol",
              "Column that names each row's group; folds and calibration keep groups whole.",
              "group-column"),
          column(
              "timeCol",
              "Column of numbers or dates; folds and calibration run forward in it.",
              "time-column"));

  /** Which columns are read and written, and how. */
  public static final List<ParamSpec> COLUMNS = concat(TRAINING, SCORING);

  public static final List<ParamSpec> FIT = FitOptions.ALL.stream().map(ParamSpec::of).toList();

  public static final List<ParamSpec> ALL = concat(COLUMNS, FIT);

  private CommonParams() {}

  static List<ParamSpec> concat(List<ParamSpec> first, List<ParamSpec> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

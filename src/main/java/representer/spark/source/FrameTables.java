package representer.spark.source;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import representer.BadInputException;
import representer.Message;
import representer.fit.FitOptions;
import representer.model.internal.Fitted;
import representer.rows.Failures;
import representer.rows.Parcel;
import representer.rows.Rows;
import representer.score.ModelRows;
import representer.score.Scorer;
import representer.score.Scorer.Scored;
import representer.score.Scoring;
import representer.spark.exec.SparkEngine;
import representer.table.Field;
import representer.table.Leniency;
import representer.table.Names;
import representer.table.Pull;
import representer.table.RowIssues;
import representer.table.encode.FeatureReader;
import representer.table.encode.Intake;
import representer.table.encode.OffsetReader;
import representer.table.encode.Roles;
import representer.table.encode.Screen;
import representer.table.read.Source;
import representer.table.read.TrainingReader;
import representer.table.read.TrainingTable;

/** Fits to a DataFrame, and scores one. */
public final class FrameTables {
  /** Travels to the tasks, where the rows are scored. */
  public interface Wording extends Function<Message, String>, Serializable {}

  private FrameTables() {}

  /**
   * Reads a table, and lays it out by its size.
   *
   * @param loss the loss that the user chose, or nothing to let the label decide
   * @param partitions the exact number of partitions, if the user chose one
   */
  public static TrainingTable train(
      Dataset<Row> frame,
      Roles roles,
      Leniency leniency,
      Optional<String> loss,
      OptionalInt partitions,
      Intake intake) {
    // Spark need not read the other columns.
    Column[] used =
        roles.columns().stream()
            .mapToInt(Names.finder(List.of(frame.columns())))
            .distinct()
            .mapToObj(index -> Frames.restored(frame.schema(), index))
            .toArray(Column[]::new);
    Source source = source(Frames.numbered(frame).select(used), leniency);
    try {
      return Failures.unwrapping(
          () -> TrainingReader.read(source, roles, FitOptions.labels(loss), partitions, intake));
    } catch (RuntimeException failure) {
      source.engine().close();
      throw failure;
    }
  }

  static Source source(Dataset<Row> frame, Leniency leniency) {
    SparkEngine engine = new SparkEngine(frame.sparkSession());
    return Source.ofTyped(
        engine,
        engine.of(frame.javaRDD().mapPartitions(SparkFields::raw)),
        SparkFields.of(frame.schema(), SparkFields.zone(frame.sparkSession())),
        leniency);
  }

  /**
   * Lends a DataFrame's rows with no labels; the columns are as {@link #withOutputs} takes them.
   */
  public static <T> T withFeatures(
      Dataset<Row> frame,
      @Nullable List<String> featureColumns,
      Leniency leniency,
      Fitted fitted,
      @Nullable String weight,
      Function<Rows, T> work) {
    Source source = source(frame, leniency).choosing(featureColumns);
    try {
      return Failures.unwrapping(() -> work.apply(ModelRows.features(source, fitted, weight)));
    } finally {
      source.engine().close();
    }
  }

  /**
   * Appends an {@code array<double>} column of the parts of each {@link Scored}, in order. Other
   * columns, their metadata and the order of the rows stay.
   *
   * @param featureColumns the columns in which to look for the model's features, by name, or null
   *     for all; a lone vector without names is taken in order
   * @param wording puts the tasks' warnings and refusals in the caller's terms
   */
  public static Dataset<Row> withOutputs(
      Dataset<Row> frame,
      @Nullable List<String> featureColumns,
      Leniency leniency,
      Fitted fitted,
      String outputColumn,
      Scoring scoring,
      Wording wording) {
    if (List.of(frame.columns()).contains(outputColumn)) {
      throw BadInputException.of("the table already has a column '%s'", outputColumn);
    }
    List<Field> fields = SparkFields.of(frame.schema(), SparkFields.zone(frame.sparkSession()));
    OffsetReader offsets = OffsetReader.of(fields, fitted.columns(), leniency);
    FeatureReader reader =
        FeatureReader.matching(
            fields, featureColumns, fitted.columns(), fitted.scaling().columns(), leniency);
    // The result is lazy, so Spark's cleaner frees the broadcast once the DataFrame is unreachable.
    Broadcast<Parcel<Fitted>> model =
        JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext())
            .broadcast(new Parcel<>(fitted));

    Screen screen = leniency.skipsBadRows() ? Screen.ofFeatures(reader, offsets) : null;
    MapPartitionsFunction<Row, Row> append =
        rows ->
            worded(
                wording,
                Pull.map(
                    new Scorer(
                        screen == null
                            ? SparkFields.raw(rows)
                            : screen.apply(SparkFields.raw(rows), found -> log(found, wording)),
                        reader,
                        offsets,
                        model.value().open(),
                        scoring,
                        found -> log(found, wording)),
                    FrameTables::appended));
    DataType outputs = DataTypes.createArrayType(DataTypes.DoubleType, false);
    StructType schema = frame.schema().add(outputColumn, outputs, false);
    Dataset<Row> numbered = Frames.numbered(frame);
    StructType scored = numbered.schema().add(Names.numbered(schema.length() - 1), outputs, false);
    return numbered
        .mapPartitions(append, Encoders.row(scored))
        .select(
            IntStream.range(0, schema.length())
                .mapToObj(c -> Frames.restored(schema, c))
                .toArray(Column[]::new));
  }

  private static Iterator<Row> worded(Wording wording, Iterator<Row> rows) {
    return new Pull<>() {
      @Override
      protected @Nullable Row pull() {
        try {
          return rows.hasNext() ? rows.next() : null;
        } catch (BadInputException refused) {
          throw new BadInputException(wording.apply(refused.message()));
        }
      }
    };
  }

  private static void log(RowIssues found, Wording wording) {
    Logger logger = LoggerFactory.getLogger(FrameTables.class);
    found.warnings().stream().map(wording).forEach(logger::warn);
    if (found.outOfRangeRows() > 0) {
      logger.info("rows outside the training range: {}", found.outOfRangeRows());
    }
  }

  private static Row appended(Scored scored) {
    @Nullable Object[] cells = Arrays.copyOf(scored.row().cells(), scored.row().cells().length + 1);
    cells[cells.length - 1] =
        Stream.of(scored.outputs(), scored.ends(), scored.explanation())
            .flatMapToDouble(Arrays::stream)
            .toArray();
    return RowFactory.create(cells);
  }
}

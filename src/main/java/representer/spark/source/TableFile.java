package representer.spark.source;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import representer.analysis.Inspection;
import representer.model.internal.Fitted;
import representer.rows.Rows;
import representer.score.Evaluator;
import representer.score.Metrics;
import representer.score.ModelRows;
import representer.score.Predictions;
import representer.score.Scoring;
import representer.spark.exec.Sessions;
import representer.spark.fs.TableWriter;
import representer.table.Columns;
import representer.table.Input;
import representer.table.Leniency;
import representer.table.Names;
import representer.table.Pull;
import representer.table.RowIssues;
import representer.table.Table;
import representer.table.encode.FeatureReader;
import representer.table.encode.Intake;
import representer.table.encode.OffsetReader;
import representer.table.encode.ScalarColumn;
import representer.table.encode.Selection;
import representer.table.files.Format;
import representer.table.files.InputFiles;
import representer.table.output.Output;
import representer.table.read.Source;
import representer.table.read.TrainingTable;
import representer.table.text.ReadOptions;

/** A table in CSV, Parquet or libsvm files. Its refusals name the file and the line. */
public final class TableFile {
  /** One thread writes them, so past this many Spark repays its start. */
  private static final long MOST_LOCAL_PREDICTIONS = 100_000;

  private final OpenTable files;

  private TableFile(OpenTable files) {
    this.files = files;
  }

  /** Finds the files and looks at their start, without Spark. */
  public static TableFile open(
      String path, ReadOptions options, Leniency leniency, Configuration conf, Sessions sessions)
      throws IOException {
    InputFiles input = InputFiles.find(path, conf);
    Format format = options.format();
    return new TableFile(
        new OpenTable(
            input, format == null ? input.format() : format, options, leniency, sessions));
  }

  /** Says whether a path names or matches anything. */
  public static boolean exists(String path, Configuration conf) throws IOException {
    return InputFiles.exists(path, conf);
  }

  public List<Path> roots() {
    return files.input.roots();
  }

  /** Says how the files are read, where the user might have doubted it. */
  public List<String> notes() {
    return files.notes();
  }

  public boolean hasColumn(String name) {
    return !Names.matching(files.columns(OpenTable.LIBSVM_LABEL), List.of(name)).isEmpty();
  }

  /** Refuses a wrong choice of columns, without Spark. */
  public void check(Selection selection) {
    new TrainingFile(files).roles(selection);
  }

  /** Reads the table for a fit. Features named in {@code inputs} keep those encodings. */
  public TrainingTable train(
      Selection selection,
      List<Input> inputs,
      Optional<String> loss,
      OptionalInt partitions,
      Intake intake) {
    return new TrainingFile(files).read(selection, inputs, loss, partitions, intake);
  }

  /** Refuses a table that lacks any of a model's features or labels. */
  public void checkHas(Columns model) {
    files.reading(
        model,
        null,
        source -> {
          model.labels().forEach(label -> ScalarColumn.of(source.fields(), label));
          OffsetReader.of(source.fields(), model, files.leniency);
          return FeatureReader.matching(source.fields(), null, model, new int[0], files.leniency);
        });
  }

  /** Scores the rows that have labels, and measures the errors. */
  public Metrics evaluate(Fitted fitted, @Nullable String weight) {
    return evaluate(fitted, weight, Scoring.PLAIN);
  }

  /** The same, at a chosen level of intervals or threshold. */
  public Metrics evaluate(Fitted fitted, @Nullable String weight, Scoring scoring) {
    return files.reading(
        fitted.columns(), weight, source -> Evaluator.evaluate(source, fitted, weight, scoring));
  }

  /** An inspection, and what was odd in the rows that it read. */
  public record Inspected(Inspection inspection, RowIssues rowIssues) {}

  /** Inspects a model in one pass, which reads no labels. */
  public Inspected inspect(Fitted fitted, @Nullable String weight) {
    return files.reading(
        fitted.columns(),
        weight,
        source -> {
          Inspection inspection =
              Inspection.ofScaled(fitted, ModelRows.features(source, fitted, weight));
          return new Inspected(
              inspection, source.rowIssues(Objects.requireNonNull(inspection.gradients()).rows()));
        });
  }

  /**
   * Lends the rows, as a model reads them; each pass reads the file. Labels are NaN if the table
   * has none. If it has, a row that lacks its label has no features worth reading.
   */
  public <T> T withRows(Fitted fitted, @Nullable String weight, Function<Rows, T> work) {
    return files.reading(
        fitted.columns(), weight, source -> work.apply(ModelRows.unscaled(source, fitted, weight)));
  }

  /** Lends the rows that have labels, scaled for a model and cached for many passes. */
  public <T> T withLabels(Fitted fitted, @Nullable String weight, Function<Table, T> work) {
    return files.reading(
        fitted.columns(), weight, source -> ModelRows.labelled(source, fitted, weight, work));
  }

  /** Writes the table with the model's predictions. */
  public Predictions.Written predict(Fitted fitted, Predictions.Request request, Output output) {
    List<String> all = files.columns(OpenTable.LIBSVM_LABEL);
    List<String> kept =
        request.keep() == null ? all : files.naming(() -> Names.split(request.keep(), all));
    boolean asText = output.format() != Format.PARQUET;
    Predictions predictions =
        new Predictions(
            fitted, kept, request.scoring(), Objects.equals(files.options.decimalMark(), ','));
    return files.opening(
        asText && files.isSmall(),
        engine -> {
          try (engine) {
            Source source =
                files.text == null
                    ? files.parquet(
                        engine, fitted.columns(), kept, asText ? Set.of() : Set.copyOf(kept))
                    : files.text(
                        engine, files.text, OpenTable.LIBSVM_LABEL, fitted.columns(), null, true);
            return predictions.write(
                source.holding(MOST_LOCAL_PREDICTIONS),
                asText
                    ? asText(source, output)
                    : TableWriter.asParquet(
                        output,
                        files.sessions.spark(),
                        files.parquet == null
                            ? SparkFields.types(source.fields())
                            : files.parquet.schema(source.columns())));
          }
        });
  }

  private Predictions.Sink asText(Source source, Output output) {
    Predictions.Sink sink = Predictions.asText(source, output);
    return files.parquet == null
        ? sink
        : (copied, added, rows) ->
            sink.write(
                copied,
                added,
                rows.map(
                    (part, own) ->
                        Pull.map(
                            own,
                            cells -> Arrays.stream(cells).map(SparkFields::toText).toArray())));
  }
}

package representer.spark.source;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;
import representer.rows.Failures;
import representer.rows.Tasks;
import representer.spark.exec.Sessions;
import representer.spark.exec.SparkEngine;
import representer.table.Columns;
import representer.table.Leniency;
import representer.table.Place;
import representer.table.files.Format;
import representer.table.files.InputFile;
import representer.table.files.InputFiles;
import representer.table.read.Engine;
import representer.table.read.LocalEngine;
import representer.table.read.Source;
import representer.table.text.NumberColumns;
import representer.table.text.ReadOptions;
import representer.table.text.TextFiles;
import representer.table.text.TextTable;

/**
 * A table's files, opened as text or as Parquet. It runs work on them with the engine that suits
 * their size, and names the file and the line in a refusal.
 */
final class OpenTable {
  static final String LIBSVM_LABEL = "label";

  /** Local files up to this size are read without Spark. */
  private static final long MOST_LOCAL_BYTES = 64L << 20;

  final Sessions sessions;
  final InputFiles input;
  final ReadOptions options;
  final Leniency leniency;
  final @Nullable TextFiles text;
  final @Nullable ParquetFile parquet;

  OpenTable(
      InputFiles input, Format format, ReadOptions options, Leniency leniency, Sessions sessions) {
    this.sessions = sessions;
    this.input = input;
    this.options = options;
    this.leniency = leniency;
    parquet = format == Format.PARQUET ? new ParquetFile(input, sessions) : null;
    try {
      text = parquet == null ? new TextFiles(input, format, options) : null;
    } catch (BadInputException refusal) {
      throw refusal.getCause() instanceof Place.Fault fault
          ? placed(fault, "line " + fault.place().row())
          : refusal;
    }
  }

  /** Says how the files are read, where the user might have doubted it. */
  List<String> notes() {
    return text == null ? List.of() : text.notes();
  }

  List<String> columns(String libsvmLabel) {
    return text == null ? Objects.requireNonNull(parquet).columns() : text.columns(libsvmLabel);
  }

  /** Lends the columns that a model reads. A libsvm file's label takes the name of the model's. */
  <T> T reading(Columns model, @Nullable String weight, Function<Source, T> work) {
    List<String> others =
        Stream.concat(model.labels().stream(), Stream.ofNullable(weight)).toList();
    return opening(
        isSmall(),
        engine -> {
          try (engine) {
            return work.apply(
                text == null
                    ? parquet(engine, model, others, Set.of())
                    : text(engine, text, model.labels().get(0), model, weight, false));
          }
        });
  }

  boolean isSmall() {
    long bytes =
        text == null ? input.files().stream().mapToLong(InputFile::length).sum() : text.bytes();
    return bytes <= MOST_LOCAL_BYTES
        && sessions.isLocal()
        && input.files().stream().allMatch(file -> "file".equals(file.uri().getScheme()));
  }

  Source text(
      Engine engine,
      TextFiles files,
      String label,
      Columns model,
      @Nullable String weight,
      boolean keepsEmptyRows) {
    int firstIndex = model.features().get(0).equals("x0") ? 0 : 1;
    NumberColumns numbers =
        files.isLibsvm()
            ? NumberColumns.of(List.of())
            : NumberColumns.of(files.columns(label), model, weight);
    return Source.ofText(
        engine, files.scan(engine.tasks(), label, firstIndex, numbers), leniency, keepsEmptyRows);
  }

  Source parquet(Engine engine, Columns model, List<String> others, Set<String> copied) {
    ParquetFile file = Objects.requireNonNull(parquet);
    return file.source(engine, file.needed(model, others), copied, leniency);
  }

  /**
   * Runs work on the table: again on Spark if it proves too large for this process, and again if
   * its text turns out other than its first lines showed. The engine is closed if the work fails.
   */
  <T> T opening(boolean alone, Function<Engine, T> work) {
    Engine engine = alone ? new LocalEngine() : new SparkEngine(sessions.spark());
    try {
      return Failures.unwrapping(() -> work.apply(engine));
    } catch (RuntimeException failure) {
      engine.close();
      if (failure instanceof LocalEngine.TooLarge) {
        return opening(false, work);
      }
      if (!(failure instanceof BadInputException refusal)) {
        throw failure;
      }
      BadInputException found = explained(refusal, engine.tasks());
      if (text != null && found.getCause() instanceof TextTable.Revision revision) {
        text.revise(revision);
        return opening(alone, work);
      }
      throw found;
    }
  }

  /**
   * Names the file and the line. Counting the lines may turn up an earlier fault, or a revision.
   */
  private BadInputException explained(BadInputException refusal, Tasks tasks) {
    if (!(refusal.getCause() instanceof Place.Fault fault)) {
      return refusal.getCause() instanceof TextTable.Revision ? refusal : named(refusal);
    }
    try {
      return placed(
          fault,
          text == null
              ? "row " + fault.place().row()
              : "line " + Failures.unwrapping(() -> text.line(fault.place(), tasks)));
    } catch (BadInputException earlier) {
      return explained(earlier, tasks);
    }
  }

  <T> T naming(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadInputException refusal) {
      throw named(refusal);
    }
  }

  private BadInputException named(BadInputException refusal) {
    return refusal.message().toString().contains(input.name())
        ? refusal
        : BadInputException.of("%s: %s", input.name(), refusal);
  }

  private BadInputException placed(Place.Fault fault, String where) {
    return new BadInputException(
        Message.of(
            "%s, %s: %s", input.files().get(fault.place().file()).shown(), where, fault.problem()),
        fault);
  }
}

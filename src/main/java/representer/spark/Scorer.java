package representer.spark;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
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
import representer.model.internal.Fitted;

/** Applies a model to the rows of a table, a batch at a time. */
public final class Scorer {
  /** A row, where it came from, and the model's raw outputs for it. */
  record Scored(Row row, Place place, double[] outputs) {}

  private Scorer() {}

  /**
   * Appends an {@code array<double>} column of the model's raw outputs. Other columns, their
   * metadata and the order of the rows stay.
   *
   * @param featureColumns the columns in which to look for the model's features, by name, or null
   *     for all; a lone vector without names is taken in order
   */
  public static Dataset<Row> withOutputs(
      Dataset<Row> frame,
      @Nullable List<String> featureColumns,
      Leniency leniency,
      Fitted fitted,
      String outputColumn) {
    if (List.of(frame.columns()).contains(outputColumn)) {
      throw new BadInputException("the table already has a column '%s'".formatted(outputColumn));
    }
    FeatureReader reader =
        FeatureReader.matching(frame.schema(), featureColumns, fitted.columns(), leniency)
            .keeping(fitted.scaling().columns());
    // The result is lazy, so Spark's cleaner frees the broadcast once the DataFrame is unreachable.
    Broadcast<Parcel<Fitted>> model =
        JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext())
            .broadcast(new Parcel<>(fitted));
    Ledger.Page log = Scorer::log;
    Screen screen =
        leniency.skipsBadRows() ? new Screen(reader.columns(), List.of(), null, log) : null;
    MapPartitionsFunction<Row, Row> append =
        rows ->
            Pull.map(
                score(
                    screen == null ? rows : screen.apply(rows), reader, model.value().open(), log),
                Scorer::appended);
    DataType outputs = DataTypes.createArrayType(DataTypes.DoubleType, false);
    StructType schema = frame.schema().add(outputColumn, outputs, false);
    Dataset<Row> numbered = Frames.numbered(frame);
    int width = schema.length();
    return numbered
        .mapPartitions(
            append, Encoders.row(numbered.schema().add(Frames.number(width - 1), outputs, false)))
        .select(
            IntStream.range(0, width)
                .mapToObj(c -> Frames.restored(schema, c))
                .toArray(Column[]::new));
  }

  private static void log(Oddities found) {
    Logger logger = LoggerFactory.getLogger(Scorer.class);
    found.warnings().forEach(logger::warn);
    if (found.outOfRangeRows() > 0) {
      logger.info("rows outside the training range: {}", found.outOfRangeRows());
    }
  }

  private static Row appended(Scored scored) {
    Object[] cells = new Object[scored.row().length() + 1];
    Arrays.setAll(cells, c -> c < cells.length - 1 ? scored.row().get(c) : scored.outputs());
    return RowFactory.create(cells);
  }

  /** Takes a reader that keeps the columns of the model's scaling. */
  static Iterator<Scored> score(
      Iterator<Row> rows, FeatureReader reader, Fitted fitted, Ledger.Page page) {
    int width = reader.width();
    int outputs = fitted.function().outputs();
    int capacity = Fitted.batchRows(width + outputs);
    return new Pull<>() {
      private final Cursor cursor = new Cursor();
      private final double[] x = new double[capacity * width];
      private final Queue<Scored> batch = new ArrayDeque<>();

      @Override
      @Nullable Scored pull() {
        if (batch.isEmpty() && rows.hasNext()) {
          fill();
          if (!rows.hasNext()) {
            page.file(cursor.remarks());
          }
        }
        return batch.poll();
      }

      private void fill() {
        while (batch.size() < capacity && rows.hasNext()) {
          Row row = rows.next();
          cursor.advance();
          reader.read(row, cursor, x, batch.size() * width);
          batch.add(new Scored(row, cursor.place(), new double[outputs]));
        }
        double[] all = fitted.outputsOfUsed(Arrays.copyOf(x, batch.size() * width), batch.size());
        int at = 0;
        for (Scored scored : batch) {
          System.arraycopy(all, at, scored.outputs(), 0, outputs);
          at += outputs;
        }
      }
    };
  }
}

package representer.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.data.Columns;
import representer.model.internal.Fitted;

/** Writes a table's columns with a model's predictions beside them. */
final class Predictions {
  private static final String PREDICTION = "prediction";

  private Predictions() {}

  static boolean isPrediction(String column) {
    return column.equals(PREDICTION) || column.startsWith(PREDICTION + "_");
  }

  static long write(
      SparkSession spark, Source source, Fitted fitted, @Nullable String keep, Output output) {
    FeatureReader reader = source.readerFor(fitted.columns()).keeping(fitted.scaling().columns());
    List<String> columns = source.columns();
    int[] kept =
        keep == null
            ? IntStream.range(0, columns.size()).toArray()
            : Names.split(keep, columns).stream().distinct().mapToInt(columns::indexOf).toArray();
    boolean parquet = output.format() == Format.PARQUET;
    StructType schema = schema(source.schema(), kept, fitted.columns());
    Broadcast<Parcel<Fitted>> shared =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(new Parcel<>(fitted));
    try {
      JavaRDD<Predicted> predicted =
          source
              .rows()
              .mapPartitions(
                  rows -> {
                    Fitted model = shared.value().open();
                    return Pull.map(
                        Scorer.score(rows, reader, model),
                        scored ->
                            new Predicted(scored.place(), cells(scored, kept, model, parquet)));
                  });
      if (parquet) {
        return output.writeParquet(
            spark, predicted.map(row -> RowFactory.create(row.cells())), schema);
      }
      CsvWriter csv = output.csv();
      return output.writeText(
          csv.line(schema.fieldNames()),
          predicted.map(
              row ->
                  new Pieces.Line(row.place().file(), row.place().start(), csv.line(row.cells()))));
    } finally {
      shared.destroy();
    }
  }

  private record Predicted(Place place, Object[] cells) {}

  private static StructType schema(StructType input, int[] kept, Columns model) {
    List<StructField> fields =
        new ArrayList<>(Arrays.stream(kept).mapToObj(c -> input.fields()[c]).toList());
    Set<String> copied = fields.stream().map(StructField::name).collect(Collectors.toSet());
    List<String> added = new ArrayList<>();
    model
        .labels()
        .forEach(
            label -> added.add(model.labels().size() == 1 ? PREDICTION : PREDICTION + "_" + label));
    model.classes().forEach(name -> added.add("probability_" + name));
    for (String name : added) {
      if (copied.contains(name)) {
        throw new BadInputException(
            "the table already has a column '%s': rename it, or list the columns to copy with --keep"
                .formatted(name));
      }
      boolean text = name.equals(PREDICTION) && model.isClassification() && !model.numericClasses();
      fields.add(
          DataTypes.createStructField(
              name, text ? DataTypes.StringType : DataTypes.DoubleType, false));
    }
    return new StructType(fields.toArray(StructField[]::new));
  }

  private static Object[] cells(Scorer.Scored scored, int[] kept, Fitted fitted, boolean typed) {
    List<Object> cells = new ArrayList<>();
    for (int c : kept) {
      cells.add(scored.row().get(c));
    }
    double[] numbers = scored.outputs();
    if (fitted.columns().isClassification()) {
      String name = fitted.columns().classes().get(fitted.predictedClass(numbers));
      cells.add(typed && fitted.columns().numericClasses() ? Double.valueOf(name) : name);
      numbers = fitted.probabilities(numbers);
    }
    Arrays.stream(numbers).forEach(cells::add);
    return cells.toArray();
  }
}

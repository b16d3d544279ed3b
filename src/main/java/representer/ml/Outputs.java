package representer.ml;

import static org.apache.spark.ml.functions.array_to_vector;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.slice;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createStructField;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.Param;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import representer.BadInputException;
import representer.loss.Losses;

/** The columns that a model appends, each made from an array of all that it says of a row. */
record Outputs(List<Output> columns) {

  /** Its column is made from that of the array. */
  record Output(StructField field, UnaryOperator<Column> value) {}

  Outputs {
    columns = columns.stream().filter(column -> !column.field().name().isEmpty()).toList();
  }

  /** Takes how many predictions a row has, and how many lower ends. */
  static Outputs ofRegression(ColumnParams params, int outputs, int ends) {
    List<Output> columns = new ArrayList<>(List.of(numbers(params.getPredictionCol(), 0, outputs)));
    if (ends > 0) {
      columns.add(numbers(params.getLowerCol(), outputs, ends));
      columns.add(numbers(params.getUpperCol(), outputs + ends, ends));
    }
    return new Outputs(columns);
  }

  /** Adds a column for each entry of the array from a place on. */
  Outputs with(List<String> names, int from) {
    List<Output> all = new ArrayList<>(columns);
    IntStream.range(0, names.size()).forEach(k -> all.add(numbers(names.get(k), from + k, 1)));
    return new Outputs(all);
  }

  /** Returns some of the array as a number or a vector, which is null in place of NaN. */
  private static Output numbers(String name, int from, int count) {
    return new Output(
        count == 1 ? createStructField(name, DoubleType, true) : vectors(name, count),
        array ->
            when(
                not(array.getItem(from).isNaN()),
                count == 1 ? array.getItem(from) : array_to_vector(slice(array, from + 1, count))));
  }

  static Outputs ofClassifier(ColumnParams params, ClassLayout layout, int outputs) {
    boolean numeric = layout.columns().numericClasses();
    return new Outputs(
        List.of(
            mapped(
                vectors(params.getRawPredictionCol(), layout.size()),
                outputs,
                f -> layout.scores(f.toArray())),
            mapped(
                vectors(params.getProbabilityCol(), layout.size()),
                outputs,
                f -> layout.probabilities(f.toArray())),
            mapped(
                new StructField(
                    params.getPredictionCol(),
                    numeric ? DoubleType : StringType,
                    true,
                    layout.mark()),
                outputs,
                f -> {
                  String predicted = layout.predicted(f.toArray());
                  return numeric ? Double.valueOf(predicted) : predicted;
                })));
  }

  /**
   * Returns the schema to expect before the fit. With automatic loss only the rows can tell whether
   * an unmarked number has two values, so it gets just those of a classifier's columns that the
   * user has named.
   */
  static StructType expected(
      ColumnParams params, StructType schema, Inputs inputs, Optional<String> loss, int quantiles) {
    boolean text = !inputs.hasNumericLabel();
    int labels = inputs.labels().size();
    if (labels > 1 || !loss.map(name -> Losses.named(name).takesClasses()).orElse(true)) {
      return ofRegression(
              params, Math.max(labels, quantiles), params.isSet(params.interval()) ? labels : 0)
          .appendTo(schema);
    }
    boolean classes = text || loss.isPresent();
    StructType expected = schema;
    for (Param<String> column : List.of(params.rawPredictionCol(), params.probabilityCol())) {
      String name = params.getOrDefault(column);
      if (classes || (params.isSet(column) && !has(schema, name))) {
        expected = append(expected, createStructField(name, SQLDataTypes.VectorType(), true));
      }
    }
    Metadata mark =
        classes && !text ? NominalAttribute.defaultAttr().toMetadata() : Metadata.empty();
    return append(
        expected,
        new StructField(params.getPredictionCol(), text ? StringType : DoubleType, true, mark));
  }

  StructType appendTo(StructType schema) {
    StructType appended = schema;
    for (Output column : columns) {
      appended = append(appended, column.field());
    }
    return appended;
  }

  /** Puts these columns in the place of the array's. */
  Dataset<Row> replace(Dataset<Row> frame, String array) {
    Stream<Column> added =
        columns.stream()
            .map(
                one ->
                    one.value().apply(col(array)).as(one.field().name(), one.field().metadata()));
    return frame
        .select(Stream.concat(Stream.of(col("*")), added).toArray(Column[]::new))
        .drop(array);
  }

  private static Output mapped(StructField field, int outputs, UDF1<Vector, Object> function) {
    return new Output(
        field,
        array -> udf(function, field.dataType()).apply(array_to_vector(slice(array, 1, outputs))));
  }

  private static StructField vectors(String name, int size) {
    // An AttributeGroup refuses the empty name of a column that is left out.
    return new StructField(
        name, SQLDataTypes.VectorType(), true, new AttributeGroup("vector", size).toMetadata());
  }

  private static StructType append(StructType schema, StructField field) {
    if (field.name().isEmpty()) {
      return schema;
    }
    if (has(schema, field.name())) {
      throw BadInputException.of("the output column '%s' already exists", field.name());
    }
    return schema.add(field);
  }

  /** Spark would replace a column whose name differs only in case. */
  private static boolean has(StructType schema, String name) {
    return Arrays.stream(schema.fieldNames()).anyMatch(name::equalsIgnoreCase);
  }
}

package representer.spark;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import representer.data.Columns;

/**
 * A table's rows, not yet read. Unlike a DataFrame, it takes every column name literally.
 *
 * @param typed whether it has nulls of its own, as delimited text does not
 */
record Source(JavaRDD<Row> rows, StructType schema, boolean typed) {
  static Source of(Dataset<Row> frame) {
    return new Source(frame.javaRDD(), frame.schema(), true);
  }

  List<String> columns() {
    return List.of(schema.fieldNames());
  }

  /** Looks for a model's features among the columns with their names, and in all vectors. */
  FeatureReader readerFor(Columns model) {
    Set<String> present = new HashSet<>(columns());
    Set<String> wanted =
        model.features().stream().filter(present::contains).collect(Collectors.toSet());
    List<String> offered =
        Arrays.stream(schema.fields())
            .filter(field -> wanted.contains(field.name()) || FeatureColumn.isVector(field))
            .map(StructField::name)
            .toList();
    return FeatureReader.matching(
        FeatureColumn.of(schema, offered), model.features(), /* chosen= */ false);
  }
}

package representer.spark;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** A table's rows, not yet read. Unlike a DataFrame, it takes every column name literally. */
record Source(JavaRDD<Row> rows, StructType schema) {
  static Source of(Dataset<Row> frame) {
    return new Source(frame.javaRDD(), frame.schema());
  }

  List<String> columns() {
    return List.of(schema.fieldNames());
  }
}

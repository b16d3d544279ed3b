package representer.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import representer.BadInputException;

/**
 * A column that holds one feature, or a vector of them.
 *
 * @param size a vector's length; negative if only the rows tell
 * @param attributes the names that ML metadata gives a vector's entries, if it names them all
 * @param libsvm whether it is from a libsvm file, where trailing zeros leave no trace
 */
record FeatureColumn(
    String name, int index, boolean vector, int size, List<String> attributes, boolean libsvm)
    implements Serializable {

  /** The metadata in which Spark's libsvm reader records the width. */
  static final String LIBSVM_WIDTH = "numFeatures";

  static FeatureColumn of(StructType schema, int index) {
    StructField field = schema.fields()[index];
    if (isVector(field)) {
      if (field.metadata().contains(LIBSVM_WIDTH)) {
        return new FeatureColumn(
            field.name(),
            index,
            true,
            (int) field.metadata().getLong(LIBSVM_WIDTH),
            List.of(),
            true);
      }
      AttributeGroup group = AttributeGroup.fromStructField(field);
      return new FeatureColumn(
          field.name(), index, true, group.size(), attributeNames(group), false);
    }
    if (!(field.dataType() instanceof NumericType || field.dataType() instanceof StringType)) {
      throw new BadInputException(
          "column '%s' is of type %s, but features must be numbers: convert it, or leave it out with --drop"
              .formatted(field.name(), field.dataType().simpleString()));
    }
    return new FeatureColumn(field.name(), index, false, 1, List.of(field.name()), false);
  }

  static List<FeatureColumn> of(StructType schema, List<String> names) {
    List<String> all = List.of(schema.fieldNames());
    return names.stream().map(name -> of(schema, Names.indexOf(name, all))).toList();
  }

  static boolean isVector(StructField field) {
    return field.dataType().equals(SQLDataTypes.VectorType());
  }

  private static List<String> attributeNames(AttributeGroup group) {
    if (group.attributes().isEmpty()) {
      return List.of();
    }
    List<String> names =
        Arrays.stream(group.attributes().get())
            .filter(attribute -> attribute.name().isDefined())
            .map(attribute -> attribute.name().get())
            .distinct()
            .toList();
    return names.size() == group.size() ? names : List.of();
  }

  /** Returns the name of the feature at one position. */
  String feature(int position) {
    if (!attributes.isEmpty()) {
      return attributes.get(position);
    }
    return libsvm ? "x" + (position + 1) : name + "_" + position;
  }

  /** Returns the number of features that this column has in a row. */
  int sizeIn(Row row, Cursor cursor) {
    return vector ? vectorIn(row, cursor).size() : 1;
  }

  private Vector vectorIn(Row row, Cursor cursor) {
    if (row.get(index) instanceof Vector values) {
      return values;
    }
    throw cursor.refuse("column '%s' is empty, where a vector is needed".formatted(name));
  }

  /** Writes entry k to {@code into[at + slots[k]]}, unless that slot is negative. */
  void read(Row row, Cursor cursor, int[] slots, double[] into, int at) {
    if (!vector) {
      Object cell = row.get(index);
      double value = Cells.number(cell);
      if (Double.isNaN(value)) {
        throw cursor.refuse(
            Cells.notANumber(name, cell) + "; correct it, or fit without the column (--drop)");
      }
      into[at + slots[0]] = value;
      return;
    }
    Vector values = vectorIn(row, cursor);
    if (values.size() != slots.length) {
      throw cursor.refuse(
          "column '%s' holds a vector of %s features, where %s are needed"
              .formatted(name, values.size(), slots.length));
    }
    double[] dense = values.toArray();
    for (int k = 0; k < dense.length; k++) {
      if (slots[k] >= 0) {
        if (!Double.isFinite(dense[k])) {
          throw cursor.refuse(
              "feature '%s' is %s, where a finite number is needed"
                  .formatted(feature(k), dense[k]));
        }
        into[at + slots[k]] = dense[k];
      }
    }
  }
}

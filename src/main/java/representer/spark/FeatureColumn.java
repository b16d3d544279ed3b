package representer.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import representer.BadInputException;
import representer.data.BlockBuilder;
import representer.data.FeatureNames;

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
    return names.size() == group.size() ? FeatureNames.of(names) : List.of();
  }

  /** Returns the name of the feature at one position. */
  String feature(int position) {
    if (!attributes.isEmpty()) {
      return attributes.get(position);
    }
    return libsvm ? "x" + (position + 1) : name + "_" + position;
  }

  /** Returns the names of the features, given how many there are. */
  FeatureNames features(int count) {
    return attributes.isEmpty()
        ? FeatureNames.ofRuns(
            List.of(new FeatureNames.Run(libsvm ? "x" : name + "_", libsvm ? 1 : 0, count)))
        : FeatureNames.of(attributes);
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

  /** Writes the entries that have slots, from {@code into[at]} on. */
  void read(Row row, Cursor cursor, Slots slots, double[] into, int at) {
    if (!vector) {
      double value = numberIn(row, cursor);
      if (slots.places().length > 0) {
        into[at + slots.places()[0]] = value;
      }
      return;
    }
    Vector values = checked(row, cursor, slots);
    if (values instanceof SparseVector sparse) {
      slots.copy(sparse.indices(), sparse.values(), into, at);
    } else {
      slots.copy(values.toArray(), into, at);
    }
  }

  /** Puts the entries that the row stores, all of which must have slots. */
  void read(Row row, Cursor cursor, Slots slots, BlockBuilder into) {
    if (!vector) {
      into.put(slots.places()[0], numberIn(row, cursor));
      return;
    }
    Vector values = checked(row, cursor, slots);
    double[] stored = stored(values);
    for (int e = 0; e < stored.length; e++) {
      into.put(slots.places()[0] + position(values, e), stored[e]);
    }
  }

  private double numberIn(Row row, Cursor cursor) {
    Object cell = row.get(index);
    double value = Cells.number(cell);
    if (Double.isNaN(value)) {
      throw cursor.refuse(
          Cells.notANumber(name, cell) + "; correct it, or fit without the column (--drop)");
    }
    return value;
  }

  private Vector checked(Row row, Cursor cursor, Slots slots) {
    Vector values = vectorIn(row, cursor);
    if (values.size() != slots.size()) {
      throw cursor.refuse(
          "column '%s' holds a vector of %s features, where %s are needed"
              .formatted(name, values.size(), slots.size()));
    }
    double[] stored = stored(values);
    for (int e = 0; e < stored.length; e++) {
      if (!Double.isFinite(stored[e]) && !slots.foreign().get(position(values, e))) {
        throw cursor.refuse(
            "feature '%s' is %s, where a finite number is needed"
                .formatted(feature(position(values, e)), stored[e]));
      }
    }
    return values;
  }

  /** Returns the values that a vector stores, without copying them. */
  static double[] stored(Vector values) {
    return values instanceof SparseVector sparse ? sparse.values() : values.toArray();
  }

  /** Returns where in a vector one of its stored values lies. */
  static int position(Vector values, int entry) {
    return values instanceof SparseVector sparse ? sparse.indices()[entry] : entry;
  }
}

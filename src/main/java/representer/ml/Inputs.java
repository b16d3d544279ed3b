package representer.ml;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.BinaryAttribute;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.param.Param;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.data.Limits;
import representer.spark.Roles;

/** The columns that a stage's Params name, in the schema that it is given. */
record Inputs(ColumnParams params, StructType schema) {

  static void setDefaults(ColumnParams params) {
    params.setDefault(params.featuresCol(), "features");
    params.setDefault(params.labelCol(), "label");
    params.setDefault(params.predictionCol(), "prediction");
    params.setDefault(params.probabilityCol(), "probability");
    params.setDefault(params.rawPredictionCol(), "rawPrediction");
  }

  Roles roles() {
    return new Roles(
        List.of(params.getFeaturesCol()),
        labels(),
        optional(params.weightCol()),
        optional(params.foldCol()),
        optional(params.validationIndicatorCol()));
  }

  List<String> labels() {
    return params.isSet(params.labelCols()) && params.getLabelCols().length > 0
        ? List.of(params.getLabelCols())
        : List.of(params.getLabelCol());
  }

  void check() {
    checkFeatures();
    labels().forEach(this::field);
    Stream.of(params.weightCol(), params.foldCol(), params.validationIndicatorCol())
        .map(this::optional)
        .filter(Objects::nonNull)
        .forEach(this::field);
    if (optional(params.foldCol()) != null && optional(params.validationIndicatorCol()) != null) {
      throw new BadInputException("set foldCol or validationIndicatorCol, not both");
    }
  }

  void checkFeatures() {
    DataType type = field(params.getFeaturesCol()).dataType();
    if (!type.equals(SQLDataTypes.VectorType()) && !(type instanceof NumericType)) {
      throw new BadInputException(
          "featuresCol '%s' must hold vectors or numbers, not %s"
              .formatted(params.getFeaturesCol(), type.simpleString()));
    }
  }

  boolean hasNumericLabel() {
    return field(labels().get(0)).dataType() instanceof NumericType;
  }

  /** Says whether the label is marked as a class index, as by StringIndexer or Binarizer. */
  boolean hasNominalLabel() {
    return labelAttribute().filter(Attribute::isNominal).isPresent();
  }

  Optional<Integer> declaredClasses() {
    return labelAttribute().map(Inputs::valueCount).filter(n -> n > 0 && n <= Limits.CLASSES);
  }

  private static int valueCount(Attribute attribute) {
    if (attribute instanceof NominalAttribute nominal && nominal.getNumValues().isDefined()) {
      return (int) nominal.getNumValues().get();
    }
    return attribute instanceof BinaryAttribute ? 2 : 0;
  }

  private Optional<Attribute> labelAttribute() {
    return labels().size() == 1 && hasNumericLabel()
        ? Optional.of(Attribute.fromStructField(field(labels().get(0))))
        : Optional.empty();
  }

  private @Nullable String optional(Param<String> param) {
    return params.isDefined(param) && !params.getOrDefault(param).isEmpty()
        ? params.getOrDefault(param)
        : null;
  }

  private StructField field(String name) {
    return Arrays.stream(schema.fields())
        .filter(field -> field.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no column '%s' among %s"
                        .formatted(name, String.join(", ", schema.fieldNames()))));
  }
}

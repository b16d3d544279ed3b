package representer.table.encode;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.rows.BlockBuilder.Storage;
import representer.table.CellRules;
import representer.table.Cursor;
import representer.table.Field;
import representer.table.Input;
import representer.table.Leniency;
import representer.table.Missing;
import representer.table.RawRow;

/**
 * The columns to read for a fit.
 *
 * @param settled whether each feature's encoding is known, so that a cell that defies it is wrong
 */
public record Spec(
    List<FeatureColumn> features,
    Set<String> categorical,
    boolean settled,
    Labels labels,
    Intake intake,
    @Nullable ScalarColumn weight,
    @Nullable ScalarColumn fold,
    @Nullable ScalarColumn validation,
    SchemeReader scheme,
    OffsetReader offsets,
    Leniency leniency)
    implements Serializable {

  /** Takes whether the source has nulls of its own, as delimited text does not. */
  public static Spec of(
      List<Field> fields,
      Roles roles,
      Labels.Kind kind,
      boolean typed,
      Intake intake,
      Leniency leniency) {
    Missing missing = leniency.applyTo(Missing.USUAL);
    Labels labels =
        Labels.of(
            roles.labels().stream().map(name -> ScalarColumn.of(fields, name)).toList(),
            kind,
            missing,
            typed);
    Map<String, Input> saved =
        roles.inputs().stream().collect(Collectors.toMap(Input::name, input -> input));
    List<FeatureColumn> features = new ArrayList<>();
    for (FeatureColumn column : FeatureColumn.of(fields, roles.features())) {
      if (column.vector() && roles.categorical().contains(column.name())) {
        throw BadInputException.of("--categorical names '%s', which holds vectors", column.name());
      }
      // Single values are taken for numbers, until a survey says otherwise.
      Input numbers =
          Input.pending(
              column.name(), Input.NUMBER, List.of(), null, CellRules.USUAL.with(missing));
      features.add(
          column.vector() ? column : column.reading(saved.getOrDefault(column.name(), numbers)));
    }
    Width.check(
        features.stream().mapToLong(column -> Math.max(0, column.size())).sum(), intake.sparse());
    return new Spec(
        features,
        Set.copyOf(roles.categorical()),
        features.stream().allMatch(FeatureColumn::vector),
        labels,
        intake,
        ScalarColumn.ifNamed(fields, roles.weight()),
        ScalarColumn.ifNamed(fields, roles.foldColumn()),
        ScalarColumn.ifNamed(fields, roles.validationColumn()),
        SchemeReader.of(fields, roles.schemeColumns(), leniency.dateOrder()),
        OffsetReader.of(fields, roles.offsets(), missing),
        leniency);
  }

  /** Returns it for labels that are numbers, of which these are missing too. */
  public Spec withNumericLabels(List<Double> outliers) {
    Missing missing =
        leniency
            .applyTo(Missing.USUAL)
            .withOutliers(labels.missing().outliers())
            .withOutliers(outliers);
    return with(
        features, settled, new Labels(labels.columns(), labels.kind(), missing, true), scheme);
  }

  Spec surveyed(List<FeatureColumn> encoded) {
    return with(encoded, true, labels, scheme);
  }

  Spec withScheme(SchemeReader other) {
    return with(features, settled, labels, other);
  }

  private Spec with(
      List<FeatureColumn> columns, boolean known, Labels targets, SchemeReader reader) {
    return new Spec(
        columns,
        categorical,
        known,
        targets,
        intake,
        weight,
        fold,
        validation,
        reader,
        offsets,
        leniency);
  }

  /** Returns how rows of this width are held, unless their entries turn out to be too many. */
  public Storage storage(int width) {
    boolean categories = inputs().stream().anyMatch(Input::isOneHot);
    if (Width.isNarrow(width)
        || !(categories
            || (intake.sparse() && features.stream().anyMatch(FeatureColumn::vector)))) {
      return Storage.DENSE;
    }
    return intake.sparse() ? Storage.SPARSE : Storage.CODED;
  }

  public List<Input> inputs() {
    return features.stream().map(FeatureColumn::input).filter(Objects::nonNull).toList();
  }

  /** Returns 0 for a row that the fit leaves out. */
  double weightInFit(RawRow row, Cursor cursor) {
    return labels.lacksOne(row) ? 0 : weightOf(row, cursor);
  }

  double weightOf(RawRow row, Cursor cursor) {
    return weight == null ? 1 : weight.weight(row, cursor);
  }
}

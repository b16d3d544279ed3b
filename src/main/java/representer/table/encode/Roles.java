package representer.table.encode;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;
import representer.options.Limits;
import representer.table.Input;
import representer.table.OffsetColumns;
import representer.table.SchemeColumns;

/**
 * What each column of a training table is for.
 *
 * @param features columns of single values, or of ML vectors
 * @param categorical the features that are categories, whatever they look like
 * @param foldColumn its values name the folds
 * @param validationColumn it flags the rows to validate on
 * @param schemeColumns the group column, and the time column, which may be a feature too
 * @param optional the features that nobody named, which the fit may leave out
 * @param inputs a saved model's encodings, which the features of those names keep
 */
public record Roles(
    List<String> features,
    List<String> labels,
    @Nullable String weight,
    @Nullable String foldColumn,
    @Nullable String validationColumn,
    SchemeColumns schemeColumns,
    OffsetColumns offsets,
    List<String> categorical,
    List<Input> inputs,
    Set<String> optional) {

  public Roles {
    categorical = List.copyOf(categorical);
    for (String name : categorical) {
      if (!features.contains(name)) {
        throw BadInputException.of(
            "--categorical names '%s', which is not a feature%s",
            name,
            labels.contains(name)
                ? Message.of(": for a label of classes, give --loss logistic")
                : "");
      }
    }
    features = List.copyOf(features);
    labels = List.copyOf(labels);
    if (labels.isEmpty()) {
      throw BadInputException.of("name the column to predict with --label");
    }
    if (features.isEmpty()) {
      throw new BadInputException("no column is left to be a feature");
    }
    if (foldColumn != null && validationColumn != null) {
      throw BadInputException.of("give --fold-column or --validation-column, not both");
    }
    if (!schemeColumns.isEmpty() && (foldColumn != null || validationColumn != null)) {
      throw BadInputException.of(
          "%s fixes the folds, so %s cannot: give one or the other",
          foldColumn != null ? Message.of("--fold-column") : Message.of("--validation-column"),
          schemeColumns.flags());
    }
    if (labels.size() > Limits.LABELS) {
      throw new BadInputException(
          "there are %s labels, and the limit is %s".formatted(labels.size(), Limits.LABELS));
    }
    Width.check(features.size(), /* takesSparse= */ false);
    String time =
        features.stream().anyMatch(name -> name.equals(schemeColumns.time()))
            ? null
            : schemeColumns.time();
    Set<String> seen = new HashSet<>();
    Stream.of(
            features.stream(),
            labels.stream(),
            offsets.names().stream(),
            Stream.of(weight, foldColumn, validationColumn, schemeColumns.group(), time))
        .flatMap(names -> names)
        .filter(name -> name != null && !seen.add(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new BadInputException(
                  "column '%s' is named twice: it can be only one of feature, label, weight, exposure, offset, fold, validation flag, group and time"
                      .formatted(name));
            });
  }

  /** Returns every column that has a role, once. */
  public List<String> columns() {
    return Stream.of(
            features.stream(),
            labels.stream(),
            offsets.names().stream(),
            Stream.of(
                    weight,
                    foldColumn,
                    validationColumn,
                    schemeColumns.group(),
                    schemeColumns.time())
                .filter(Objects::nonNull))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public Roles withInputs(List<Input> saved) {
    return new Roles(
        features,
        labels,
        weight,
        foldColumn,
        validationColumn,
        schemeColumns,
        offsets,
        categorical,
        saved,
        optional);
  }
}

package representer.table;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import representer.rows.Rows;
import representer.rows.stats.TableStatistics;

/**
 * The columns of a training table, by their names in it.
 *
 * @param features the numbers that a function takes, which are the columns once encoded
 * @param classes a class label's values in ascending order, as text; empty for regression
 * @param numericClasses whether those values are numbers, and ordered as numbers
 * @param inputs the feature columns of single values, in order; the other features are plain
 *     numbers, such as the entries of a vector
 */
public record Columns(
    List<String> features,
    List<String> labels,
    List<String> classes,
    boolean numericClasses,
    List<Input> inputs,
    CellRules labelRules,
    OffsetColumns offsets)
    implements Serializable {

  public Columns {
    features = FeatureNames.of(features);
    labels = List.copyOf(labels);
    classes = List.copyOf(classes);
    inputs = List.copyOf(inputs);
    if (labels.isEmpty() || (!classes.isEmpty() && labels.size() > 1)) {
      throw new IllegalArgumentException("a table has numeric labels, or one class label");
    }
  }

  /** Takes no exposure and no offset. */
  public Columns(
      List<String> features,
      List<String> labels,
      List<String> classes,
      boolean numericClasses,
      List<Input> inputs,
      CellRules labelRules) {
    this(features, labels, classes, numericClasses, inputs, labelRules, OffsetColumns.NONE);
  }

  /** Takes features that are all plain numbers. */
  public Columns(
      List<String> features, List<String> labels, List<String> classes, boolean numericClasses) {
    this(features, labels, classes, numericClasses, List.of(), CellRules.USUAL);
  }

  public boolean isClassification() {
    return !classes.isEmpty();
  }

  /** Makes the first pass over rows that have these columns. */
  public TableStatistics statistics(Rows rows) {
    return TableStatistics.of(rows, features.size(), labels.size(), classes.size());
  }

  public Columns with(List<String> otherFeatures, List<Input> otherInputs) {
    return new Columns(
        otherFeatures, labels, classes, numericClasses, otherInputs, labelRules, offsets);
  }

  public Columns with(OffsetColumns others) {
    return new Columns(features, labels, classes, numericClasses, inputs, labelRules, others);
  }

  /**
   * Returns the position of a label's class, or -1. Two classes that are truth values take any
   * spelling of them.
   */
  public int classOf(Object cell) {
    int found =
        labelRules
            .codes()
            .find(
                cell instanceof Numeral numeral ? numeral.plain() : cell,
                classes,
                classes::indexOf);
    if (found >= 0 || classes.size() != 2) {
      return found;
    }
    List<Optional<Boolean>> flags = classes.stream().map(Cells::flag).toList();
    return flags.contains(Optional.of(true)) && flags.contains(Optional.of(false))
        ? flags.indexOf(Cells.flag(cell))
        : -1;
  }

  /**
   * Says whether its columns are all numbers, but not its features as they are: some have
   * indicators or outliers.
   */
  public boolean fillsNumbers() {
    return inputs.stream().noneMatch(Input::isCategory)
        && inputs.stream()
            .anyMatch(
                input -> input.hasIndicator() || !input.rules().missing().outliers().isEmpty());
  }

  /** Takes how the numbers in each column were typed, where that was not the usual way. */
  public Columns typedAs(Map<String, Typing> typings) {
    return new Columns(
        features,
        labels,
        classes,
        numericClasses,
        inputs.stream()
            .map(
                input ->
                    input.kind().equals(Input.NUMBER)
                        ? input.with(typings.get(input.name()))
                        : input)
            .toList(),
        labelRules.with(
            labels.stream().map(typings::get).filter(Objects::nonNull).findFirst().orElse(null)),
        offsets);
  }

  public Map<String, Input> inputsByName() {
    return inputs.stream().collect(Collectors.toMap(Input::name, input -> input));
  }

  /** Returns what a raw row must hold, in order: an input for each column or entry of a vector. */
  public List<Input> raw() {
    if (inputs.isEmpty()) {
      // A sparse table may have a million.
      return new AbstractList<>() {
        @Override
        public Input get(int index) {
          return Input.ofNumbers(features.get(index));
        }

        @Override
        public int size() {
          return features.size();
        }
      };
    }
    Map<String, Input> byFirst = new HashMap<>();
    inputs.forEach(input -> byFirst.put(input.features().get(0), input));
    List<Input> raw = new ArrayList<>();
    for (int at = 0; at < features.size(); at += raw.get(raw.size() - 1).width()) {
      raw.add(byFirst.getOrDefault(features.get(at), Input.ofNumbers(features.get(at))));
    }
    return raw;
  }

  /** Returns the names of {@link #raw()}. */
  public List<String> rawNames() {
    return inputs.isEmpty() ? features : raw().stream().map(Input::name).toList();
  }
}

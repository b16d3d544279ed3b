package representer.data;

import java.io.Serializable;
import java.util.List;

/**
 * The columns of a training table, by their names in it.
 *
 * @param classes a class label's values in ascending order, as text; empty for regression
 * @param numericClasses whether those values are numbers, and ordered as numbers
 */
public record Columns(
    List<String> features, List<String> labels, List<String> classes, boolean numericClasses)
    implements Serializable {

  public Columns {
    features = FeatureNames.of(features);
    labels = List.copyOf(labels);
    classes = List.copyOf(classes);
    if (labels.isEmpty() || (!classes.isEmpty() && labels.size() > 1)) {
      throw new IllegalArgumentException("a table has numeric labels, or one class label");
    }
  }

  public boolean isClassification() {
    return !classes.isEmpty();
  }
}

package representer.loss;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.DoublePredicate;
import representer.BadInputException;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Rows;
import representer.rows.stats.Moments;
import representer.rows.stats.TableStatistics;
import representer.table.Columns;

/**
 * What is known of a loss before any row is read.
 *
 * @param name the value of {@code --loss}
 * @param isSquared whether its losses are {@link Loss#isSquared}
 * @param isRobust whether outlying labels belong to what it fits, and so are kept in
 * @param options those that only this loss takes
 * @param restorer gives a saved model's loss, as far as its values go, from {@link Loss#details}
 */
public record LossFamily(
    String name,
    Domain domain,
    Link link,
    Metric metric,
    boolean isSquared,
    boolean isRobust,
    List<Option<?>> options,
    Factory factory,
    BiFunction<Columns, Map<String, Object>, Loss> restorer) {

  /** Makes the loss for a table. */
  public interface Factory {
    Loss create(Rows rows, TableStatistics statistics, Settings settings);
  }

  /**
   * The labels that a loss takes: classes, or an interval of numbers.
   *
   * @param range in words that follow "must be"
   */
  public record Domain(boolean isClasses, String range, DoublePredicate contains) {
    static final Domain NUMBERS = new Domain(false, "numbers", label -> true);
    static final Domain CLASSES = new Domain(true, "classes", label -> true);
  }

  /** Refuses labels outside its domain. */
  public void check(List<String> names, Moments labels) {
    for (int c = 0; c < labels.width(); c++) {
      check(names.get(c), labels.min(c));
      check(names.get(c), labels.max(c));
    }
  }

  public void check(String column, double label) {
    if (!domain.contains().test(label)) {
      throw BadInputException.of(
          "under --loss %s the labels must be %s, but '%s' holds %s",
          name, domain.range(), column, label);
    }
  }

  public boolean takesClasses() {
    return domain.isClasses();
  }
}

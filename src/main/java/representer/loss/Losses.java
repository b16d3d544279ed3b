package representer.loss;

import java.util.List;
import java.util.Optional;
import representer.BadInputException;
import representer.options.Settings;
import representer.rows.Rows;
import representer.rows.stats.TableStatistics;
import representer.table.Columns;

/** The list of losses. */
public final class Losses {
  public static final List<LossFamily> ALL =
      List.of(
          SquaredLoss.FAMILY,
          HuberLoss.FAMILY,
          LogisticLoss.FAMILY,
          TweedieLoss.POISSON,
          TweedieLoss.GAMMA,
          TweedieLoss.TWEEDIE,
          QuantileLoss.FAMILY);

  private Losses() {}

  public static Optional<LossFamily> find(String name) {
    return ALL.stream().filter(family -> family.name().equals(name)).findFirst();
  }

  /** Takes a name from checked settings or from a model that has opened. */
  public static LossFamily named(String name) {
    return find(name).orElseThrow();
  }

  /** Returns the loss for labels of either kind when none is chosen. */
  public static LossFamily usual(boolean classes) {
    return classes ? LogisticLoss.FAMILY : SquaredLoss.FAMILY;
  }

  /** Returns a loss times a positive number. */
  public static Loss times(double factor, Loss loss) {
    return factor == 1 ? loss : new ScaledLoss(loss, factor);
  }

  /** Makes the chosen or the usual loss for a table, and refuses labels outside its domain. */
  public static Loss create(
      Optional<String> chosen,
      Columns columns,
      Rows rows,
      TableStatistics statistics,
      Settings settings) {
    boolean classes = columns.isClassification();
    LossFamily family = chosen.map(Losses::named).orElse(usual(classes));
    if (classes != family.takesClasses()) {
      throw BadInputException.of(
          "--loss %s does not suit a label read as %s",
          family.name(), classes ? "classes" : "numbers");
    }
    family.check(columns.labels(), statistics.labels());
    return family.factory().create(rows, statistics, settings);
  }
}

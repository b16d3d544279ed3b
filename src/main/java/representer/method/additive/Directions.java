package representer.method.additive;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import representer.BadInputException;
import representer.options.Option;
import representer.options.Settings;
import representer.table.Columns;
import representer.table.Input;
import representer.table.Names;

/** Reads which columns must be monotone. */
final class Directions {
  private Directions() {}

  /** Returns 1 for each increasing column and -1 for each decreasing one, by name. */
  static Map<String, Integer> of(Columns columns, Settings settings) {
    Map<String, Integer> directions = new HashMap<>();
    named(AdditiveOptions.INCREASING, columns, settings).forEach(name -> directions.put(name, 1));
    for (String name : named(AdditiveOptions.DECREASING, columns, settings)) {
      if (directions.getOrDefault(name, 0) > 0) {
        throw BadInputException.of(
            "'%s' is in both --increasing and --decreasing: choose one, or leave it out with --drop",
            name);
      }
      directions.put(name, -1);
    }
    return directions;
  }

  private static List<String> named(Option<String> option, Columns columns, Settings settings) {
    List<String> names;
    try {
      names = Names.split(settings.orNull(option), columns.rawNames());
    } catch (BadInputException unknown) {
      throw BadInputException.of("%s takes features, and among them %s", option.flag(), unknown);
    }
    if (!names.isEmpty() && columns.classes().size() > 2) {
      throw BadInputException.of(
          "%s needs a label of numbers or of two classes, and '%s' has %s classes",
          option.flag(), columns.labels().get(0), columns.classes().size());
    }
    for (Input input : columns.inputs()) {
      if (input.isCategory() && names.contains(input.name())) {
        throw BadInputException.of(
            "%s names '%s', a category, whose levels have no order: give it as numbers",
            option.flag(), input.name());
      }
    }
    return names;
  }
}

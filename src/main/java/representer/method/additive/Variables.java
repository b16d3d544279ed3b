package representer.method.additive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import representer.feature.CycleFinder;
import representer.feature.DateCycles;
import representer.fit.Problem;
import representer.model.internal.Variable;
import representer.model.internal.Variable.Kind;
import representer.space.Units;
import representer.table.Columns;
import representer.table.Input;

/** What each column gives an additive model to read. */
final class Variables {
  /**
   * One variable.
   *
   * @param levels how many it has; 0 for a number
   * @param direction see {@link AdditiveSpace}
   */
  record Entry(Variable variable, String column, int levels, int direction) {}

  private Variables() {}

  /** Takes a pass if there are dates. Those that must be monotone have no cycles. */
  static List<Entry> of(Problem problem) {
    Columns columns = problem.table().columns();
    Map<String, Integer> directions = Directions.of(columns, problem.settings());
    Units units = Units.of(columns.features(), problem.scaling());
    Map<String, Input> inputs = new HashMap<>();
    columns.inputs().forEach(input -> input.features().forEach(name -> inputs.put(name, input)));
    List<Entry> entries = new ArrayList<>();
    List<Input> dates = new ArrayList<>();
    for (int j = 0; j < problem.width(); j++) {
      String name = units.names().get(j);
      Input input = inputs.getOrDefault(name, Input.ofNumbers(name));
      boolean marks = input.hasIndicator() && !name.equals(input.name());
      boolean indicates = marks || input.isOneHot();
      Kind kind = input.isCoded() ? Kind.CATEGORY : indicates ? Kind.INDICATOR : Kind.NUMBER;
      int direction = directions.getOrDefault(name, 0);
      entries.add(
          new Entry(
              new Variable(kind, DateCycles.Clock.of(input, j, units)),
              marks ? input.name() : name,
              input.isCoded() ? input.levels().size() : indicates ? 1 : 0,
              direction));
      if (input.kind().equals(Input.DATE) && !marks && direction == 0) {
        dates.add(input);
      }
    }
    if (!dates.isEmpty()) {
      for (DateCycles.Cycles date : new CycleFinder(dates).fit(problem.rows(), units).dates()) {
        String name = units.names().get(date.clock().feature());
        if (date.season()) {
          entries.add(new Entry(new Variable(Kind.MONTH, date.clock()), name, 12, 0));
        }
        if (!date.weekdays().isEmpty()) {
          entries.add(new Entry(new Variable(Kind.WEEKDAY, date.clock()), name, 7, 0));
        }
        if (date.hour()) {
          entries.add(new Entry(new Variable(Kind.HOUR, date.clock()), name, 24, 0));
        }
      }
    }
    return entries;
  }
}

package representer.cli.view;

import java.util.List;
import java.util.function.Predicate;
import representer.table.Input;

/** How each column was read, for people. */
final class ColumnsView {
  private static final int MOST_DESCRIBED = 30;

  private ColumnsView() {}

  static void addTo(Report report, List<Input> inputs, boolean codesLevels) {
    Predicate<Input> plain = input -> input.kind().equals(Input.NUMBER) && input.missing() == 0;
    List<String> numbers = inputs.stream().filter(plain).map(Input::name).toList();
    if (!numbers.isEmpty()) {
      report.add("  numbers", FitReport.listed(numbers));
    }
    List<Input> others = inputs.stream().filter(plain.negate()).toList();
    others.stream()
        .limit(MOST_DESCRIBED)
        .forEach(
            input ->
                report.add(
                    "  " + input.kind(), Report.text(input.name()) + describe(input, codesLevels)));
    if (others.size() > MOST_DESCRIBED) {
      report.add("  others", Report.text(others.size() - MOST_DESCRIBED) + "; --json lists all");
    }
  }

  private static String describe(Input input, boolean codesLevels) {
    String missing = Report.text(input.missing()) + " missing";
    if (input.isCategory()) {
      List<String> all = input.levels();
      List<String> levels = all.subList(all.get(0).isEmpty() ? 1 : 0, all.size());
      return (input.isCoded() && codesLevels ? ", coded by label means and counts: " : ": ")
          + FitReport.listed(levels)
          + (input.missing() > 0 ? "; " + missing + ", a category of their own" : "");
    }
    String unit = input.kind().equals(Input.DATE) ? ", in years" : "";
    String order = input.dateOrder() == null ? "" : ", read as " + input.dateOrder();
    return unit
        + order
        + (input.missing() > 0
            ? ": "
                + missing
                + ", filled with "
                + Report.text(input.fills().get(0))
                + (input.hasIndicator() ? " and marked by an indicator" : "")
            : "");
  }
}

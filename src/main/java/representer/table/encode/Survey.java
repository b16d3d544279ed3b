package representer.table.encode;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import representer.options.Limits;
import representer.rows.Merger;
import representer.table.Cursor;
import representer.table.Input;
import representer.table.Missing;
import representer.table.RawRow;

/** A pass over the raw cells that finds how each column is to be read. */
public record Survey(Spec spec) implements Merger<ColumnSurvey[]> {
  /** Returns a survey of each feature column, and then of each label. */
  public ColumnSurvey[] sum(Iterator<RawRow> rows) {
    ColumnSurvey[] all =
        Stream.concat(
                spec.features().stream()
                    .map(
                        column ->
                            new ColumnSurvey(
                                column.name(),
                                spec.categorical().contains(column.name()),
                                spec.leniency().applyTo(Missing.USUAL))),
                spec.labels().columns().stream()
                    .map(label -> new ColumnSurvey(label.name(), false, spec.labels().missing())))
            .toArray(ColumnSurvey[]::new);
    Cursor cursor = new Cursor();
    while (rows.hasNext()) {
      RawRow row = cursor.moveTo(rows.next());
      double weight = spec.weightInFit(row, cursor);
      if (weight > 0) {
        int at = 0;
        for (FeatureColumn column : spec.features()) {
          all[at++].add(column.vector() ? null : column.in(row), weight);
        }
        for (ScalarColumn label : spec.labels().columns()) {
          all[at++].add(label.in(row), weight);
        }
      }
    }
    return all;
  }

  @Override
  public ColumnSurvey[] merge(ColumnSurvey[] left, ColumnSurvey[] right) {
    for (int c = 0; c < left.length; c++) {
      left[c].merge(right[c]);
    }
    return left;
  }

  @Override
  public long bytes() {
    return 4096L * (spec.features().size() + spec.labels().columns().size()) + (1 << 18);
  }

  /** Says whether a label that might have been classes is numbers, some of them missing. */
  public boolean showsMissingNumbers(ColumnSurvey[] all) {
    ColumnSurvey label = all[spec.features().size()];
    return spec.labels().kind() == Labels.Kind.EITHER
        && !spec.labels().numbers()
        && label.holdsNumbers()
        && label.hasMissingWords();
  }

  /** Returns the columns with an encoding for each, which lists no levels if it is coded. */
  public Spec decide(ColumnSurvey[] all) {
    Spec decided = decide(all, spec.intake().indicators());
    // Transforms read dense rows.
    boolean sparse = spec.intake().sparse() && decided.inputs().stream().noneMatch(Input::isCoded);
    long width = decided.features().stream().mapToLong(column -> Math.max(0, column.size())).sum();
    if (width > (sparse ? Limits.SPARSE_FEATURES : Limits.FEATURES)) {
      decided = decide(all, Limits.FEW_LEVELS);
    }
    for (int c = 0; c < spec.features().size(); c++) {
      Input input = decided.features().get(c).input();
      if (input != null && input.fills().isEmpty()) {
        all[c].checkLevels(input);
      }
    }
    return decided;
  }

  private Spec decide(ColumnSurvey[] all, int indicators) {
    List<FeatureColumn> decided = new ArrayList<>();
    for (FeatureColumn column : spec.features()) {
      ColumnSurvey seen = all[decided.size()];
      Input input = column.input();
      // Only a saved model's encoding has its fills before the survey.
      decided.add(
          input == null
              ? column
              : column.reading(
                  input.fills().isEmpty()
                      ? seen.decide(spec.leniency().dateOrder(), indicators)
                      : seen.adopt(spec.leniency().applyTo(input))));
    }
    return spec.surveyed(decided);
  }

  /** Returns what leaves out the rows that do not suit the encodings, or whose label is a slip. */
  public Screen screen(ColumnSurvey[] all) {
    Labels labels = spec.labels();
    boolean numbers =
        labels.kind() == Labels.Kind.NUMBER
            || (labels.kind() == Labels.Kind.EITHER && all[spec.features().size()].holdsNumbers());
    return new Screen(
        decide(all).features(),
        numbers ? labels.columns() : List.of(),
        labels.missing(),
        spec.offsets(),
        spec);
  }
}

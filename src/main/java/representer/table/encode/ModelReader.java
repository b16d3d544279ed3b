package representer.table.encode;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import representer.rows.Block;
import representer.rows.BlockBuilder;
import representer.rows.sample.Folds;
import representer.table.Columns;
import representer.table.Cursor;
import representer.table.Field;
import representer.table.Leniency;
import representer.table.Missing;
import representer.table.Pull;
import representer.table.RawRow;
import representer.table.RowIssues;

/** Reads the features that a model uses into blocks, in their own units. */
public record ModelReader(
    Columns columns,
    FeatureReader features,
    List<ScalarColumn> labels,
    Missing missing,
    OffsetReader offsets,
    @Nullable ScalarColumn weights)
    implements Serializable {
  /** Stands in a block for a class that the model does not know. A missing label is NaN. */
  public static final double UNSEEN = -1;

  /** Takes the names of the model's labels, or none. */
  public static ModelReader of(
      List<Field> fields,
      Columns columns,
      FeatureReader features,
      List<String> labels,
      @Nullable String weight,
      Leniency leniency) {
    return new ModelReader(
        columns,
        features,
        labels.stream().map(name -> ScalarColumn.of(fields, name)).toList(),
        leniency.applyTo(columns.labelRules().missing()),
        OffsetReader.of(fields, columns, leniency),
        ScalarColumn.ifNamed(fields, weight));
  }

  /** Returns what leaves out the rows that this would refuse. */
  public Screen screen() {
    return new Screen(
        features.columns(),
        columns.isClassification() ? List.of() : labels,
        missing,
        offsets,
        null);
  }

  /** Takes what is given the counts of odd rows, after the last. */
  public Iterator<Block> blocks(Iterator<RawRow> rows, Consumer<RowIssues> counted) {
    Cursor cursor = new Cursor();
    double[] x = new double[features.width()];
    double[] y = new double[Math.max(1, labels.size())];
    BlockBuilder builder = new BlockBuilder(x.length, y.length);
    return new Pull<>() {
      @Override
      protected @Nullable Block pull() {
        while (!builder.isFull() && rows.hasNext()) {
          RawRow row = cursor.moveTo(rows.next());
          if (labels.stream().anyMatch(label -> isMissing(label.in(row)))) {
            y[0] = Double.NaN;
            add(1, 0);
            continue;
          }
          double weight = weights == null ? 1 : weights.weight(row, cursor);
          double offset = weight > 0 ? offsets.ofLabelled(row, cursor, labels) : 0;
          if (weight > 0 && offset > Double.NEGATIVE_INFINITY) {
            features.read(row, cursor, x, 0);
            Arrays.setAll(
                y, j -> labels.isEmpty() ? Double.NaN : label(labels.get(j), row, cursor));
            add(weight, offset);
          }
        }
        if (builder.isEmpty()) {
          counted.accept(cursor.remarks());
          return null;
        }
        return builder.take();
      }

      private void add(double weight, double offset) {
        if (!offsets.isEmpty()) {
          builder.putOffset(offset);
        }
        builder.add(x, y, weight, Folds.NONE);
      }
    };
  }

  /** A word such as NA is a class if the model has that class. */
  private boolean isMissing(@Nullable Object cell) {
    boolean words = columns.isClassification() && !columns.numericClasses();
    return (words ? missing.has(cell) : missing.hasAmongNumbers(cell))
        && (cell == null || !words || columns.classOf(cell) < 0);
  }

  private double label(ScalarColumn column, RawRow row, Cursor cursor) {
    if (!columns.isClassification()) {
      return column.number(row, cursor);
    }
    return Math.max(UNSEEN, columns.classOf(Objects.requireNonNull(column.in(row))));
  }
}

package representer.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.data.Block;
import representer.data.BlockBuilder;
import representer.data.Cells;
import representer.data.Columns;
import representer.data.Folds;
import representer.data.Pass;
import representer.model.internal.Fitted;

/** Measures a model's errors in one pass. */
final class Evaluator {
  /** Stand in a block for a class that the model does not know, and for a missing label. */
  static final double UNSEEN = -1;

  private static final double MISSING = Double.NaN;

  private Evaluator() {}

  static Metrics evaluate(Source source, Fitted fitted, @Nullable String weightColumn) {
    Columns columns = fitted.columns();
    Sums sums =
        new RddRows(read(source, fitted, columns.labels(), weightColumn)).run(new Measure(fitted));
    Oddities oddities = source.oddities(sums.rows + sums.unlabelled);
    if (sums.rows == 0) {
      throw new BadInputException(
          "there are no rows with a label and a weight above 0 to evaluate");
    }
    if (sums.unseen == sums.rows) {
      throw new BadInputException(
          "no row has one of the model's classes in '%s', such as %s"
              .formatted(columns.labels().get(0), Cells.quoted(columns.classes().get(0))));
    }
    return columns.isClassification()
        ? new Metrics(
            sums.rows, sums.unlabelled, sums.unseen, sums.classes.metrics(), Map.of(), oddities)
        : new Metrics(
            sums.rows,
            sums.unlabelled,
            0,
            sums.residuals.overall(),
            sums.residuals.byLabel(columns.labels()),
            oddities);
  }

  /** Reads the columns that a model uses, in their own units, and any of its labels. */
  static JavaRDD<Block> read(
      Source source, Fitted fitted, List<String> labelNames, @Nullable String weightColumn) {
    Columns columns = fitted.columns();
    FeatureReader reader = source.readerFor(columns).keeping(fitted.scaling().columns());
    List<ScalarColumn> labels =
        labelNames.stream().map(name -> ScalarColumn.of(source.schema(), name)).toList();
    ScalarColumn weight = ScalarColumn.ifNamed(source.schema(), weightColumn);
    boolean literal =
        columns.isClassification()
            && !columns.numericClasses()
            && (source.typed() || columns.classes().stream().anyMatch(Cells::isMissing));
    Ledger.Page page = source.ledger().page(Ledger.Step.SCORE);
    return source
        .screened(reader.columns(), columns.isClassification() ? List.of() : labels, null)
        .rows()
        .mapPartitions(rows -> blocks(rows, reader, labels, literal, weight, columns, page));
  }

  private static Iterator<Block> blocks(
      Iterator<Row> rows,
      FeatureReader reader,
      List<ScalarColumn> labels,
      boolean literal,
      @Nullable ScalarColumn weights,
      Columns columns,
      Ledger.Page page) {
    Cursor cursor = new Cursor();
    double[] x = new double[reader.width()];
    double[] y = new double[Math.max(1, labels.size())];
    BlockBuilder builder = new BlockBuilder(x.length, y.length);
    return new Pull<>() {
      @Override
      @Nullable Block pull() {
        while (!builder.isFull() && rows.hasNext()) {
          Row row = rows.next();
          cursor.advance();
          if (ScalarColumn.anyMissing(labels, row, literal)) {
            y[0] = MISSING;
            builder.add(x, y, 1, Folds.NONE);
            continue;
          }
          double weight = weights == null ? 1 : weights.weight(row, cursor);
          if (weight > 0) {
            reader.read(row, cursor, x, 0);
            Arrays.setAll(
                y, j -> labels.isEmpty() ? MISSING : label(labels.get(j), row, cursor, columns));
            builder.add(x, y, weight, Folds.NONE);
          }
        }
        if (builder.isEmpty()) {
          page.file(cursor.remarks());
          return null;
        }
        return builder.take();
      }
    };
  }

  private static double label(ScalarColumn column, Row row, Cursor cursor, Columns columns) {
    if (!columns.isClassification()) {
      return column.number(row, cursor);
    }
    int index = columns.classes().indexOf(Cells.canonical(column.in(row)));
    return index < 0 ? UNSEEN : index;
  }

  private static final class Sums implements Serializable {
    private static final long serialVersionUID = 1;

    long rows;
    long unlabelled;
    long unseen;
    final Residuals residuals;
    final ClassErrors classes = new ClassErrors();

    Sums(int labels) {
      residuals = new Residuals(labels);
    }
  }

  private record Measure(Fitted fitted) implements Pass<Sums> {
    @Override
    public Sums sum(Iterator<Block> blocks) {
      Sums sums = new Sums(fitted.columns().labels().size());
      blocks.forEachRemaining(block -> add(block, sums));
      return sums;
    }

    private void add(Block block, Sums sums) {
      int outputs = fitted.function().outputs();
      double[] all = fitted.outputsOfUsed(block.x(), block.rows());
      for (int i = 0; i < block.rows(); i++) {
        double first = block.y()[i * block.labels()];
        if (Double.isNaN(first)) {
          sums.unlabelled++;
          continue;
        }
        sums.rows++;
        double[] f = Arrays.copyOfRange(all, i * outputs, (i + 1) * outputs);
        double weight = block.weights()[i];
        if (!fitted.columns().isClassification()) {
          sums.residuals.add(block.y(), i * outputs, f, weight);
        } else if (first == UNSEEN) {
          sums.unseen++;
          sums.classes.addUnseen(weight);
        } else {
          sums.classes.add((int) first, fitted.scores(f), weight);
        }
      }
    }

    @Override
    public Sums merge(Sums left, Sums right) {
      left.rows += right.rows;
      left.unlabelled += right.unlabelled;
      left.unseen += right.unseen;
      left.residuals.merge(right.residuals);
      left.classes.merge(right.classes);
      return left;
    }

    @Override
    public long bytes() {
      return fitted.columns().classes().size() == 2 ? Ranking.MOST_BYTES : 1 << 16;
    }
  }
}

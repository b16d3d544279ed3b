package representer.table;

import java.util.List;
import java.util.stream.Stream;
import representer.Message;
import representer.rows.Rows;

/**
 * A table ready to fit.
 *
 * @param folds how many folds the user's own column defines, each with rows both in and out of it;
 *     0 without such a column, and 1 for a validation flag
 * @param schemeColumns the columns whose groups and times the blocks carry; none if there are folds
 * @param unlabelledRows the rows left out for want of a label
 * @param badRows those left out, at the user's wish, because they could not be read
 * @param warnings what the user should know of how it was read
 * @param lossFactor 1, unless its offsets have been moved into its weights; see {@code fit.Offsets}
 */
public record Table(
    Rows rows,
    Columns columns,
    int folds,
    SchemeColumns schemeColumns,
    long unlabelledRows,
    long badRows,
    List<Message> warnings,
    double lossFactor) {

  public Table(
      Rows rows,
      Columns columns,
      int folds,
      SchemeColumns schemeColumns,
      long unlabelledRows,
      long badRows,
      List<Message> warnings) {
    this(rows, columns, folds, schemeColumns, unlabelledRows, badRows, warnings, 1);
  }

  public Table(Rows rows, Columns columns, int folds, long unlabelledRows) {
    this(rows, columns, folds, SchemeColumns.NONE, unlabelledRows, 0, List.of());
  }

  /** Returns the same with one more warning, which comes first. */
  public Table warning(Message warning) {
    List<Message> all = Stream.concat(Stream.of(warning), warnings.stream()).toList();
    return new Table(rows, columns, folds, schemeColumns, unlabelledRows, badRows, all, lossFactor);
  }

  /** Returns the same with rows that are held out by other folds, groups or times. */
  public Table withScheme(Rows others, int otherFolds, SchemeColumns otherColumns) {
    return new Table(
        others, columns, otherFolds, otherColumns, unlabelledRows, badRows, warnings, lossFactor);
  }

  public Table withRows(Rows others) {
    return new Table(
        others, columns, folds, schemeColumns, unlabelledRows, badRows, warnings, lossFactor);
  }

  public Table withAbsorbedOffsets(Rows others, double factor) {
    return new Table(
        others,
        columns.with(OffsetColumns.NONE),
        folds,
        schemeColumns,
        unlabelledRows,
        badRows,
        warnings,
        factor);
  }

  public Table withColumns(Columns others) {
    return new Table(
        rows, others, folds, schemeColumns, unlabelledRows, badRows, warnings, lossFactor);
  }
}

package representer.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;

/**
 * Leaves out and counts the rows whose cells would be refused.
 *
 * @param numbers other columns in which a cell must be a number or missing
 * @param fit null at scoring; the rows that a fit leaves out pass, as their levels are not known
 */
record Screen(
    List<FeatureColumn> features, List<ScalarColumn> numbers, @Nullable Spec fit, Ledger.Page page)
    implements Serializable {

  Iterator<Row> apply(Iterator<Row> rows) {
    Cursor cursor = new Cursor();
    return new Pull<>() {
      @Override
      @Nullable Row pull() {
        while (rows.hasNext()) {
          Row row = rows.next();
          cursor.advance();
          if (fit != null && fit.weightInFit(row, cursor) == 0) {
            return row;
          }
          try {
            features.forEach(column -> column.check(row, cursor));
            numbers.forEach(column -> column.checkNumber(row, cursor));
            return row;
          } catch (BadInputException refusal) {
            cursor.skip(refusal);
          }
        }
        page.file(cursor.skips());
        return null;
      }
    };
  }
}

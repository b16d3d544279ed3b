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
 */
record Screen(List<FeatureColumn> features, List<ScalarColumn> numbers, Ledger.Page page)
    implements Serializable {

  Iterator<Row> apply(Iterator<Row> rows) {
    Cursor cursor = new Cursor();
    return new Pull<>() {
      @Override
      @Nullable Row pull() {
        while (rows.hasNext()) {
          Row row = rows.next();
          cursor.advance();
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

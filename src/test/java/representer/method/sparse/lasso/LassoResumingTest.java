package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.fit.Fits;
import representer.fit.Progress;
import representer.fit.checkpoint.Journal;
import representer.model.internal.Summary;
import representer.options.Settings;
import representer.rows.ShippedRows;
import representer.rows.SparseToys;
import representer.store.LocalStore;
import representer.table.Table;

class LassoResumingTest {
  @TempDir Path folder;
  private final AtomicInteger seconds = new AtomicInteger();

  @Test
  void aPathThatRanOutOfMemoryGoesOnWithMore() throws IOException {
    LassoMethod method = new LassoMethod();
    Settings settings = Fits.settings(method, "path-length=20 min-ratio=0.01 select=last");
    for (long memory : new long[] {1, 1L << 30}) {
      Table table =
          SparseToys.table(
              Lassos.wideWithTwoLabels(), 100, blocks -> new ShippedRows(blocks, 2, memory));
      // Each report of progress takes a second and writes take none, so all are due.
      Journal journal =
          Journal.open(new LocalStore(folder), method.name(), settings, table, seconds::get);
      Progress progress = (stage, detail, done) -> seconds.incrementAndGet();
      Summary summary = method.fit(table, settings, progress, journal.checkpoint()).summary();

      boolean roomy = memory > 1;
      assertThat(journal.hasResumed()).isEqualTo(roomy);
      assertThat(summary.converged()).isEqualTo(roomy);
      assertThat(summary.atoms() > 64).isEqualTo(roomy);
    }
  }
}

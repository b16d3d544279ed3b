package representer.fit.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.fit.Method;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.model.internal.SummaryKey;
import representer.options.Settings;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.store.LocalStore;
import representer.store.Modes;
import representer.store.WatchedStore;
import representer.table.Table;

class ResumingTest {
  private static final Toy TOY = Toy.regression(1500, 3, 1);
  private static final String SMALL = "dictionary=relu size=200 lambda=0.01";

  @TempDir Path folder;
  private final AtomicInteger reports = new AtomicInteger();
  private DoubleSupplier clock = reports::get;
  private Journal journal;

  /** Each report of progress takes a second and writes take none, so all are due. */
  private Fitted fit(String name, String options, Table table, int killedAt) throws IOException {
    Method method = Methods.named(name).orElseThrow();
    Settings settings = Fits.settings(method, options);
    reports.set(0);
    journal = Journal.open(new LocalStore(folder), name, settings, table, clock);
    return method.fit(
        table,
        settings,
        (stage, detail, done) -> {
          if (reports.incrementAndGet() >= killedAt) {
            throw new CancellationException();
          }
        },
        journal.checkpoint());
  }

  private Fitted finish(String name, String options, Table table) throws IOException {
    return fit(name, options, table, Integer.MAX_VALUE);
  }

  private void kill(String name, String options, int killedAt) {
    assertThatThrownBy(() -> fit(name, options, TOY.table(), killedAt))
        .isInstanceOf(CancellationException.class);
  }

  /** Snapshots are numbered. Each step of real work writes one, and a replayed step does not. */
  private int steps() throws IOException {
    return Integer.parseInt(new LocalStore(folder).list().get(0).replaceAll(".*-|\\..*", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kernel  | approximation=nystrom size=64 kernel=gaussian metric-rounds=1             | 0.02
          kernel  | approximation=features size=64 bandwidth=2 lambda=1e-5 loss=huber huber-corner=0.05 tol=1e-9 | 1e-6
          lasso   | dictionary=relu size=300 path-length=70 min-ratio=0.02 folds=2            | 0.02
          lasso   | dictionary=relu size=3000 lambda=0.002 tol=1e-8                           | 1e-5
          measure | path-length=4 min-ratio=0.03 folds=2 max-atoms=12                         | 2
          network | embed=true hidden=16,16 folds=2 members=3 epochs=10                       | 0
          network | hidden=16,16 lambda=0.003 epochs=60 workers=3                             | 0
          network | hidden=16,16 folds=2 epochs=20 workers=2 optimizer=sgd                    | 0
          """)
  void aKilledFitEndsWhereAWholeOneDoesWithLessWork(String name, String options, double percent)
      throws IOException {
    Fitted whole = finish(name, options, TOY.table());
    int all = reports.get();
    int wholeSteps = steps();
    journal.clear();
    assertThat(folder).isEmptyDirectory();

    kill(name, options, all * 4 / 5);
    int before = steps();
    Fitted resumed = finish(name, options, TOY.table());

    assertThat(journal.hasResumed()).isTrue();
    assertThat(steps() - before).isLessThan(wholeSteps * 3 / 4);
    assertThat(resumed.summary().lambda()).isEqualTo(whole.summary().lambda());
    assertThat(resumed.summary().objective())
        .isCloseTo(whole.summary().objective(), withinPercentage(percent));
    assertThat(resumed.summary().find(SummaryKey.PATH).isPresent())
        .isEqualTo(whole.summary().find(SummaryKey.PATH).isPresent());
    assertThat(resumed.summary().converged()).isEqualTo(whole.summary().converged());
    assertThat(resumed.summary().validation())
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) <= 0.01 * Math.abs(b), Double.class)
        .isEqualTo(whole.summary().validation());
  }

  @Test
  void aFitOfEveryRowGoesOnFromItsLastPass() throws IOException {
    String options = "approximation=exact kernel=laplace bandwidth=2 lambda=1e-6 tol=1e-9";
    Table table = Toy.regression(5100, 3, 1).table();
    Fitted whole = finish("kernel", options, table);
    int all = reports.get();
    journal.clear();
    assertThatThrownBy(() -> fit("kernel", options, table, all - 2))
        .isInstanceOf(CancellationException.class);
    Fitted resumed = finish("kernel", options, table);
    assertThat(resumed.summary().converged()).isTrue();
    assertThat(resumed.summary().passes()).isLessThan(whole.summary().passes() - 2);
    assertThat(resumed.summary().objective())
        .isCloseTo(whole.summary().objective(), withinPercentage(1e-6));
  }

  @Test
  void anotherLayoutResumesButOtherRowsOrSettingsDoNot() throws IOException {
    finish("lasso", SMALL, TOY.table());

    Toy reversed = TOY.pick(IntStream.range(0, TOY.rows()).map(i -> TOY.rows() - 1 - i));
    finish("lasso", SMALL, reversed.table(100, blocks -> new ShippedRows(blocks, 3)));
    assertThat(journal.hasResumed()).isTrue();

    for (Toy other :
        Arrays.asList(
            TOY.withY(i -> i == 7 ? new double[] {0} : TOY.y()[i]),
            TOY.withWeights(i -> i == 7 ? 2 : 1),
            TOY.mapX(x -> x == TOY.x()[7] ? new double[3] : x))) {
      finish("lasso", SMALL, other.table());
      assertThat(journal.hasResumed()).isFalse();
      assertThat(journal.warnings()).singleElement().asString().contains("other rows, settings");
    }
    finish("lasso", SMALL + " seed=1", TOY.table());
    assertThat(journal.hasResumed()).isFalse();
  }

  @Test
  void aDamagedCheckpointIsNamedAndPassedOver() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    double objective = finish("lasso", SMALL, TOY.table()).summary().objective();
    for (String extension : Arrays.asList(".json", ".npy")) {
      Path file =
          folder.resolve(
              new LocalStore(folder)
                  .list().stream()
                      .filter(name -> name.endsWith(extension))
                      .findFirst()
                      .orElseThrow());
      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 8));

      assertThat(finish("lasso", SMALL, TOY.table()).summary().objective()).isEqualTo(objective);
      assertThat(journal.warnings()).singleElement().asString().contains("cut off or altered");
    }
    journal.clear();
    assertThat(new LocalStore(folder).list()).containsExactly(notes.getFileName().toString());
  }

  @Test
  void aKillDuringAWriteLeavesTheSnapshotBefore() throws IOException {
    finish("lasso", SMALL, TOY.table());
    for (String name : new LocalStore(folder).list()) {
      Files.write(folder.resolve(name.replaceFirst("-0(\\d{8})\\.", "-1$1.")), new byte[] {'{'});
    }
    finish("lasso", SMALL, TOY.table());
    assertThat(journal.hasResumed()).isTrue();
    assertThat(journal.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "lasso, dictionary=relu size=200, result /without fold",
    "network, hidden=4 epochs=50, result /"
  })
  void workThatATimeLimitCutShortIsNotKeptAsFinished(String name, String options, String entry)
      throws IOException {
    // So late that no pause adds to it, and every write is due.
    clock = () -> 1e300;
    finish(name, options + " lambda=0.01 time-limit=1e-9", TOY.table());
    assertThat(indexes()).doesNotContain(entry);

    finish(name, options + " lambda=0.01", TOY.table());
    assertThat(indexes()).contains(entry);
  }

  @Test
  void onlyTheOwnerCanReadACheckpoint() throws IOException {
    finish("lasso", SMALL, TOY.table());
    assertThat(Modes.in(folder)).containsExactly("rw-------");
  }

  @Test
  void aSnapshotThatFillsTheDiskLeavesNoFile() throws IOException {
    WatchedStore.Watcher full =
        (step, name) -> {
          if (step == WatchedStore.Step.WRITE && name.endsWith(".json")) {
            throw new IOException("disk full");
          }
        };
    Snapshots snapshots = new Snapshots(new WatchedStore(new LocalStore(folder), full), "fit");
    assertThatThrownBy(() -> snapshots.write(Map.of())).hasMessage("disk full");
    assertThat(folder).isEmptyDirectory();
  }

  record State(List<double[]> arrays) {
    /** The same megabyte over and over takes no memory, until it is copied. */
    static State overHeapShare(double share) {
      int megabytes = 1 + (int) (share * Runtime.getRuntime().maxMemory() / (1 << 20));
      return new State(Collections.nCopies(megabytes, new double[(1 << 20) / Double.BYTES]));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 2})
  void aStateOverATenthOfTheHeapIsNotCopiedAndTheFinishedStepsAreKept(double share)
      throws IOException {
    Settings settings = Settings.of(List.of(), Map.of());
    journal = Journal.open(new LocalStore(folder), "any", settings, TOY.table(), () -> 1e300);
    Checkpoint checkpoint = journal.checkpoint();

    checkpoint.at("small").finish(State.class, () -> new State(List.of(new double[] {1})));
    checkpoint.at("large").finish(State.class, () -> State.overHeapShare(share / 2));
    checkpoint.at("last").offer(() -> State.overHeapShare(share));
    checkpoint.at("last").offer(() -> State.overHeapShare(share));

    assertThat(indexes()).contains("result /small").doesNotContain("/large", "/last");
    assertThat(journal.warnings())
        .singleElement()
        .asString()
        .contains("a tenth of --driver-memory");
  }

  private String indexes() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String name : new LocalStore(folder).list()) {
      all.append(name.endsWith(".json") ? Files.readString(folder.resolve(name)) : "");
    }
    return all.toString();
  }
}

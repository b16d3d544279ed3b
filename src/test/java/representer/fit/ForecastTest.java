package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.checkpoint.Journal;
import representer.method.Methods;
import representer.model.Model;
import representer.model.Prediction;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.options.Settings;
import representer.rows.Related;
import representer.rows.Toy;
import representer.store.LocalStore;
import representer.table.CellRules;
import representer.table.Columns;
import representer.table.Input;
import representer.table.Table;

/** What a model says of rows that are later than its own, or far from them. */
class ForecastTest {
  private static final Method SPLINE = Methods.named("spline").orElseThrow();

  @TempDir Path folder;

  /** A parabola at times 0 to 199, whose second feature is noise. */
  private static Toy parabola(int width) {
    double[][] x = Toy.points(200, width, 1);
    IntStream.range(0, 200).forEach(i -> x[i][0] = i);
    return Toy.of(x, x, 0).withY(i -> new double[] {i * i / 1000.0 + Math.sin(i * i) / 10});
  }

  private static Table dated(Toy toy) {
    Table plain = toy.table();
    Input date =
        Input.pending("x0", Input.DATE, List.of(), null, CellRules.USUAL)
            .withFills(List.of(99.5), Input.Imputation.MEAN)
            .withTraining(0, 199, 0);
    Columns numbers = plain.columns();
    return new Table(
        plain.rows(),
        new Columns(
            numbers.features(),
            numbers.labels(),
            numbers.classes(),
            false,
            List.of(date),
            CellRules.USUAL),
        0,
        0);
  }

  private Model saved(Fitted fitted) throws IOException {
    ModelFolder.save(fitted, new LocalStore(folder), true);
    return Model.load(folder);
  }

  @Test
  void aRowFarOutsideTheRangeHasNoInterval() throws IOException {
    Model model = saved(Fits.fit(SPLINE, parabola(2).table(), "lambda=0.01 calibrate=0.2"));
    for (double[] near : new double[][] {{100, 0}, {-90, 0}, {290, 3.5}}) {
      assertThat(model.predict(near).hasInterval()).isTrue();
      assertThat(model.predict(near).lower(0.9)).isLessThan(model.predict(near).upper(0.9));
    }
    for (Prediction far :
        List.of(
            model.predict(-110, 0),
            model.predict(100, 4.5),
            model.predictSparse(new int[] {0}, new double[] {9999}),
            model
                .predictAll(List.of(Map.of("x0", 1, "x1", 0), Map.of("x0", 1, "x1", -5)))
                .get(1))) {
      assertThat(far.hasInterval()).isFalse();
      assertThat(far.value()).isFinite();
      assertThat(far.lower(0.9)).isNaN();
      assertThat(far.upper(0.9)).isNaN();
    }
  }

  @Test
  void aDateLaterThanAllInTrainingHasNoInterval() {
    Fitted fitted = Fits.fit(SPLINE, dated(parabola(1)), "calibrate=0.2");
    assertThat(fitted.covers(new double[] {199})).isTrue();
    assertThat(fitted.covers(new double[] {199.01})).isFalse();
  }

  @Test
  void underATimeColumnIntervalsAreThoseOfAForecastAndTheModelHasAllRows() {
    Toy toy = parabola(1);
    Fitted fitted =
        Fits.fit(SPLINE, new Related(toy, null, i -> i).table(), "lambda=0.01 calibrate=0.2");
    Fitted earlier = Fits.fit(SPLINE, toy.pick(IntStream.range(0, 160)).table(), "lambda=0.01");
    double[] errors =
        IntStream.range(160, 200)
            .mapToDouble(i -> Math.abs(earlier.outputs(toy.x()[i])[0] - toy.y()[i][0]))
            .sorted()
            .toArray();
    // The ceil(0.9 * 41)-th least.
    assertThat(fitted.radii(0.9)[0]).isCloseTo(errors[36], within(1e-6));
    assertThat(Fits.predict(fitted, toy.x()))
        .containsExactly(
            Fits.predict(Fits.fit(SPLINE, toy.table(), "lambda=0.01"), toy.x()), within(1e-6));
    assertThat(fitted.summary().details()).containsEntry("calibrationHorizon", 40.0);
    assertThat(fitted.covers(new double[] {279})).isTrue();
    assertThat(fitted.covers(new double[] {280})).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kernel  | kernel=laplace bandwidth=1
          lasso   | seed=0
          spline  | seed=0
          wavelet | seed=0
          measure | max-atoms=5 path-length=3
          network | hidden=4 epochs=10 lambda=0.001
          """)
  void aDateFeatureAddsTheErrorOnTheLatestRows(String name, String options) {
    Method method = Methods.named(name).orElseThrow();
    Toy toy = parabola(1);
    Fitted fitted = Fits.fit(method, dated(toy), options);
    Fitted earlier =
        Fits.fit(
            method,
            toy.pick(IntStream.range(0, 180)).table(),
            options + " lambda=" + fitted.summary().lambda());
    Toy latest = toy.pick(IntStream.range(180, 200));
    double error =
        Fits.rms(
            Fits.predict(earlier, latest.x()),
            IntStream.range(0, 20).mapToDouble(i -> latest.y()[i][0]).toArray());
    assertThat(fitted.summary().details())
        .containsEntry("latestRows", 20L)
        .containsEntry("latestRowsMetric", "rmse");
    assertThat((Double) fitted.summary().details().get("latestRowsError"))
        .isCloseTo(error, within(1e-3 * error));
    assertThat(Fits.fit(method, toy.table(), options).summary().details())
        .doesNotContainKey("latestRows");
  }

  @Test
  void aBacktestThatCannotRunCostsOnlyAWarning() {
    Fitted hurried = Fits.fit(SPLINE, dated(parabola(1)), "time-limit=1e-9");
    assertThat(hurried.summary().warnings())
        .anyMatch(text -> text.contains("not measured: no time was left"));
    Toy late =
        Toy.of(parabola(1).x(), parabola(1).y(), 2).withY(i -> new double[] {i < 190 ? 0 : 1});
    assertThat(Fits.fit(SPLINE, dated(late), "lambda=0.01").summary().warnings())
        .anyMatch(text -> text.contains("a class that the earlier rows lack"));
  }

  @Test
  void bothFitsOfAForecastResumeFromOneCheckpoint() throws IOException {
    Method kernel = Methods.named("kernel").orElseThrow();
    Settings settings =
        Fits.settings(kernel, "kernel=laplace calibrate=0.2 folds=2 time-limit=600");
    Table table = new Related(parabola(1), null, i -> i).table();
    List<Double> shares = new ArrayList<>();
    Fitted whole = kernel.fit(table, settings, (stage, detail, done) -> shares.add(done));
    assertThat(shares).isSorted();
    assertThat(whole.settings()).isEqualTo(settings.asText());

    AtomicInteger reports = new AtomicInteger();
    Journal killed = Journal.open(new LocalStore(folder), "kernel", settings, table, reports::get);
    Progress killing =
        (stage, detail, done) -> {
          if (reports.incrementAndGet() >= shares.size() * 3 / 4) {
            throw new CancellationException();
          }
        };
    assertThatThrownBy(() -> kernel.fit(table, settings, killing, killed.checkpoint()))
        .isInstanceOf(CancellationException.class);
    reports.set(0);
    Journal journal = Journal.open(new LocalStore(folder), "kernel", settings, table, reports::get);
    Fitted resumed =
        kernel.fit(
            table,
            settings,
            (stage, detail, done) -> reports.incrementAndGet(),
            journal.checkpoint());
    assertThat(reports.get()).isLessThan(shares.size() * 2 / 3);
    assertThat(resumed.radii(0.9)).containsExactly(whole.radii(0.9), within(1e-9));
    assertThat(resumed.summary().objective()).isCloseTo(whole.summary().objective(), within(1e-9));
  }
}

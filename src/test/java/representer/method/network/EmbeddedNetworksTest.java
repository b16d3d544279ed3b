package representer.method.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.BadInputException;
import representer.analysis.Compression;
import representer.analysis.Inspection;
import representer.fit.Fits;
import representer.fit.Method;
import representer.fit.Progress;
import representer.method.kernel.KernelMethod;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.ShippedRows;
import representer.rows.Toy;
import representer.table.Table;

class EmbeddedNetworksTest {
  private static final Method METHOD = new NetworkMethod();
  private static final String SMALL = "embed=true hidden=24,24 members=2 ";
  private static final Toy TOY = Toy.regression(4500, 3, 1);
  private static final Fitted FITTED = Networks.fit(TOY, SMALL);

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "epochs=5 batch-size=32 workers=2 members=3 loss=huber standardize=true, true",
    "embed=true hidden=8, true",
    "embed=false, false",
    "hidden=8, false",
    "linear-layers=0, false",
    "skip=true, false",
    "optimizer=adam, false",
    "step-size=0.01, false",
    "lambda=0.1, false",
    "start=folder, false",
    "standardize=false, false",
    "intercept=false, false"
  })
  void flagsThatNameAProblemKeepToIt(String options, boolean embeds) {
    assertThat(NetworkOptions.embeds(Fits.settings(METHOD, options))).isEqualTo(embeds);
  }

  @ParameterizedTest
  @CsvSource({
    "embed=true lambda=0.1, do not take --lambda",
    "embed=true skip=true, do not take --skip",
    "hidden=8 members=3, --hidden asks for a plain one",
    "embed=false members=3, --embed false asks for a plain one"
  })
  void contradictionsAreRefused(String options, String message) {
    assertThatThrownBy(() -> METHOD.check(Fits.settings(METHOD, options)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theyFindTheFunctionAndClaimNoGap() {
    Summary summary = FITTED.summary();

    assertThat(Fits.risk(FITTED)).isLessThan(0.05);
    assertThat(summary.gapKind()).isEqualTo("none");
    assertThat(summary.converged()).isTrue();
    assertThat(summary.objective())
        .isCloseTo(
            Math.pow(Fits.rms(Fits.predict(FITTED, TOY.x()), labels(TOY)), 2) / 2,
            withinPercentage(3));
    assertThat(summary.validation().error()).isBetween(0.095, 0.12);
    assertThat(FITTED.function().networks()).hasSize(2);
  }

  private static double[] labels(Toy toy) {
    return java.util.Arrays.stream(toy.y()).mapToDouble(y -> y[0]).toArray();
  }

  @Test
  void onNoiseTheyStopEarlyNearTheMean() {
    SplittableRandom random = new SplittableRandom(2);
    Toy noise = Toy.regression(600, 6, 1).withY(i -> new double[] {random.nextGaussian()});
    Fitted fitted = Networks.fit(noise, "");

    assertThat(Fits.rms(Fits.predict(fitted, Toy.points(500, 6, 9)), new double[500]))
        .isLessThan(0.2);
    assertThat((Long) Networks.detail(fitted, "steps")).isLessThan(400);
  }

  /** Three workers are more than the members, and seven give each member two at a time. */
  @Test
  void moreWorkersDoAboutAsWell() {
    Table table = Toy.regression(43_000, 2, 1).table(2000, blocks -> new ShippedRows(blocks, 3));
    double alone = Fits.risk(Fits.fit(METHOD, table, SMALL + "epochs=5"));

    for (long workers : new long[] {2, 3, 7}) {
      Fitted fitted = Fits.fit(METHOD, table, SMALL + "epochs=5 workers=" + workers);
      assertThat(Networks.detail(fitted, "workers")).isEqualTo(workers);
      assertThat(Fits.risk(fitted)).isLessThan(1.25 * alone);
    }
  }

  @Test
  void aScheduleIsSpreadOverTheTimeThatThereIs() {
    Table table = TOY.table();
    double[] seconds = {0};
    Progress tenthARound = (stage, detail, done) -> seconds[0] += 0.1;
    var problem = METHOD.prepare(table, Fits.settings(METHOD, SMALL + "time-limit=1"));
    double[] readings = {0};
    var outcome = METHOD.solve(problem, () -> seconds[0] + (readings[0] += 0.02), tenthARound);

    assertThat(outcome.cutShort()).isTrue();
    assertThat(seconds[0] + readings[0]).isLessThan(1.3);
    assertThat(outcome.validation().error()).isLessThan(0.3 * outcome.validation().baseline());
  }

  @Test
  void everyMemberIsCompressed() {
    Table scaled = TOY.table().withRows(TOY.table().rows().map(FITTED.scaling()));
    Compression result = Compression.of(FITTED, scaled, OptionalDouble.of(0.05), line -> {});
    double[] before = Fits.predict(FITTED, TOY.x());
    double change = Fits.rms(Fits.predict(result.model(), TOY.x()), before);

    assertThat(result.widths()).hasSize(4).allMatch(width -> width < 24);
    assertThat(change / Math.sqrt(2 * FITTED.loss().constantLoss() + 1)).isLessThan(0.05);
    assertThat(result.error()).isBetween(1e-3, 0.05);
  }

  @Test
  void inspectionFindsTheColumnsThatMatter() {
    assertThat(Inspection.of(FITTED, TOY.table()).importance().columns().get("x2"))
        .isLessThan(0.03);
  }

  @Test
  void aStartGivesItsShapeAndATangentKernelIsRefused() {
    Fitted again = Networks.fitFrom(FITTED, Toy.regression(300, 3, 2), "start=folder epochs=5");

    assertThat(again.function().networks()).hasSize(2);
    assertThat(again.settings()).containsEntry("hidden", "24,24");
    assertThat(again.summary().warnings()).anyMatch(text -> text.contains("trained afresh"));
    assertThatThrownBy(() -> new KernelMethod().buildingOn(FITTED))
        .hasMessageContaining("--embed false");
  }
}

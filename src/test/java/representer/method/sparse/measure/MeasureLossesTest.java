package representer.method.sparse.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.Toy;

/** Local searches under losses whose curvature is far from their bound, or has none. */
class MeasureLossesTest {

  private static double truth(double[] x) {
    return 0.5 + 1.5 * Math.abs(x[0] + x[1]) / 2;
  }

  /** Returns labels about exp(truth), times a noise of mean 1. */
  private static Toy amounts(int rows) {
    SplittableRandom random = new SplittableRandom(5);
    return Measures.planted(rows, 3, 0, x -> Math.exp(truth(x)) * random.nextDouble(0.5, 1.5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"poisson lambda=1.2e-2", "gamma lambda=3e-3", "tweedie lambda=6e-3"})
  void logLinksConvergeNearTheTruth(String loss) {
    Fitted fitted = Measures.fit(amounts(500), "loss=" + loss);
    assertThat(fitted.summary().converged()).isTrue();
    double[][] x = Toy.points(300, 3, 9);
    double[] logs = Arrays.stream(x).mapToDouble(row -> fitted.outputs(row)[0]).toArray();
    assertThat(Fits.rms(logs, Arrays.stream(x).mapToDouble(MeasureLossesTest::truth).toArray()))
        .isLessThan(0.08);
  }

  /** A fold starts from a constant, far from the best affine part. */
  @Test
  void manyClassesGetAtomsFromTheTopOfThePath() {
    double[][] x = Toy.points(1500, 3, 1);
    SplittableRandom random = new SplittableRandom(2);
    double[][] y =
        Arrays.stream(x)
            .mapToDouble(row -> 2.5 * row[0] + 2 * Math.abs(row[1]) + 4 + random.nextDouble())
            .mapToObj(level -> new double[] {Math.max(0, Math.min(11, Math.floor(level)))})
            .toArray(double[][]::new);
    Fitted fitted =
        Measures.fit(Toy.of(x, y, 12), "folds=2 path-length=3 min-ratio=0.2 max-iter=2");
    double[] losses = Measures.column(fitted, "path", "validationLoss");
    assertThat(Measures.column(fitted, "path", "atoms")[1]).isPositive();
    assertThat(losses[2]).isLessThan(0.7 * losses[0]);
  }

  @Test
  void quantilesConvergeNearTheTruth() {
    Toy toy = Measures.planted(400, 3, 0.3, MeasureLossesTest::truth);
    Fitted fitted = Measures.fit(toy, "lambda=1e-2 loss=quantile quantiles=0.1,0.9");
    assertThat(fitted.summary().converged()).isTrue();
    double[][] x = Toy.points(300, 3, 9);
    for (int level = 0; level < 2; level++) {
      int output = level;
      // A normal distribution's deciles lie 1.2816 deviations out.
      double shift = (2 * level - 1) * 1.2816 * 0.3;
      double[] fit = Arrays.stream(x).mapToDouble(row -> fitted.outputs(row)[output]).toArray();
      assertThat(Fits.rms(fit, Arrays.stream(x).mapToDouble(row -> truth(row) + shift).toArray()))
          .isLessThan(0.15);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"poisson", "quantile quantiles=0.1,0.9"})
  void executorsReachTheDriversObjective(String loss) {
    Toy toy = amounts(2000);
    String options = "lambda=3e-3 max-atoms=8 max-iter=3 loss=" + loss;
    Summary local = Measures.fit(toy, options).summary();
    Summary shipped = Measures.fitDistributed(toy, 1000, options).summary();
    assertThat(shipped.objective()).isLessThan(1.01 * local.objective());
    assertThat(shipped.objective() * (1 - shipped.gap())).isLessThan(1.001 * local.objective());
  }
}

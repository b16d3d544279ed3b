package representer.loss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import representer.fit.FitOptions;
import representer.linalg.Vectors;
import representer.options.Settings;
import representer.rows.Toy;
import representer.table.Table;

/** Checks what every registered loss states against its own values. */
class LossTest {
  private static final int ROWS = 60;
  private static final double STEP = 1e-6;

  /** A loss, the table that it was made for, and a random f for each row. */
  record Case(Loss loss, Toy toy, double[][] f) {
    static Case of(LossFamily family, Toy toy, Map<String, String> options) {
      Table table = toy.table();
      Loss loss =
          Losses.create(
              Optional.of(family.name()),
              table.columns(),
              table.rows(),
              table.columns().statistics(table.rows()),
              Settings.of(FitOptions.ALL, options));
      SplittableRandom random = new SplittableRandom(1);
      double[][] f = new double[ROWS][];
      // The last rows are far enough out to be badly wrong.
      Arrays.setAll(f, i -> random.doubles(loss.outputs(), -1 - i / 6.0, 1 + i / 6.0).toArray());
      return new Case(loss, toy, f);
    }

    /** The labels do not start the array, as in a block. */
    double[] y(int row) {
      double[] y = new double[1 + toy.y()[row].length];
      System.arraycopy(toy.y()[row], 0, y, 1, y.length - 1);
      return y;
    }

    double value(double[] at, int row) {
      return loss.evaluate(at, y(row), 1, new double[at.length]);
    }

    double[] gradient(double[] at, int row) {
      double[] gradient = new double[at.length];
      loss.evaluate(at, y(row), 1, gradient);
      return gradient;
    }

    @Override
    public String toString() {
      return loss.family().name() + ", outputs=" + loss.outputs();
    }
  }

  static List<Case> cases() {
    Toy counts = Toy.regression(ROWS, 2, 1).asCounts();
    Toy positive = counts.withY(i -> new double[] {1 + counts.y()[i][0], 3 + counts.x()[i][0]});
    Toy small = counts.withY(i -> new double[] {counts.y()[i][0] / 4});
    List<Case> cases = new ArrayList<>();
    cases.add(Case.of(TweedieLoss.POISSON, counts, Map.of()));
    for (String power : List.of("1.01", "1.7", "1.99")) {
      cases.add(Case.of(TweedieLoss.TWEEDIE, small, Map.of("tweedie-power", power)));
    }
    cases.add(
        Case.of(
            QuantileLoss.FAMILY,
            small,
            Map.of("quantiles", "0.125,0.5,0.75", "quantile-smoothing", "1.5")));
    for (LossFamily family : Losses.ALL) {
      Stream<Toy> toys =
          family.takesClasses()
              ? Stream.of(2, 3).map(classes -> Toy.classification(ROWS, 2, classes, 1))
              : Stream.of(family.equals(QuantileLoss.FAMILY) ? small : positive);
      toys.forEach(toy -> cases.add(Case.of(family, toy, Map.of())));
    }
    return cases;
  }

  private static double[] moved(double[] f, int output, double step) {
    double[] moved = f.clone();
    moved[output] += step;
    return moved;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void derivativesMatchFiniteDifferences(Case tested) {
    Loss loss = tested.loss();
    for (int i = 0; i < ROWS; i++) {
      double[] f = tested.f()[i];
      double[] gradient = tested.gradient(f, i);
      double[] h = new double[f.length];
      loss.hessian(f, tested.y(i), 1, gradient, 0, h);
      for (int c = 0; c < f.length; c++) {
        double[] up = moved(f, c, STEP);
        double[] down = moved(f, c, -STEP);
        double error = 1e-6 * (1 + Math.abs(gradient[c]));
        assertThat((tested.value(up, i) - tested.value(down, i)) / (2 * STEP))
            .isCloseTo(gradient[c], within(error));
        double[] column = moved(Vectors.times(loss.ignoresCommonShift() ? -h[c] : 0, h), c, h[c]);
        double[] change = Vectors.plus(tested.gradient(up, i), -1, tested.gradient(down, i));
        assertThat(Vectors.times(0.5 / STEP, change)).containsExactly(column, within(error));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void fenchelYoungIsTightAtTheGradientAndWithinTheStatedBounds(Case tested) {
    Loss loss = tested.loss();
    for (int i = 0; i < ROWS; i++) {
      double[] f = tested.f()[i];
      double[] g = tested.gradient(f, i);
      double value = tested.value(f, i);
      double square = Vectors.dot(g, g);
      double curved = loss.conjugateCurvature(value, square);
      double rounding = 1e-11 * (1 + value);
      assertThat(value).isNotNegative();
      for (double t : new double[] {0, 0.1, 0.5, 0.9, 0.999, 1}) {
        double gap =
            value + loss.conjugate(Vectors.times(t, g), tested.y(i), 1) - t * Vectors.dot(g, f);
        // These are the splines' certificate and the sparse methods'. Both are 0 at t = 1.
        double byCurvature = (1 - t) * ((1 - t) * curved + Math.max(0, value - curved));
        double bySmoothness = (1 - t) * (value - t * square / (2 * loss.smoothness()));
        assertThat(gap).isBetween(-rounding, Math.min(byCurvature, bySmoothness) + rounding);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void noShiftBeyondTheInterceptsReachIsBetter(Case tested) {
    for (double size : new double[] {0, 0.1, 1}) {
      double[][] f =
          Arrays.stream(tested.f()).map(row -> Vectors.times(size, row)).toArray(double[][]::new);
      double reach = 0;
      for (int i = 0; i < ROWS; i++) {
        reach = Math.max(reach, tested.loss().interceptReach(f[i], tested.y(i), 1));
      }
      for (int side = -1; side <= 1; side += 2) {
        // Softmax scores are fixed only up to a common shift, so the others move the other way.
        double[] shift = new double[tested.loss().outputs()];
        Arrays.fill(shift, tested.loss().ignoresCommonShift() ? -side * reach : 0);
        shift[0] = side * reach;
        double derivative = 0;
        for (int i = 0; i < ROWS; i++) {
          derivative += side * tested.gradient(Vectors.plus(f[i], 1, shift), i)[0];
        }
        assertThat(derivative).isGreaterThan(-1e-9);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void statedPropertiesHold(Case tested) {
    Loss loss = tested.loss();
    double[] shift = LabelShift.of(loss).shift();
    Loss restored = loss.family().restorer().apply(tested.toy().table().columns(), loss.details());
    boolean squared = true;
    boolean ignoresShift = true;
    for (int i = 0; i < ROWS; i++) {
      double[] f = tested.f()[i];
      double[] y = tested.toy().y()[i];
      double[] scratch = new double[f.length];
      double value = tested.value(f, i);
      assertThat(restored.evaluate(f, y, 0, scratch)).isEqualTo(value);
      double[] centred = Vectors.plus(y, -1, Arrays.copyOf(shift, y.length));
      assertThat(loss.centred().evaluate(Vectors.plus(f, -1, shift), centred, 0, scratch))
          .isCloseTo(value, within(1e-9));
      squared &=
          Math.abs(SquaredLoss.standingInFor(loss).evaluate(f, y, 0, scratch) - value) < 1e-9;
      ignoresShift &=
          Math.abs(tested.value(Arrays.stream(f).map(each -> each + 1).toArray(), i) - value)
              < 1e-9;
    }
    assertThat(loss.isSquared()).isEqualTo(squared).isEqualTo(loss.family().isSquared());
    assertThat(loss.ignoresCommonShift()).isEqualTo(ignoresShift);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anOffsetMovesIntoTheLabelAndTheWeight(Case tested) {
    OffsetRule rule = tested.loss().offsetRule().orElse(null);
    assertThat(rule == null).isEqualTo(tested.loss().family().takesClasses());
    for (int i = 0; i < ROWS && rule != null; i++) {
      double[] f = tested.f()[i];
      double[] y = Arrays.stream(tested.toy().y()[i]).map(own -> rule.label(own, 0.7)).toArray();
      double expected = tested.value(Arrays.stream(f).map(own -> own + 0.7).toArray(), i);
      Loss scaled = new ScaledLoss(tested.loss(), rule.weight(0.7));
      assertThat(scaled.evaluate(f, y, 0, new double[f.length]))
          .isCloseTo(expected, within(1e-11 * (1 + expected)));
    }
  }

  @Test
  void aScaledLossKeepsItsPromises() {
    Case base = cases().get(2);
    Case scaled = new Case(new ScaledLoss(base.loss(), 0.25), base.toy(), base.f());
    derivativesMatchFiniteDifferences(scaled);
    fenchelYoungIsTightAtTheGradientAndWithinTheStatedBounds(scaled);
  }

  @Test
  void extremeScoresNeitherOverflowNorLoseTheLoss() {
    Loss binary = new LogisticLoss(new double[] {0.5, 0.5});
    Loss softmax = new LogisticLoss(new double[] {0.2, 0.3, 0.5});
    double[] one = {1};
    assertThat(binary.evaluate(new double[] {-1000}, one, 0, new double[1])).isEqualTo(1000);
    assertThat(binary.evaluate(new double[] {50}, one, 0, new double[1]))
        .isCloseTo(Math.exp(-50), within(1e-30));
    assertThat(softmax.evaluate(new double[] {2000, 1000, 0}, one, 0, new double[3]))
        .isEqualTo(1000);
  }
}

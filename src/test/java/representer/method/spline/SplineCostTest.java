package representer.method.spline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import java.util.Map;
import org.junit.jupiter.api.Test;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Schedule;
import representer.linalg.Speed;
import representer.model.internal.Fitted;
import representer.options.Settings;
import representer.rows.Toy;

/** Plans for machines of a stated speed. */
class SplineCostTest {
  private static final Toy PLANE = Toy.regression(20_000, 3, 1);

  private static SplinePlan full(Toy toy, Map<String, String> options) {
    SplineMethod method = new SplineMethod();
    Settings settings = Settings.of(method.options(), options).with(FitOptions.TIME_LIMIT, 2.0);
    return SplinePlan.of(method.prepare(toy.table(), settings));
  }

  private static SplinePlan within(SplinePlan full, double seconds, double slowness) {
    return SplineCost.within(
        full, seconds, () -> new Speed(slowness, Speed.USUAL.flops() / slowness));
  }

  @Test
  void aSlowerMachineGetsFewerCentresAndAmpleTimeChangesNothing() {
    SplinePlan full = full(PLANE, Map.of());
    SplinePlan slow = within(full, 2, 10);
    SplinePlan slower = within(full, 2, 40);

    assertThat(slow.size()).isStrictlyBetween(slower.size(), full.size());
    assertThat(slow.isHurried()).isTrue();
    assertThat(slow.warnings()).isEmpty();
    assertThat(within(full, 2, 0.001)).isSameAs(full);
    assertThat(
            SplineCost.within(
                full,
                Double.POSITIVE_INFINITY,
                () -> {
                  throw new AssertionError("measured");
                }))
        .isSameAs(full);
  }

  @Test
  void aGivenSizeIsKept() {
    SplinePlan full = full(PLANE, Map.of("size", "700"));

    assertThat(within(full, 2, 100)).isSameAs(full);
  }

  @Test
  void aSearchOnASampleStillFindsTheCurveAndProvesItOnAllRows() {
    Toy toy = Splines.noisy(40_000, u -> u, u -> Math.sin(12 * u), 0.3);
    SplinePlan plan = within(full(toy, Map.of("loss", "huber")), 2, 50);
    Problem problem = plan.problem();
    Grid grid = Grid.of(problem, plan.size(), false);
    Schedule schedule = new Schedule(plan.stages(), 2, () -> 0, Progress.silent());
    Outcome outcome =
        new SplineFit<>(
                plan, rows -> new LineSpace(rows, problem.loss(), grid, plan.penalty()), schedule)
            .run();
    Fitted fitted = outcome.toFitted("spline", problem, 0);

    assertThat(plan.tuningRows()).isLessThan(20_000);
    assertThat(outcome.cutShort()).isTrue();
    assertThat(outcome.gap()).isLessThan(problem.tolerance());
    for (double u = 0.05; u < 1; u += 0.1) {
      assertThat(fitted.outputs(new double[] {u})[0]).isCloseTo(Math.sin(12 * u), offset(0.03));
    }
  }
}

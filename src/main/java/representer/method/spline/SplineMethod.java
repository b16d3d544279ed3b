package representer.method.spline;

import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import representer.BadInputException;
import representer.fit.FitOptions;
import representer.fit.Method;
import representer.fit.OneFeature;
import representer.fit.Outcome;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.fit.Schedule;
import representer.linalg.Speed;
import representer.options.Option;
import representer.options.Settings;
import representer.table.Table;

/** Splines: the least mean loss plus lambda times a norm of a derivative. */
public final class SplineMethod implements Method {
  @Override
  public String name() {
    return "spline";
  }

  @Override
  public String description() {
    return "Fit a smoothing, thin-plate or locally adaptive spline.";
  }

  @Override
  public List<Option<?>> options() {
    return SplineOptions.ALL;
  }

  @Override
  public void checkOwn(Settings settings) {
    if (!settings.get(FitOptions.INTERCEPT)) {
      throw BadInputException.of(
          "a spline's penalty does not see constants, so it always has an intercept: leave out --intercept false");
    }
    if (settings.find(FitOptions.LAMBDA).filter(lambda -> lambda == 0).isPresent()) {
      throw BadInputException.of(
          "a spline needs --lambda above 0; a tiny one comes close to interpolating");
    }
  }

  @Override
  public Problem prepare(Table table, Settings settings) {
    Problem problem = Problem.of(table, settings, true);
    // These name a problem on the line, which an indicator would turn into one on the plane.
    boolean onTheLine =
        Stream.of(SplineOptions.PENALTY, SplineOptions.ORDER, SplineOptions.BINS)
                .anyMatch(
                    option ->
                        !Objects.equals(settings.asText().get(option.name()), option.fallback()))
            || settings.find(FitOptions.LAMBDA).isPresent();
    return onTheLine ? OneFeature.withoutIndicator(problem) : problem;
  }

  @Override
  public Plan describe(Problem problem) {
    return plan(problem, 0).describe(name());
  }

  @Override
  public Outcome solve(Problem problem, DoubleSupplier clock, Progress progress) {
    SplinePlan plan = plan(problem, clock.getAsDouble());
    Schedule schedule = new Schedule(plan.stages(), problem.timeLimit(), clock, progress);
    schedule.begin(SplinePlan.PLACING);
    if (problem.width() > 1) {
      PlateBasis basis = PlateBasis.of(problem, plan.size());
      return new SplineFit<>(plan, rows -> new PlateSpace(rows, problem, basis), schedule).run();
    }
    Penalty penalty = plan.penalty();
    Grid grid = Grid.of(problem, plan.size(), penalty.terms() == 1);
    return new SplineFit<>(
            plan, rows -> new LineSpace(rows, problem.loss(), grid, penalty), schedule)
        .run();
  }

  private static SplinePlan plan(Problem problem, double spent) {
    double left = problem.timeLimit() - spent;
    return SplineCost.within(
        SplinePlan.of(problem),
        left,
        () -> problem.width() == 1 ? Speed.ofJava(left) : Speed.ofJavaAndBlas(left));
  }
}

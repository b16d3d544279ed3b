package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSolver;
import representer.fit.tuning.Predictor;
import representer.method.additive.AtomScan.Candidate;
import representer.method.sparse.path.PathGrid;
import representer.rows.sample.Folds;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;

/** Solves falling lambdas without each fold, or on all rows. Each chooses its own pairs. */
final class AdditivePath implements PathSolver<Expansion> {
  /** A draft's gap may be this many times the fit's own, up to a limit. */
  private static final double LOOSER = 100;

  private static final double LOOSEST = 0.01;

  /** No atom that costs anything is used at this lambda. */
  private static final double PROHIBITIVE = 1e150;

  /** A score below this share of the gradients at a constant may be rounding alone. */
  private static final double LEAST_LEVEL = 1e-10;

  /** Pairs are ranked on the residuals at this share of the all-zero level, whatever lambda is. */
  private static final double SCREENING_RATIO = 0.005;

  /** The most times that they are ranked. */
  private static final int SCREENINGS = 5;

  private final Problem problem;
  private final AdditiveSetup setup;
  private final Schedule schedule;
  private final double loose;
  private final List<Axis> pairAxes;
  private final Map<Integer, AdditiveSpace> spaces = new HashMap<>();
  private final ProximalNewton.Result lines;
  private final double levelWithoutPairs;
  private ProximalNewton solver;
  private int solverFold = Folds.NONE;
  private boolean overflowed;

  /** Fits the lines alone, on all rows. */
  AdditivePath(Problem problem, AdditiveSetup setup, Schedule schedule) {
    this.problem = problem;
    this.setup = setup;
    this.schedule = schedule;
    loose = Math.max(problem.tolerance(), Math.min(LOOSEST, LOOSER * problem.tolerance()));
    pairAxes = problem.settings().get(AdditiveOptions.PAIRS) > 0 ? setup.pairAxes() : List.of();
    solver = new ProximalNewton(setup, Folds.NONE);
    lines = solver.solve(start(), PROHIBITIVE, problem.tolerance(), true, schedule::isPastLimit);
    levelWithoutPairs = level(lines.at());
  }

  ProximalNewton.Result lines() {
    return lines;
  }

  /** Returns the least lambda at which only lines are used. */
  double allZeroLevel() {
    return pairAxes.isEmpty()
        ? levelWithoutPairs
        : level(evaluate(lines.at().function().in(space(Folds.NONE))));
  }

  private double level(Iterate at) {
    double least = LEAST_LEVEL * setup.constantScale();
    return PathGrid.top(
        at.candidates(least).stream().mapToDouble(Candidate::score).findFirst().orElse(least));
  }

  Iterate evaluate(Expansion function) {
    return Iterate.of(setup.rows(Folds.NONE), setup.risk(Folds.NONE), function);
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  @Override
  public Expansion start() {
    return Expansion.constant(setup.space(), setup.baseline().constant());
  }

  /** Only one fold's Hessian is kept at a time. */
  private ProximalNewton.Result solve(
      Expansion start, double lambda, int fold, boolean proves, BooleanSupplier stop) {
    if (fold != solverFold) {
      solver = new ProximalNewton(setup, fold);
      solverFold = fold;
    }
    ProximalNewton.Result result =
        solver.solve(start, lambda, proves ? problem.tolerance() : loose, proves, stop);
    overflowed |= solver.hasOverflowed();
    return result;
  }

  private AdditiveSpace space(int fold) {
    return spaces.computeIfAbsent(fold, this::withPairs);
  }

  /** Fits again between choices, so that several pairs are not chosen for one interaction. */
  private AdditiveSpace withPairs(int fold) {
    int wanted = problem.settings().get(AdditiveOptions.PAIRS);
    int count = Math.min(wanted, pairAxes.size() * (pairAxes.size() - 1) / 2);
    int batch = (count + SCREENINGS - 1) / SCREENINGS;
    Expansion fit = start();
    for (int chosen = 0; chosen < count && !schedule.isPastLimit(); chosen += batch) {
      double lambda = SCREENING_RATIO * levelWithoutPairs;
      fit = solve(fit, lambda, fold, false, schedule::isPastLimit).at().function();
      Grid grid = fit.space().grid();
      List<Effect> best =
          new PairScreen(setup.risk(fold), grid, fit.on(grid), pairAxes)
              .best(setup.rows(fold), Math.min(batch, count - chosen), setup.observations());
      fit = fit.in(fit.space().with(best));
    }
    return fit.space();
  }

  @SuppressWarnings("ReferenceEquality")
  private Expansion inSpaceOf(int fold, Expansion function) {
    return function.space() == space(fold) ? function : function.in(space(fold));
  }

  @Override
  public List<PathPoint<Expansion>> solve(double[] lambdas, int fold, Expansion warm) {
    List<PathPoint<Expansion>> points = new ArrayList<>();
    BooleanSupplier stop = () -> schedule.isOutOfTime(0);
    Expansion latest = inSpaceOf(fold, warm);
    for (double lambda : lambdas) {
      ProximalNewton.Result result = solve(latest, lambda, fold, false, stop);
      latest = result.at().function();
      double loss = result.at().evaluation().loss();
      points.add(new PathPoint<>(lambda, latest, loss, latest.norm(), result.gap(), 0));
      schedule.report("%s atoms".formatted(latest.size()));
      if (overflowed || stop.getAsBoolean()) {
        break;
      }
    }
    return points;
  }

  /** Solves one lambda on all rows, to the fit's tolerance. */
  ProximalNewton.Result prove(double lambda, Expansion warm) {
    return solve(inSpaceOf(Folds.NONE, warm), lambda, Folds.NONE, true, schedule::isPastLimit);
  }

  @Override
  public Predictor predictor(List<Expansion> functions) {
    List<Atom> atoms = functions.stream().flatMap(each -> each.atoms().stream()).toList();
    Grid grid = functions.get(0).space().narrowed(atoms, 0, Axis::size);
    double[][] values =
        functions.stream().flatMap(each -> Arrays.stream(each.on(grid))).toArray(double[][]::new);
    return arena ->
        block -> {
          double[] f = new double[block.rows() * values.length];
          Arrays.setAll(
              f,
              i ->
                  grid.at(block.x(), i / values.length * block.width(), values[i % values.length]));
          return f;
        };
  }
}

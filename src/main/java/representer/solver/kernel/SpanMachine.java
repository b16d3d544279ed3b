package representer.solver.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.data.Folds;
import representer.data.Sample;
import representer.data.Targets;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.solver.FitOptions;
import representer.solver.Problem;
import representer.solver.Schedule;
import representer.solver.tuning.Baseline;
import representer.solver.tuning.Scores;

/**
 * Fits over the span of a basis, under any loss, by passes over all rows: conjugate gradient for
 * squared loss and L-BFGS otherwise, preconditioned by the Hessian of a sample. Many lambdas and
 * folds share each pass.
 */
final class SpanMachine implements Machine {
  private final Arena arena = new Arena();
  private final Problem problem;
  private final Schedule schedule;
  private final Shape shape;
  private final Basis basis;
  private final SpanObjective objective;
  private final Rounding rounding;
  private final Baseline baseline;
  private final Sample sample;
  private @Nullable SampleGram latestGram;

  /** The best points of validation, which later fits start from. */
  private final Map<Fit, double[]> found = new HashMap<>();

  private record Fit(double lambda, int heldOut) {}

  /**
   * Builds the basis, and draws the preconditioner's sample.
   *
   * @param squaredRadius a bound on k(x, x) over the rows
   */
  SpanMachine(
      Problem problem,
      Schedule schedule,
      Shape shape,
      Function<Arena, Basis> bases,
      double squaredRadius) {
    this.problem = problem;
    this.schedule = schedule;
    this.shape = shape;
    boolean built = false;
    try {
      basis = bases.apply(arena);
      objective = new SpanObjective(problem, basis, squaredRadius);
      baseline = Baseline.of(problem.rows(), problem.loss(), problem.scheme());
      Targets targets = problem.loss().isSquared() ? problem.loss() : Targets.none();
      sample = problem.sampler().draw(problem.rows(), shape.sampleSize(basis.size()), targets);
      rounding = new Rounding(problem, basis, sample.size());
      built = true;
    } finally {
      if (!built) {
        arena.close();
      }
    }
  }

  @Override
  public List<Scores> validate(double[] lambdas) {
    int folds = problem.scheme().folds();
    List<Scores> scores = new ArrayList<>();
    for (int from = 0;
        from < lambdas.length && (from == 0 || !schedule.isOutOfTime(0));
        from += shape.lambdasPerPass()) {
      double[] batch =
          Arrays.copyOfRange(
              lambdas, from, Math.min(from + shape.lambdasPerPass(), lambdas.length));
      List<Reading> readings = run(batch, IntStream.range(0, folds).toArray());
      for (int i = 0; i < batch.length; i++) {
        scores.add(
            readings.subList(i * folds, (i + 1) * folds).stream()
                .map(Reading::scores)
                .reduce(new Scores(problem.loss()), Scores::merge));
      }
    }
    return scores;
  }

  @Override
  public Solution solve(double lambda, int heldOut) {
    Reading best = run(new double[] {lambda}, new int[] {heldOut}).get(0);
    List<double[]> point = List.of(best.at().point());
    return new Solution(
        basis.features(),
        objective.coefficients(point),
        objective.intercepts(point),
        best.at().value(),
        best.norm(),
        best.gap(),
        objective.coversAllRows(lambda),
        best.precision());
  }

  /** Returns the best reading for each lambda and fold, the folds varying fastest. */
  private List<Reading> run(double[] lambdas, int[] folds) {
    double least = Arrays.stream(lambdas).min().orElseThrow();
    // With one fold, keeping it out of the sample lets a fit start from the sample's own.
    int excluded = folds.length == 1 ? folds[0] : Folds.NONE;
    SampleGram gram = gram(least);
    gram.include(fold -> Folds.trains(fold, excluded));
    boolean sampleIsFair = folds.length == 1 && !gram.isEmpty();
    if (gram.isEmpty()) {
      gram.include(fold -> true);
    }
    try (Arena factors = new Arena()) {
      List<Candidate> candidates = new ArrayList<>();
      for (double lambda : lambdas) {
        Preconditioner preconditioner =
            new Preconditioner(
                problem, factors, gram, lambda, rounding.leastRidge(gram.precision()));
        for (int fold : folds) {
          candidates.add(
              new Candidate(
                  problem,
                  lambda,
                  fold,
                  preconditioner,
                  start(lambda, fold, preconditioner, sampleIsFair)));
        }
      }
      iterate(candidates, rounding.ofPasses(least));
      candidates.forEach(c -> found.put(new Fit(c.lambda(), c.heldOut()), c.best().at().point()));
      return candidates.stream().map(Candidate::best).toList();
    }
  }

  private void iterate(List<Candidate> candidates, Precision first) {
    Precision precision = first;
    List<Candidate> running = candidates;
    int most = problem.settings().get(FitOptions.MAX_ITER);
    for (int pass = 1; !running.isEmpty(); pass++) {
      double start = schedule.now();
      List<Reading> readings = objective.read(running, precision);
      for (int i = 0; i < running.size(); i++) {
        running.get(i).observe(readings.get(i));
      }
      double gap = running.stream().mapToDouble(c -> c.best().gap()).max().orElseThrow();
      schedule.report(String.format(Locale.ROOT, "pass %d, gap %.1e", pass, gap));
      boolean retry =
          precision == Precision.FLOAT
              && running.stream().anyMatch(c -> c.status() == Candidate.Status.STALLED);
      running =
          running.stream()
              .filter(
                  c ->
                      c.status() == Candidate.Status.RUNNING
                          || (retry && c.status() == Candidate.Status.STALLED))
              .toList();
      if (pass > most || (!running.isEmpty() && schedule.isOutOfTime(schedule.now() - start))) {
        return;
      }
      if (retry) {
        precision = Precision.DOUBLE;
        running.forEach(Candidate::restart);
      }
    }
  }

  /** No start has seen the labels of the fold that it will be scored on. */
  private double[] start(
      double lambda, int heldOut, Preconditioner preconditioner, boolean sampleIsFair) {
    boolean fromSample = sampleIsFair && sample.outputs() > 0;
    if (fromSample && sample.leastChance() == 1) {
      return preconditioner.sampleFit();
    }
    return found.keySet().stream()
        .filter(fit -> fit.heldOut() == heldOut || (heldOut == Folds.NONE && fit.heldOut() == 0))
        .min(
            Comparator.<Fit>comparingDouble(fit -> Math.abs(Math.log(fit.lambda() / lambda)))
                .thenComparingDouble(Fit::lambda))
        .map(found::get)
        .orElseGet(
            () -> fromSample ? preconditioner.sampleFit() : objective.constant(offset(heldOut)));
  }

  /** A float matrix is kept for lambdas up to ten times too small, which only costs passes. */
  private SampleGram gram(double lambda) {
    if (latestGram != null
        && latestGram.precision() == Precision.FLOAT
        && rounding.ofGram(10 * lambda) == Precision.DOUBLE) {
      latestGram.close();
      latestGram = null;
    }
    if (latestGram == null) {
      latestGram =
          new SampleGram(
              problem,
              schedule,
              basis,
              sample,
              rounding.ofGram(lambda),
              offset(problem.scheme().reserved()));
    }
    return latestGram;
  }

  private double[] offset(int heldOut) {
    return problem.hasIntercept()
        ? baseline.constant(heldOut)
        : new double[problem.loss().outputs()];
  }

  @Override
  public void close() {
    if (latestGram != null) {
      latestGram.close();
    }
    arena.close();
  }
}

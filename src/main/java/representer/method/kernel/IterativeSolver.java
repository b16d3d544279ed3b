package representer.method.kernel;

import static representer.method.kernel.PreconditionedGram.DOUBLE_PASS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.fit.checkpoint.Checkpoint;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.loss.Scores;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;

/**
 * Kernel ridge regression with every row as a centre, by preconditioned conjugate gradient. A pass
 * multiplies by the {@link Gram} matrix on executors, for several lambdas at once. The driver holds
 * the points and the {@link Vecchia} preconditioner, and nothing quadratic in their number.
 */
final class IterativeSolver implements KernelSolver {
  private final Problem problem;
  private final Schedule schedule;
  private final int lambdasPerPass;
  private final Sample sample;
  private final PreconditionedGram gram;
  private final Checkpoint checkpoint;

  private record Found(List<double[]> coefficients) {}

  /** Takes all of a problem's points. Closing it closes their Gram matrix. */
  IterativeSolver(
      Problem problem,
      Schedule schedule,
      int lambdasPerPass,
      Sample sample,
      PreconditionedGram gram,
      Checkpoint checkpoint) {
    this.problem = problem;
    this.schedule = schedule;
    this.lambdasPerPass = lambdasPerPass;
    this.sample = sample;
    this.gram = gram;
    this.checkpoint = checkpoint;
  }

  @Override
  public List<Scores> validate(double[] lambdas) {
    int step = lambdasPerPass;
    List<Scores> scores = new ArrayList<>();
    for (int from = 0;
        from < lambdas.length && (from == 0 || !schedule.isOutOfTime(0));
        from += step) {
      double[] batch = Arrays.copyOfRange(lambdas, from, Math.min(from + step, lambdas.length));
      Arrays.stream(batch).forEach(lambda -> scores.add(new Scores(problem.loss())));
      for (int fold : RidgeSystem.usableFolds(sample)) {
        List<DualFit> fits = run(batch, new int[] {fold});
        for (int i = 0; i < batch.length; i++) {
          scores.get(from + i).merge(fits.get(i).best().scores());
        }
      }
    }
    return scores;
  }

  @Override
  public Solution solve(double lambda, int heldOut) {
    return run(new double[] {lambda}, new int[] {heldOut}).get(0).best().solution();
  }

  /** If the held-out points come last, the two fits share the preconditioner and every pass. */
  @Override
  public List<Solution> solveWithoutAndWith(double lambda) {
    int[] training = RidgeSystem.of(problem, sample, 0).training();
    return training[training.length - 1] >= training.length
        ? KernelSolver.super.solveWithoutAndWith(lambda)
        : run(new double[] {lambda}, new int[] {0, Folds.NONE}).stream()
            .map(fit -> fit.best().solution())
            .toList();
  }

  /** Fits each lambda without each fold. Of two folds, the first trains on the leading points. */
  private List<DualFit> run(double[] lambdas, int[] folds) {
    List<RidgeSystem> systems =
        IntStream.of(folds).mapToObj(fold -> RidgeSystem.of(problem, sample, fold)).toList();
    Checkpoint step = checkpoint.at(Arrays.toString(lambdas), Arrays.toString(folds));
    Optional<Found> earlier = step.resume(Found.class);
    double[] zeros = new double[sample.outputs() * sample.size()];
    List<DualFit> fits = new ArrayList<>();
    for (RidgeSystem system : systems) {
      for (double lambda : lambdas) {
        double[] start =
            earlier.isPresent() ? earlier.get().coefficients().get(fits.size()) : zeros;
        fits.add(new DualFit(system, gram.sections(), lambda, gram.floatError(), start));
      }
    }
    if (earlier.isPresent()) {
      pass(fits, Precision.DOUBLE);
    } else {
      fits.forEach(fit -> fit.observe(zeros, Precision.DOUBLE));
    }
    try (Arena scratch = new Arena()) {
      double middle = Math.exp(Arrays.stream(lambdas).map(Math::log).average().orElseThrow());
      iterate(fits, preconditioners(scratch, systems, middle), step);
    }
    return fits;
  }

  /** A fit without a fold runs no longer than a fit to all rows beside it. */
  private void iterate(
      List<DualFit> fits, Map<Integer, UnaryOperator<double[]>> preconditioners, Checkpoint step) {
    List<DualFit> running = new ArrayList<>(fits);
    running.removeIf(DualFit::isDone);
    boolean isProof = fits.stream().anyMatch(DualFit::isProof);
    boolean last = false;
    for (int pass = 1; !last && running.stream().anyMatch(f -> f.isProof() == isProof); pass++) {
      preconditioners.forEach(
          (fold, preconditioner) ->
              step(running.stream().filter(f -> f.heldOut() == fold).toList(), preconditioner));

      boolean wide = running.stream().anyMatch(fit -> fit.nextPrecision() == Precision.DOUBLE);
      double thisAndNext = (wide ? DOUBLE_PASS : 1) + (wide || isProof ? DOUBLE_PASS : 1);
      last =
          pass >= problem.settings().get(FitOptions.MAX_ITER)
              || schedule.isOutOfTime(thisAndNext * gram.passSeconds());
      if (last) {
        running.forEach(DualFit::finish);
      }
      pass(running, wide || (last && isProof) ? Precision.DOUBLE : Precision.FLOAT);
      step.offer(() -> new Found(fits.stream().map(fit -> fit.best().coefficients()).toList()));
      double gap = running.stream().mapToDouble(f -> f.best().solution().gap()).max().orElseThrow();
      schedule.report(String.format(Locale.ROOT, "pass %d, gap %.1e", pass, gap));
      running.removeIf(fit -> fit.isDone() || fit.hasStalled());
    }
  }

  private static void step(List<DualFit> fits, UnaryOperator<double[]> preconditioner) {
    if (!fits.isEmpty()) {
      double[] scaled =
          preconditioner.apply(stack(fits.stream().map(f -> f.latest().error()).toList()));
      for (int i = 0; i < fits.size(); i++) {
        fits.get(i).step(Vectors.row(scaled, i, scaled.length / fits.size()));
      }
    }
  }

  private void pass(List<DualFit> fits, Precision precision) {
    double[] values = gram.times(stack(fits.stream().map(DualFit::trial).toList()), precision);
    for (int i = 0; i < fits.size(); i++) {
      fits.get(i).observe(Vectors.row(values, i, values.length / fits.size()), precision);
    }
  }

  /** Returns each held-out fold's. The last system trains on the most points. */
  private Map<Integer, UnaryOperator<double[]>> preconditioners(
      Arena scratch, List<RidgeSystem> systems, double lambda) {
    RidgeSystem most = systems.get(systems.size() - 1);
    int leading = systems.size() > 1 ? systems.get(0).training().length : sample.size();
    Vecchia vecchia = gram.vecchia(scratch, most, leading, i -> most.ridge(lambda, i));
    Map<Integer, UnaryOperator<double[]>> all = new TreeMap<>();
    for (RidgeSystem system : systems) {
      UnaryOperator<double[]> solve = v -> vecchia.solve(v, system.heldOut() != most.heldOut());
      all.put(system.heldOut(), problem.hasIntercept() ? keepingSums(solve) : solve);
    }
    return all;
  }

  /** With an intercept, steps must keep the coefficients' sum at 0. */
  private UnaryOperator<double[]> keepingSums(UnaryOperator<double[]> solve) {
    int size = sample.size();
    double[] unit = solve.apply(IntStream.range(0, size).mapToDouble(i -> 1).toArray());
    double total = Arrays.stream(unit).sum();
    return vectors -> {
      double[] solved = solve.apply(vectors);
      for (int at = 0; at < solved.length; at += size) {
        double shift = Arrays.stream(solved, at, at + size).sum() / total;
        for (int i = 0; i < size; i++) {
          solved[at + i] -= shift * unit[i];
        }
      }
      return solved;
    };
  }

  private static double[] stack(List<double[]> parts) {
    int length = parts.get(0).length;
    double[] stacked = new double[parts.size() * length];
    for (int i = 0; i < parts.size(); i++) {
      System.arraycopy(parts.get(i), 0, stacked, i * length, length);
    }
    return stacked;
  }

  @Override
  public void close() {
    gram.close();
  }
}

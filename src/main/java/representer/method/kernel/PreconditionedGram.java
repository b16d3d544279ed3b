package representer.method.kernel;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.Schedule;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Triangular;
import representer.rows.sample.Folds;
import representer.space.Sections;

/**
 * The {@link Gram} matrix of all points, with what its {@link Vecchia} preconditioners share
 * whatever the ridge: the neighbours and the Nystrom factor.
 */
final class PreconditionedGram implements AutoCloseable {
  /** The preconditioner's ridge is at least this share of K's trace, which its rounding follows. */
  private static final double LEAST_RIDGE = 1e-14;

  /** How many passes in float one in double is worth. */
  static final double DOUBLE_PASS = 2.5;

  private final Problem problem;
  private final Schedule schedule;
  private final Arena arena = new Arena();
  private final Gram gram;
  private final double floatError;
  private final double trace;
  private final Matrix lowRank;
  private final Neighbours neighbours;
  private double passSeconds;

  /** Takes the sections at all points, whose order is random, and makes one pass. */
  PreconditionedGram(Problem problem, Schedule schedule, Sections sections, int rank) {
    this.problem = problem;
    this.schedule = schedule;
    floatError =
        problem.settings().find(FitOptions.PRECISION).isEmpty()
            ? sections.floatError(1)
            : Double.POSITIVE_INFINITY;
    trace = Arrays.stream(sections.diagonal()).sum();
    gram = new Gram(sections, problem.rows().tasks(), problem.effort());
    try {
      schedule.report("finding neighbours");
      Precision precision = Double.isFinite(floatError) ? Precision.FLOAT : Precision.DOUBLE;
      double start = schedule.now();
      neighbours = gram.neighbours(IterativeCostModel.NEIGHBOURS, precision);
      timePass(start, precision);
      lowRank = nystromFactor(sections, rank);
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  /** Returns F, where F F' is K projected on the span of the first points. */
  private Matrix nystromFactor(Sections sections, int rank) {
    int[] first = IntStream.range(0, Math.min(rank, sections.size())).toArray();
    Basis landmarks = Basis.spanning(problem, schedule, arena, sections.select(first));
    Matrix factor = arena.matrix(Precision.DOUBLE, sections.size(), landmarks.size());
    Tiles.fill(landmarks.features(), sections.centres(), factor);
    Triangular.forward(Objects.requireNonNull(landmarks.factor()), factor);
    problem.effort().addFlops(sections.size() * Math.pow(landmarks.size(), 2));
    return factor;
  }

  Sections sections() {
    return gram.sections();
  }

  /** Returns the error of an entry of K in float; infinity keeps every pass in double. */
  double floatError() {
    return floatError;
  }

  /** Returns how long a pass in float last took. */
  double passSeconds() {
    return passSeconds;
  }

  /** Returns K v for each row v, in one pass. */
  double[] times(double[] vectors, Precision precision) {
    double start = schedule.now();
    double[] products = gram.times(vectors, precision);
    timePass(start, precision);
    return products;
  }

  private void timePass(double start, Precision precision) {
    passSeconds = (schedule.now() - start) / (precision == Precision.FLOAT ? 1 : DOUBLE_PASS);
  }

  /** Returns a preconditioner on a system's training points, whose memory is the arena's. */
  Vecchia vecchia(Arena owner, RidgeSystem system, int leading, IntToDoubleFunction ridge) {
    IntPredicate trains = i -> Folds.trains(system.sample().folds()[i], system.heldOut());
    problem
        .effort()
        .addFlops(IterativeCostModel.preconditionerFlops(lowRank.rows(), lowRank.columns()));
    return new Vecchia(
        owner,
        sections(),
        lowRank,
        neighbours.groups(trains, IterativeCostModel.MEMBERS, IterativeCostModel.GROUP),
        leading,
        i -> Math.max(ridge.applyAsDouble(i), LEAST_RIDGE * trace),
        () -> schedule.report("preconditioner"));
  }

  @Override
  public void close() {
    gram.close();
    arena.close();
  }
}

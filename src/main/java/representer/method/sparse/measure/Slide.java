package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.Vectors;
import representer.method.sparse.EmpiricalRisk;
import representer.optim.Lbfgs;
import representer.space.continuum.Continuum;

/**
 * Moves coefficients and positions together. Each coefficient is written a = t v, and its penalty
 * (|v|^2 + t^2) / 2, which is smooth, at least |a|, and equal to it at the start. For homogeneous
 * atoms t grows with the position's length, which makes this a network under weight decay. For the
 * others t = |v|.
 */
final class Slide {

  /** A pass over rows on executors stands for so many iterations. */
  private static final int ITERATIONS_A_PASS = 30;

  /** Iterations on the sample between passes: to correct the teacher, and then to step. */
  private static final int CORRECTING_ITERATIONS = 15;

  private static final int STEPPING_ITERATIONS = 25;

  /** Their dampings, as shares of the Hessian, which is near the identity. */
  private static final double CORRECTING_DAMPING = 0.003;

  private static final double FIRST_DAMPING = 0.02;

  /** The function is linear in the coordinates over this share of a step. */
  private static final double SHORT = 0.03;

  private final RowSet rowSet;
  private final MeasureSpace space;
  private final Continuum family;
  private final SlideCoordinates basis;
  private final AtomicMeasure start;
  private final double lambda;
  private final double[] roots;

  /** The polynomial, and then v. */
  private final double[] linear;

  /** A point in {@link SlideCoordinates}. */
  private record Point(AtomicMeasure measure, double[] v, double[] t) {}

  /** Takes a measure in which every atom has mass, and a canonical position. */
  Slide(RowSet rowSet, SlideCoordinates basis, AtomicMeasure start, double lambda) {
    this.rowSet = rowSet;
    this.basis = basis;
    this.start = start;
    this.lambda = lambda;
    space = rowSet.space();
    family = space.family();
    roots = IntStream.range(0, start.size()).mapToDouble(j -> Math.sqrt(start.mass(j))).toArray();
    double[] v =
        space.timesEach(Arrays.stream(roots).map(t -> 1 / t).toArray(), start.coefficients());
    linear = DoubleStream.concat(Arrays.stream(start.polynomial()), Arrays.stream(v)).toArray();
  }

  AtomicMeasure run(int iterations, BooleanSupplier outOfTime) {
    return measure(Lbfgs.minimise(this::evaluate, basis.size(), iterations, outOfTime));
  }

  /**
   * Slides in a few passes over rows on executors. Each gives the gradient at a point, and the
   * driver then takes a damped step on a sample's {@linkplain RowSet#about stand-in} for the loss.
   * The sample's own labels would offer it noise to fit, so a teacher labels it.
   *
   * @param teacher a function nearer than this one to what all the rows say
   */
  AtomicMeasure runThrough(
      RowSet sample, AtomicMeasure teacher, int iterations, BooleanSupplier outOfTime) {
    RowSet weighted = sample.about(start);
    double[] point = new double[basis.size()];
    double[] gradient = new double[point.length];
    double value = evaluate(point, gradient);
    double damping = FIRST_DAMPING;
    for (int passes = iterations / ITERATIONS_A_PASS; !outOfTime.getAsBoolean(); passes--) {
      teacher = corrected(teacher, weighted, point, gradient, outOfTime);
      Lbfgs.Objective standIn =
          on(weighted.about(teacher), lambda).tilted(point, gradient, damping);
      double[] move = Lbfgs.minimise(standIn, point.length, STEPPING_ITERATIONS, outOfTime);
      double[] trial = Vectors.plus(point, 1, move);
      if (passes == 0 || outOfTime.getAsBoolean()) {
        // The pass that follows a slide checks the last step.
        return measure(trial);
      }
      double[] next = new double[point.length];
      double expected =
          standIn.evaluate(new double[point.length], next) - standIn.evaluate(move, next);
      double reached = evaluate(trial, next);
      damping *= value - reached > 0.7 * expected ? 0.5 : value - reached > 0.3 * expected ? 1 : 4;
      if (reached < value) {
        point = trial;
        gradient = next;
        value = reached;
      }
    }
    return measure(point);
  }

  /**
   * Adds to a teacher the Gauss-Newton step that gives its stand-in nearly the gradient of all
   * rows. A tilt alone would do that exactly, but would reward moves that leave the function as it
   * is.
   */
  private AtomicMeasure corrected(
      AtomicMeasure teacher,
      RowSet weighted,
      double[] point,
      double[] gradient,
      BooleanSupplier outOfTime) {
    double[] own = new double[point.length];
    on(weighted.about(teacher), lambda).evaluate(point, own);
    double[] lacking = Vectors.times(SHORT, Vectors.plus(gradient, -1, own));
    AtomicMeasure here = at(point).measure();
    Lbfgs.Objective linearised =
        on(weighted.about(here), 0).tilted(point, lacking, CORRECTING_DAMPING);
    double[] move = Lbfgs.minimise(linearised, point.length, CORRECTING_ITERATIONS, outOfTime);
    return teacher
        .plus(1 / SHORT, at(Vectors.plus(point, 1, move)).measure())
        .plus(-1 / SHORT, here);
  }

  private Slide on(RowSet rows, double penalty) {
    return new Slide(rows, basis, start, penalty);
  }

  /** Returns the objective of a move, plus the linear term that gives it this gradient at 0. */
  private Lbfgs.Objective tilted(double[] from, double[] gradient, double damping) {
    double[] own = new double[from.length];
    evaluate(from, own);
    double[] tilt = Vectors.plus(gradient, -1, own);
    return (move, into) -> {
      double value = evaluate(Vectors.plus(from, 1, move), into);
      Vectors.add(1, tilt, into);
      Vectors.add(damping, move, into);
      return value + Vectors.dot(tilt, move) + damping * Vectors.dot(move, move) / 2;
    };
  }

  private AtomicMeasure measure(double[] point) {
    AtomicMeasure end = at(point).measure();
    // Only lengths are made canonical: turning an atom around would change the polynomial.
    List<double[]> positions =
        end.positions().stream()
            .map(
                each ->
                    family.isHomogeneous()
                        ? family.align(family.canonical(each), each)
                        : family.canonical(each))
            .toList();
    AtomicMeasure result =
        new AtomicMeasure(end.outputs(), positions, end.coefficients(), end.polynomial());
    return result.keep(result.support());
  }

  private Point at(double[] point) {
    double[] moved = Vectors.plus(linear, 1, basis.linearMove(point));
    double[] moves = basis.positionMove(point);
    int split = start.polynomial().length;
    double[] v = Arrays.copyOfRange(moved, split, moved.length);
    double[] t = new double[roots.length];
    List<double[]> positions = new ArrayList<>(t.length);
    for (int j = 0; j < t.length; j++) {
      double[] position = Vectors.row(moves, j, space.width() + 1);
      Vectors.add(1, start.positions().get(j), position);
      positions.add(position);
      t[j] =
          family.isHomogeneous()
              ? roots[j] / family.gain(position)
              : Vectors.rowNorm(v, j, space.outputs());
    }
    return new Point(
        new AtomicMeasure(
            space.outputs(), positions, space.timesEach(t, v), Arrays.copyOf(moved, split)),
        v,
        t);
  }

  /** Returns the objective at a point in those coordinates, and writes its gradient. */
  double evaluate(double[] point, double[] gradient) {
    Point place = at(point);
    double[] v = place.v();
    double[][] sums = rowSet.gradient(place.measure());
    double[] byAmplitudes = sums[MeasureGradientPass.BY_AMPLITUDES];
    int outputs = space.outputs();
    int coordinates = space.width() + 1;
    int split = start.polynomial().length;
    double[] byLinear = Arrays.copyOf(sums[MeasureGradientPass.BY_POLYNOMIAL], linear.length);
    double[] byPositions = new double[roots.length * coordinates];
    for (int j = 0; j < roots.length; j++) {
      double[] position = place.measure().positions().get(j);
      double t = place.t()[j];
      double gain = family.gain(position);
      double along = Vectors.dot(v, j * outputs, byAmplitudes, j * outputs, outputs);
      double byT = gain * along + lambda * t;
      double radial = family.isHomogeneous() || t == 0 ? lambda : lambda + byT / t;
      for (int i = j * outputs; i < (j + 1) * outputs; i++) {
        byLinear[split + i] = gain * t * byAmplitudes[i] + radial * v[i];
      }
      double byGain = t * along - (family.isHomogeneous() ? byT * t / gain : 0);
      double[] byWeights = Vectors.row(sums[MeasureGradientPass.BY_WEIGHTS], j, space.inputs());
      System.arraycopy(
          family.pull(position, byWeights, byGain), 0, byPositions, j * coordinates, coordinates);
    }
    basis.pull(byLinear, byPositions, gradient);
    double penalty = (Vectors.dot(v, v) + Vectors.dot(place.t(), place.t())) / 2;
    return sums[MeasureGradientPass.TOTALS][EmpiricalRisk.LOSS] + lambda * penalty;
  }
}

package representer.method.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.loss.Scores;
import representer.optim.ConjugateGradient;
import representer.optim.Descent;
import representer.optim.Evaluation;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;
import representer.space.Combination;
import representer.space.Sections;

/**
 * Conjugate gradient on a {@link RidgeSystem} at one lambda, as it advances a pass at a time. Each
 * pass reads real coefficients, so any pass made in double proves their gap.
 */
final class DualFit {
  /** Validation needs only enough accuracy to rank lambdas. */
  private static final double VALIDATION_TOLERANCE = 1e-3;

  /** The passes over which the held-out loss must have kept still. */
  private static final int SETTLING_PASSES = 2;

  /**
   * A solve has stalled if this many passes, and half of those made, have gained little. The error
   * of conjugate gradient can stand still for long before it falls.
   */
  private static final int LEAST_STALL = 50;

  /** Float serves while the system's error is this many times what rounding may add to it. */
  private static final double FLOAT_MARGIN = 15;

  /**
   * Coefficients, and what a pass found of them.
   *
   * @param values K a
   * @param error the system's, which is the gradient of the dual
   * @param size the error's weighted root mean square
   */
  record Reading(Solution solution, double[] values, double[] error, double size, Scores scores) {
    double[] coefficients() {
      return solution.function().coefficients();
    }
  }

  private record Trace(double bestSize, double heldOutLoss) {}

  private final RidgeSystem system;
  private final Sections sections;
  private final double lambda;
  private final double floatError;
  private final double tolerance;
  private final double[] meanTarget;
  private final List<Trace> history = new ArrayList<>();
  private final Descent descent = new ConjugateGradient();
  private double[] trial;
  private @Nullable Reading latest;
  private @Nullable Reading best;
  private boolean needsDouble;
  private boolean triedToProve;

  /**
   * @param floatError of an entry of K in float; infinity keeps every pass in double
   */
  DualFit(RidgeSystem system, Sections sections, double lambda, double floatError, double[] start) {
    this.system = system;
    this.sections = sections;
    this.lambda = lambda;
    this.floatError = floatError;
    tolerance = Math.max(system.problem().tolerance(), isProof() ? 0 : VALIDATION_TOLERANCE);
    meanTarget = system.meanTarget();
    trial = start;
    needsDouble = Double.isInfinite(floatError);
  }

  /** Takes K a at the trial coefficients. */
  void observe(double[] values, Precision precision) {
    Reading reading = read(values, precision);
    boolean confirms = precision == Precision.DOUBLE && best != null && !isExact(best);
    // A reading in float proves nothing, so it gives way to any in double.
    if (best == null || confirms || reading.size() < best.size() || isWithinTolerance(reading)) {
      best = reading;
    }
    triedToProve |= precision == Precision.DOUBLE && latest != null;
    latest = reading;
    history.add(new Trace(best.size(), reading.scores().meanLoss()));
    double noise = floatError * Math.sqrt(Vectors.dot(trial, trial));
    boolean stalledInFloat = !needsDouble && hasStalled();
    needsDouble |= stalledInFloat || reading.size() < FLOAT_MARGIN * noise;
    if (stalledInFloat) {
      history.clear();
    }
  }

  /** The best intercept is the one that leaves the error a weighted mean of 0. */
  private Reading read(double[] values, Precision precision) {
    Sample sample = system.sample();
    double[] intercept = meanTarget.clone();
    double[] error = system.error(lambda, trial, intercept, values);
    double squares = 0;
    for (int c = 0; c < intercept.length; c++) {
      double mean = 0;
      for (int i = 0; i < sample.size() && system.problem().hasIntercept(); i++) {
        mean += sample.weights()[i] / system.weight() * error[c * sample.size() + i];
      }
      intercept[c] -= mean;
      for (int i : system.training()) {
        int at = c * sample.size() + i;
        error[at] -= mean;
        squares += sample.weights()[i] / system.weight() * error[at] * error[at];
      }
    }
    Combination function = new Combination(sections, trial, intercept);
    return new Reading(
        system.certify(lambda, function, values, precision),
        values,
        error,
        Math.sqrt(squares),
        system.scores(intercept, values));
  }

  /** Moves on, given the latest error times the preconditioner's inverse. */
  void step(double[] scaled) {
    trial = descent.next(new Evaluation(trial, 0, latest().error(), scaled));
  }

  /** Makes the next pass the last: of the next step if the passes are gaining, else of the best. */
  void finish() {
    if (latest().size() > best().size()) {
      trial = best().coefficients();
    }
  }

  boolean isDone() {
    return isProof()
        ? isExact(best()) && isWithinTolerance(best())
        : isWithinTolerance(best()) || hasSettled();
  }

  boolean hasStalled() {
    int passes = Math.max(LEAST_STALL, history.size() / 2);
    return history.size() > passes && ago(0).bestSize() > 0.7 * ago(passes).bestSize();
  }

  /** Returns double once float is too coarse, or the next pass is likely to be the proof. */
  Precision nextPrecision() {
    if (needsDouble || !isProof() || history.size() < 3) {
      return needsDouble ? Precision.DOUBLE : Precision.FLOAT;
    }
    // The first pass gains far more than any other will.
    int passes = Math.min(3, history.size() - 2);
    double rate = Math.pow(ago(0).bestSize() / ago(passes).bestSize(), 2.0 / passes);
    // A proof that fails costs more than a pass too many in float, so only one is risked.
    double fall = triedToProve ? 1 : Math.min(1, 1.5 * rate);
    return best().solution().gap() * fall <= tolerance ? Precision.DOUBLE : Precision.FLOAT;
  }

  private boolean hasSettled() {
    double loss = history.isEmpty() ? 0 : ago(0).heldOutLoss();
    return history.size() > SETTLING_PASSES + 1
        && history.subList(history.size() - 1 - SETTLING_PASSES, history.size()).stream()
            .allMatch(then -> Math.abs(then.heldOutLoss() - loss) <= tolerance * loss);
  }

  /** Says whether its gap will be reported, as that of a fit to all rows is. */
  boolean isProof() {
    return system.heldOut() == Folds.NONE;
  }

  private boolean isWithinTolerance(Reading reading) {
    return reading.solution().gap() <= tolerance;
  }

  private static boolean isExact(Reading reading) {
    return reading.solution().precision() == Precision.DOUBLE;
  }

  private Trace ago(int passes) {
    return history.get(history.size() - 1 - passes);
  }

  int heldOut() {
    return system.heldOut();
  }

  double[] trial() {
    return trial;
  }

  Reading latest() {
    return Objects.requireNonNull(latest, "no pass has been made");
  }

  Reading best() {
    return Objects.requireNonNull(best, "no pass has been made");
  }
}

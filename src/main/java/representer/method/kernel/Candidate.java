package representer.method.kernel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import representer.fit.Problem;
import representer.optim.ConjugateGradient;
import representer.optim.Descent;
import representer.optim.QuasiNewton;
import representer.rows.sample.Folds;

/** The fit at one lambda with one fold held out, as it advances a pass at a time. */
final class Candidate {
  /** Validation needs only enough accuracy to rank lambdas. */
  private static final double VALIDATION_TOLERANCE = 1e-3;

  /**
   * Below this gap a line search in float sees mostly rounding, and takes dozens of passes to
   * stall.
   */
  private static final double LEAST_FLOAT_GAP = 1e-5;

  private enum Status {
    RUNNING,
    DONE,
    /** Rounding keeps it from getting any better. */
    STALLED
  }

  private final double lambda;
  private final int heldOut;
  private Preconditioner preconditioner;
  private final boolean squared;
  private final double tolerance;
  private final List<Trace> history = new ArrayList<>();
  private Descent descent;
  private double[] trial;
  private @Nullable CandidateEvaluation best;
  private Status status = Status.RUNNING;

  /** The best reading's figures after a pass. */
  private record Trace(double objective, double heldOutLoss, double gap) {}

  Candidate(
      Problem problem, double lambda, int heldOut, Preconditioner preconditioner, double[] start) {
    this.lambda = lambda;
    this.heldOut = heldOut;
    this.preconditioner = preconditioner;
    squared = problem.loss().isSquared();
    // A learned kernel's fit without a fold need be no closer than its model.
    double loosest = KernelOptions.learns(problem.settings()) ? problem.tolerance() : 0;
    tolerance =
        heldOut == Folds.NONE ? problem.tolerance() : Math.max(loosest, VALIDATION_TOLERANCE);
    trial = start;
    descent = newDescent();
  }

  /** Takes the reading at {@link #trial()}, and moves on or stops. */
  void observe(CandidateEvaluation reading) {
    if (best == null || reading.gap() <= tolerance || reading.isBetterThan(best)) {
      best = reading;
    }
    history.add(new Trace(best.at().value(), best.scores().meanLoss(), best.gap()));
    if (best.gap() <= tolerance || (heldOut != Folds.NONE && hasSettled())) {
      status = Status.DONE;
    } else if (hasStoppedImproving()) {
      status = Status.STALLED;
    } else {
      trial = descent.next(reading.at());
    }
  }

  /** Starts again from the best point, forgetting readings made in another precision. */
  void restart() {
    trial = best().at().point();
    best = null;
    history.clear();
    descent = newDescent();
    status = Status.RUNNING;
  }

  /** Goes on from the best point under another preconditioner. Squared loss never needs one. */
  void precondition(Preconditioner replacement) {
    preconditioner = replacement;
    trial = ((QuasiNewton) descent).precondition(best().at(), replacement::solve);
  }

  /** Says whether the objective and the held-out loss have both stopped moving. */
  private boolean hasSettled() {
    int passes = squared ? 3 : 8;
    if (history.size() <= passes) {
      return false;
    }
    Trace now = ago(0);
    // Refused steps leave the best reading where it was, which is no sign of convergence.
    return ago(passes).objective() > now.objective()
        && history.subList(history.size() - 1 - passes, history.size()).stream()
            .allMatch(
                then ->
                    then.objective() - now.objective()
                            <= (squared ? 1 : 3) * tolerance * now.objective()
                        && Math.abs(then.heldOutLoss() - now.heldOutLoss())
                            <= (squared ? 1 : 3) * tolerance * now.heldOutLoss());
  }

  private boolean hasStoppedImproving() {
    // Under L-BFGS the gap falls by fits and starts, the more so the harder the problem.
    int passes = squared ? 10 : Math.max(30, history.size() / 2);
    return history.size() > passes
        && ago(0).gap() > 0.9 * ago(passes).gap()
        && ago(0).objective() > (1 - CandidateEvaluation.VALUE_NOISE) * ago(passes).objective();
  }

  private Trace ago(int passes) {
    return history.get(history.size() - 1 - passes);
  }

  private Descent newDescent() {
    return squared ? new ConjugateGradient() : new QuasiNewton();
  }

  double lambda() {
    return lambda;
  }

  int heldOut() {
    return heldOut;
  }

  Preconditioner preconditioner() {
    return preconditioner;
  }

  double[] trial() {
    return trial;
  }

  boolean isDone() {
    return status == Status.DONE;
  }

  boolean hasStalled() {
    return status == Status.STALLED;
  }

  /** Says whether only passes in double can take it to its tolerance. */
  boolean needsDouble() {
    return hasStalled() || (!squared && !isDone() && best().gap() < LEAST_FLOAT_GAP);
  }

  CandidateEvaluation best() {
    if (best == null) {
      throw new IllegalStateException("no pass has been made");
    }
    return best;
  }
}

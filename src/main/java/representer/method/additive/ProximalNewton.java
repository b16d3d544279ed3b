package representer.method.additive;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.method.additive.AtomScan.Candidate;
import representer.method.sparse.EmpiricalRisk;
import representer.method.sparse.MetricScale;
import representer.rows.Rows;
import representer.space.additive.Grid;

/**
 * Solves one lambda after another on the same rows. A step takes one pass for the Hessian near the
 * atoms in use and those that should be, and one for the gradient at every knot and level.
 */
final class ProximalNewton {
  /** The Hessian also covers atoms whose score is this share of lambda. */
  private static final double NEAR = 0.7;

  /** So many atoms may enter in a step, or as many as there are. */
  private static final int MOST_ENTERING = 256;

  /** An imbalance of this share of the rows' gradients is put down to rounding. */
  private static final double BALANCED = 1e-10;

  /** So is one of this share of their gradients at a constant, however good the fit. */
  private static final double ROUNDING = 1e-14;

  /** Classes are taken to be separated once the objective is this share of a constant's. */
  private static final double SEPARATED = 1e-6;

  /** Steps in a row that may fail to halve the gap or the imbalance, or lower the objective. */
  private static final int PATIENCE = 6;

  private static final int DRAFT_PATIENCE = 2;

  /** The gain in the objective that counts, on the way to a proof. */
  private static final double LEAST_GAIN = 1e-11;

  private static final int MOST_BACKTRACKS = 20;

  /** The damping is at least this share of the gap, so it vanishes only near the optimum. */
  private static final double LEAST_DAMPING = 0.03;

  /** How a solve ended. */
  enum Ending {
    /** The lines are balanced, so the gap is a proof. */
    BALANCED,
    /** Steps no longer help, as when lines are all but collinear. */
    STALLED,
    /** The objective falls towards 0 without end. */
    SEPARATED,
    /** Time, steps or memory ran out before the lines were balanced. */
    STOPPED
  }

  record Result(Iterate at, double gap, Ending ending) {}

  private final AdditiveSetup setup;
  private final Rows rows;
  private final EmpiricalRisk risk;
  private @Nullable Iterate latest;
  private @Nullable NewtonModel model;
  private double damping = 1;
  private boolean overflowed;

  ProximalNewton(AdditiveSetup setup, int heldOut) {
    this.setup = setup;
    rows = setup.rows(heldOut);
    risk = setup.risk(heldOut);
  }

  /** Says whether the atoms in use left no room for others. */
  boolean hasOverflowed() {
    return overflowed;
  }

  /**
   * Steps until the gap is within a tolerance.
   *
   * @param proves whether to balance the lines to rounding, and not only to the tolerance
   */
  Result solve(
      Expansion start, double lambda, double tolerance, boolean proves, BooleanSupplier stop) {
    Iterate at = startAt(start);
    double[] least = {1, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
    for (int step = 0, idle = 0; ; step++) {
      latest = at;
      double objective = at.evaluation().objective(lambda);
      if (objective <= setup.constantLoss() * negligible()) {
        return isClassification()
            ? new Result(at, 1, Ending.SEPARATED)
            : new Result(at, 0, Ending.BALANCED);
      }
      List<Candidate> near = at.candidates(NEAR * lambda);
      double gap = at.gap(risk.loss(), lambda, near.isEmpty() ? 0 : near.get(0).score());
      double imbalance = at.imbalance();
      double allowed =
          Math.max(BALANCED, proves ? 0 : tolerance / 100) * at.scale()
              + ROUNDING * setup.constantScale();
      boolean balanced = imbalance <= allowed;
      boolean gained =
          gap < 0.5 * least[0]
              || (proves && !balanced && imbalance < 0.5 * least[1])
              || objective < (1 - (proves ? LEAST_GAIN : tolerance / 100)) * least[2];
      idle = gained ? 0 : idle + 1;
      least = new double[] {Math.min(least[0], gap), Math.min(least[1], imbalance), objective};
      if (idle >= (proves ? PATIENCE : DRAFT_PATIENCE) || (balanced && gap <= tolerance)) {
        return new Result(at, gap, balanced ? Ending.BALANCED : Ending.STALLED);
      }
      damping = Math.max(damping, LEAST_DAMPING * gap);
      NewtonModel local =
          step < setup.mostIterations() && !stop.getAsBoolean() ? modelAt(at, near, lambda) : null;
      if (local == null) {
        return balanced ? new Result(at, gap, Ending.BALANCED) : new Result(at, 1, Ending.STOPPED);
      }
      double slack = lambda * tolerance / 3;
      // Free lines are solved for exactly, but monotone ones only to the atoms' accuracy.
      boolean isLast = gap <= tolerance && !start.space().monotoneLines().isEmpty();
      NewtonBlock.Target target =
          new NewtonBlock.Target(
              lambda, lambda + slack, isLast ? Math.min(slack, allowed / 4) : slack);
      at = search(at, local.minimise(at, target, stop), lambda, stop);
    }
  }

  private boolean isClassification() {
    return risk.loss().family().takesClasses();
  }

  /** Returns the share of a constant's loss below which an objective counts as 0. */
  private double negligible() {
    return isClassification()
        ? SEPARATED
        : risk.loss().isSquared() ? ROUNDING * ROUNDING : ROUNDING;
  }

  @SuppressWarnings("ReferenceEquality")
  private Iterate startAt(Expansion start) {
    if (latest != null && latest.function() == start) {
      return latest;
    }
    model = null;
    return Iterate.of(rows, risk, start);
  }

  /** Returns null if there is no room for one. Under squared loss the last may still serve. */
  private @Nullable NewtonModel modelAt(Iterate at, List<Candidate> near, double lambda) {
    if (model != null
        && risk.loss().isSquared()
        && near.stream()
            .filter(one -> one.score() > lambda)
            .map(Candidate::atom)
            .allMatch(model::has)) {
      return model;
    }
    model = null;
    Expansion function = at.function();
    for (int more = function.size() + Math.max(MOST_ENTERING, function.size());
        more > function.size();
        more = (more + function.size()) / 2) {
      List<Atom> atoms =
          Stream.concat(function.atoms().stream(), near.stream().limit(more).map(Candidate::atom))
              .filter(atom -> atom.cost() > 0)
              .distinct()
              .toList();
      List<Grid> grids = NewtonModel.gridsAround(function.space(), atoms, setup.mostNodes());
      if (NewtonModel.nodes(grids) <= setup.mostNodes()) {
        model = NewtonModel.of(rows, risk, function, grids, damping);
        return model;
      }
    }
    overflowed = true;
    return null;
  }

  /**
   * Backtracks from a target until the objective does not rise, and damps the next step to suit.
   */
  private Iterate search(Iterate from, Expansion target, double lambda, BooleanSupplier stop) {
    double ceiling = (1 + MetricScale.ROUNDING) * from.evaluation().objective(lambda);
    Expansion trial = target;
    for (int attempt = 0; attempt < MOST_BACKTRACKS; attempt++) {
      Iterate at = Iterate.of(rows, risk, trial);
      if (at.evaluation().objective(lambda) <= ceiling + ROUNDING * from.scale() * setup.spread()) {
        damping = attempt == 0 ? damping / 4 : Math.min(1, Math.max(LEAST_DAMPING, damping * 4));
        return at;
      }
      if (stop.getAsBoolean()) {
        break;
      }
      trial = from.function().towards(trial, 0.3).pruned();
    }
    damping = 1;
    return from;
  }
}

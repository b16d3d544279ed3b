package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.method.sparse.LossEvaluation;

/** The few atoms on which the lambdas of a path are solved, between scans of the rest. */
final class LassoWorkingSet {
  /** Lambdas within this factor of each other share a metric. */
  private static final double WINDOW = 3.5;

  /** Unused atoms are dropped unless they score this share of some subproblem's l1. */
  private static final double NEAR = 0.98;

  /** On so few atoms, a Hessian costs about as much as a gradient. */
  private static final int FEW_ATOMS = 48;

  /** On more, lambdas get Hessians of their own only after so many steps under a shared one. */
  private static final int SHARED_STEPS = 27;

  /** Once that has happened, a set of up to so many atoms no longer tries to share. */
  private static final int SOME_ATOMS = 256;

  private final LassoProblem lasso;
  private final @Nullable GramCache exact;
  private final @Nullable Indices all;
  private Indices atoms;
  private boolean hasCrawled;

  /**
   * @param scansToo whether the pass that evaluates exact solutions takes in every atom, which
   *     spares the next scan its own
   */
  LassoWorkingSet(LassoProblem lasso, long[] atoms, boolean scansToo) {
    all = scansToo ? new Indices(LongStream.range(0, lasso.dictionary().size()).toArray()) : null;
    this.lasso = lasso;
    this.atoms = new Indices(atoms);
    exact = lasso.risk().loss().isSquared() ? new GramCache(lasso, lasso.zero(), atoms) : null;
  }

  Indices atoms() {
    return atoms;
  }

  void add(long[] fresh) {
    if (fresh.length > 0) {
      atoms =
          new Indices(
              LongStream.concat(Arrays.stream(atoms.numbers()), Arrays.stream(fresh)).toArray());
      if (exact != null) {
        exact.add(fresh);
      }
    }
  }

  /**
   * Drops atoms that none of the subproblems needs.
   *
   * @param crowded whether to drop every atom that is not in use
   */
  void prune(List<Subproblem> subproblems, boolean crowded) {
    Indices needed =
        new Indices(
            Indices.union(
                subproblems.stream()
                    .flatMap(
                        each ->
                            Stream.of(
                                each.solution().atoms(),
                                crowded ? new long[0] : each.scoringAbove(NEAR)))));
    int[] kept =
        IntStream.range(0, atoms.size()).filter(j -> needed.contains(atoms.numbers()[j])).toArray();
    if (kept.length < atoms.size()) {
      atoms = new Indices(Indices.pick(atoms.numbers(), kept));
      if (exact != null) {
        exact.keep(kept);
      }
    }
  }

  /** Takes subproblems, in falling lambda, to their targets on these atoms, and evaluates them. */
  void solve(List<Subproblem> subproblems) {
    if (exact != null) {
      List<LassoSolution> solutions = new ArrayList<>();
      for (Subproblem subproblem : subproblems) {
        LassoSolution before =
            solutions.isEmpty() ? lasso.zero() : solutions.get(solutions.size() - 1);
        solutions.add(exact.minimum(subproblem, List.of(subproblem.solution(), before)));
      }
      List<LossEvaluation<LassoSolution>> evaluations =
          lasso.evaluate(solutions, all == null ? atoms : all);
      for (int k = 0; k < subproblems.size(); k++) {
        if (all == null) {
          subproblems.get(k).moveTo(evaluations.get(k));
        } else {
          subproblems.get(k).moveTo(evaluations.get(k), atoms);
        }
      }
      // It has work to do only if the Gram matrix has lost digits that the pass has not.
      ProximalNewton.solve(lasso, subproblems, atoms, exact, Integer.MAX_VALUE);
      return;
    }
    if (prefersFullNewton()) {
      solveFully(subproblems);
      return;
    }
    for (int from = 0, to = 0; from < subproblems.size(); from = to) {
      while (to < subproblems.size()
          && (atoms.size() == 0
              || subproblems.get(to).lambda * WINDOW >= subproblems.get(from).lambda)) {
        to++;
      }
      solveWindow(subproblems.subList(from, to), subproblems.get(Math.max(0, from - 1)).solution());
      if (prefersFullNewton()) {
        solveFully(subproblems.subList(to, subproblems.size()));
        return;
      }
    }
  }

  private boolean prefersFullNewton() {
    return atoms.size() <= (hasCrawled ? SOME_ATOMS : FEW_ATOMS)
        && FullNewton.capacity(lasso, atoms) > 0;
  }

  /** Each starts from its own last solution or from the one before the window, if that is lower. */
  private void solveWindow(List<Subproblem> window, LassoSolution before) {
    List<LossEvaluation<LassoSolution>> evaluations =
        lasso.evaluate(
            Stream.concat(window.stream().map(Subproblem::solution), Stream.of(before)).toList(),
            atoms);
    for (int k = 0; k < window.size(); k++) {
      Subproblem subproblem = window.get(k);
      Comparator<LossEvaluation<LassoSolution>> byObjective =
          Comparator.comparingDouble(
              evaluation -> evaluation.objective(subproblem.l1(), subproblem.l2()));
      subproblem.moveTo(
          Collections.min(
              List.of(evaluations.get(k), evaluations.get(window.size())), byObjective));
    }
    boolean hasFallback =
        FullNewton.capacity(lasso, atoms) > 0 && lasso.mostIterations() > SHARED_STEPS;
    ProximalNewton.solve(
        lasso, window, atoms, null, hasFallback ? SHARED_STEPS : Integer.MAX_VALUE);
    if (hasFallback && !lasso.outOfTime().getAsBoolean()) {
      List<Subproblem> late =
          window.stream().filter(subproblem -> !subproblem.isOnTarget()).toList();
      hasCrawled |= !late.isEmpty();
      solveFully(late);
    }
  }

  private void solveFully(List<Subproblem> subproblems) {
    int most = FullNewton.capacity(lasso, atoms);
    for (int from = 0; from < subproblems.size(); from += most) {
      FullNewton.solve(
          lasso, subproblems.subList(from, Math.min(subproblems.size(), from + most)), atoms);
    }
  }
}

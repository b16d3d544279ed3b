package representer.method.spline;

/** Minimises any loss by a series of least-squares fits, with a line search. */
record Newton<F>(Space<F> space, double lambda, int heldOut, Convergence until) {
  static final double NO_FLOOR = -1;

  private static final int MOST_STEPS = 200;

  /** After this many steps without progress, only rounding error is left. */
  private static final int PATIENCE = 3;

  private static final double ROUNDING = 1e-12;
  private static final double DRAFT_PROGRESS = 1e-5;
  private static final double SHORTEST_STEP = 1e-7;
  private static final double FIRST_DAMPING = 0.1;
  private static final double LEAST_DAMPING = 1e-6;

  record Point<F>(F f, SplineEvaluation evaluation) {}

  /**
   * @param floor an objective at which there is no point in going on
   */
  Point<F> minimise(F start, double floor) {
    return resume(at(start), floor);
  }

  /** The same from a start whose objective is known, which saves a pass. */
  Point<F> resume(Point<F> start, double floor) {
    Point<F> point = start;
    double damping = FIRST_DAMPING;
    int idle = 0;
    for (int i = 0; i < Math.min(MOST_STEPS, until.iterations()) && idle < PATIENCE; i++) {
      SplineEvaluation before = point.evaluation();
      F target =
          space
              .expand(point.f(), RowSubset.training(heldOut), damping)
              .minimise(lambda, point.f(), until);
      Point<F> trial = at(target);
      double step = 1;
      while (!(trial.evaluation().objective() <= (1 + ROUNDING) * before.objective())) {
        step /= 4;
        if (step < SHORTEST_STEP) {
          return point;
        }
        trial = at(space.blend(point.f(), target, step));
      }
      point = trial;
      SplineEvaluation reached = point.evaluation();
      double progress = 1 - reached.objective() / before.objective();
      boolean done =
          until.draft()
              ? progress < DRAFT_PROGRESS && step == 1
              : reached.balanced() && reached.spanGap() <= until.tolerance();
      if (done || reached.objective() <= floor || until.outOfTime().getAsBoolean()) {
        break;
      }
      idle = progress > ROUNDING || reached.spanGap() < before.spanGap() / 2 ? 0 : idle + 1;
      damping = step == 1 ? Math.max(LEAST_DAMPING, damping / 10) : Math.min(1, 100 * damping);
    }
    return point;
  }

  private Point<F> at(F f) {
    return new Point<>(f, space.evaluate(f, lambda, heldOut));
  }
}

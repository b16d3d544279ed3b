package representer.method.network;

import representer.fit.Outcome;
import representer.fit.Problem;
import representer.linalg.NullSpace;
import representer.method.sparse.measure.NeuronSearch;
import representer.model.internal.Network;
import representer.rows.Rows;

/**
 * The last stage of a network with one hidden layer, whose problem is convex as one over measures.
 * That gives it a gap, and neurons worth adding. Other networks pass through unchanged.
 */
record ShallowRefinement(
    Problem problem, NullSpace collinear, TrainingSchedule training, Polish polish) {
  /** Without a skip connection, neurons are added at most this often, each time with a polish. */
  private static final int MOST_ROUNDS = 4;

  /** Fewer passes than this could not fit new neurons in. */
  private static final int FEWEST_PASSES = 16;

  /** A search cannot be stopped, and takes about as long as this many passes for a loss. */
  private static final int SEARCH_PASSES = 12;

  TrainedNetwork finish(Polish.Point point) {
    Objective objective = polish.objective();
    Architecture shape = training.shape();
    TrainedNetwork plain = TrainedNetwork.of(objective, point, 1, Outcome.NONE);
    if (!shape.isShallow()
        || !shape.hasBiases()
        || objective.penalizesBiases()
        || objective.lambda() == 0
        || isOutOfTime()) {
      return plain;
    }
    Rows rows = problem.effort().counting(polish.all().workers());
    return NeuronSearch.of(
            problem,
            rows,
            collinear,
            shape.part(0).units(),
            objective.lambda() * objective.units().lambdaUnit())
        .map(neurons -> shape.hasSkip() ? solve(neurons, plain.network()) : grow(neurons, point))
        .orElse(plain);
  }

  private boolean isOutOfTime() {
    return polish.lacksTimeFor().test(SEARCH_PASSES);
  }

  private boolean grows() {
    return problem.settings().get(NetworkOptions.GROW);
  }

  private TrainedNetwork solve(NeuronSearch neurons, Network start) {
    NeuronSearch.Solved solved = neurons.solve(start, grows(), this::isOutOfTime);
    return new TrainedNetwork(
        solved.network(),
        solved.loss(),
        solved.norm(),
        solved.neurons(),
        solved.gap(),
        solved.gapKind());
  }

  private TrainedNetwork grow(NeuronSearch neurons, Polish.Point start) {
    Objective objective = polish.objective();
    TrainingUnits units = objective.units();
    int passes = training.polishPasses();
    Polish.Point at = start;
    for (int round = 0; ; round++) {
      NeuronSearch.Growth offer = neurons.search(units.toNetwork(at.weights()), round);
      TrainedNetwork result = TrainedNetwork.of(objective, at, offer.gap(), Outcome.ESTIMATED);
      if (!grows()
          || round == MOST_ROUNDS
          || passes < FEWEST_PASSES
          || offer.gap() <= problem.tolerance()
          || offer.wider().isEmpty()
          || isOutOfTime()) {
        return result;
      }
      Polish.Point next =
          polish.run(
              polish.at(units.toWeights(offer.wider().get(), training.shape())),
              passes,
              point -> {});
      if (next.value() > (1 - problem.tolerance()) * at.value()) {
        return result;
      }
      if (isOutOfTime()) {
        // The last gap still holds for a lower objective.
        return TrainedNetwork.of(objective, next, offer.gap(), Outcome.ESTIMATED);
      }
      at = next;
    }
  }
}

package representer.solver.network;

import representer.model.internal.Network;

/** A finished network, in the problem's units. */
record Result(Network network, double loss, double norm, long neurons, double gap, String gapKind) {

  static Result of(Objective objective, Polish.Point point, double gap, String gapKind) {
    Gauge gauge = objective.gauge();
    return new Result(
        gauge.toNetwork(point.weights()),
        gauge.lossUnit() * point.loss(),
        gauge.normUnit() * objective.norm(point.weights()),
        point.weights().neurons(),
        gap,
        gapKind);
  }
}

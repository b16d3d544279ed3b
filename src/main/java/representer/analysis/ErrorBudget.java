package representer.analysis;

import java.util.OptionalDouble;
import java.util.function.Predicate;
import representer.loss.Link;
import representer.loss.LossFamily;
import representer.loss.Losses;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;

/**
 * How far a compressed network may be from the original.
 *
 * @param squares a mean squared change in the outputs that is about within it
 */
record ErrorBudget(double squares, Predicate<Discrepancy> admits) {
  /** Without a stated limit, the divergence may be this share of the model's own loss. */
  private static final double LOSS_SHARE = 0.01;

  /**
   * @param none the original's discrepancy from itself, which gives its variance and its loss
   * @param times a factor on the squared change that is allowed
   */
  static ErrorBudget of(Fitted fitted, OptionalDouble maxChange, Discrepancy none, double times) {
    if (maxChange.isPresent()) {
      double most = Math.sqrt(times) * maxChange.getAsDouble();
      return new ErrorBudget(
          most * most * none.variance(), discrepancy -> discrepancy.error() <= most);
    }
    Link link = fitted.link();
    if (link == Link.LOG || link == Link.SORTED) {
      // These losses have no divergence in the outputs alone, and noise may be nearly all of them.
      double share = times * LOSS_SHARE;
      return new ErrorBudget(
          share * none.variance(),
          discrepancy ->
              discrepancy.error() <= Math.sqrt(share)
                  && discrepancy.loss() <= (1 + share) * none.lossBefore());
    }
    double most = times * LOSS_SHARE * loss(fitted, none);
    // Under the identity and softmax links, no divergence is above half the squared change.
    return new ErrorBudget(2 * most, discrepancy -> discrepancy.divergence() <= most);
  }

  private static double loss(Fitted fitted, Discrepancy none) {
    LossFamily family = Losses.named(fitted.summary().loss());
    if (family.isRobust()) {
      // Outliers make up most of its loss and of its validation error, however good the fit.
      return none.clippedLoss();
    }
    Summary.Validation validation = fitted.summary().validation();
    if (validation != null && family.isSquared()) {
      return fitted.function().outputs() * Math.pow(validation.error(), 2) / 2;
    }
    return validation != null && family.takesClasses() ? validation.error() : none.lossBefore();
  }
}

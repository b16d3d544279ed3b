package representer.loss;

import representer.rows.Toy;

/** Tables for Poisson loss. */
public final class PoissonLoss {
  public static final String NAME = "poisson";

  private PoissonLoss() {}

  /** Returns counts, from 0 to some tens, whose log is about a regression's label. */
  public static Toy counts(Toy numbers) {
    return numbers.withY(i -> new double[] {Math.floor(3 * Math.exp(numbers.y()[i][0]))});
  }
}

package representer.space.dictionary;

import java.io.Serializable;
import representer.space.Units;

/** Functions of x that share a formula, and differ in a fixed number of parameters. */
public interface AtomFamily extends Serializable {
  /** An atom of the scaled features is {@code factor * text + offset} in the user's. */
  record Formula(String text, double factor, double offset) {}

  /** Returns the name under which its atoms are saved: a word, then any detail after a colon. */
  String name();

  /** Fills {@code into} with one atom's values on the row-major points from {@code first} on. */
  void values(double[] atom, double[] x, int width, int first, double[] into);

  /** Returns the penalty on a coefficient of length 1. */
  default double cost(double[] atom) {
    return 1;
  }

  /** Returns a bound on how many features an atom reads. */
  default int interactionOrder() {
    return Integer.MAX_VALUE;
  }

  /** Says whether an atom is centred on or beside a training row, and so gives that row away. */
  default boolean sitsOnRows() {
    return false;
  }

  double[] gradient(double[] atom, double[] x);

  Formula formula(double[] atom, Units units);
}

package representer.space.continuum;

import java.io.Serializable;
import java.util.SplittableRandom;
import representer.space.dictionary.Atom;

/**
 * Atoms gain(q) link(u(q) . (x, 1, |x|^2)), each of cost 1. A position q has one number more than x
 * has, and any such numbers are allowed: a family builds its constraints into u.
 */
public interface Continuum extends Serializable {
  /** Returns the degree of the polynomials that are not penalised. Only ridges have one above 0. */
  default int degree() {
    return 0;
  }

  /** Says whether q is a centre and a width. If not it is like (w, b), and u has no last entry. */
  default boolean isRadial() {
    return false;
  }

  /** Says whether all positive multiples of q are the same atom. */
  default boolean isHomogeneous() {
    return false;
  }

  /** Says whether the score has so many peaks that a search needs many more draws. */
  default boolean hasManyPeaks() {
    return false;
  }

  /** Returns u. */
  default double[] weights(double[] position) {
    return position;
  }

  default double gain(double[] position) {
    return 1;
  }

  /**
   * Returns a function's gradient in q, from its derivatives in u and in the gain. It must change
   * with {@link #weights} and {@link #gain}.
   */
  default double[] pull(double[] position, double[] byWeights, double byGain) {
    return byWeights;
  }

  /** Applies the link in place, and writes its derivative. */
  void link(double[] values, double[] slopes);

  /** Returns a move that changes the atom wholly: of w . x + b, or else of the centre. */
  default double stride(double[] position) {
    return 1;
  }

  /** Draws an atom that varies near a point. */
  double[] draw(SplittableRandom random, double[] point);

  /** Returns the usual position of the same atom, up to its sign and the free polynomials. */
  default double[] canonical(double[] position) {
    return position;
  }

  /** Returns a position of the same atom, in that sense, that lies near another. */
  default double[] align(double[] position, double[] other) {
    return position;
  }

  /** Returns the atom as a model holds it, which is without its gain. */
  Atom atom(double[] position);
}

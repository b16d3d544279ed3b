package representer.space;

/** The functions k(., c), one for each centre c. */
public interface Sections extends FeatureMap {
  /** Returns the centres, row-major. */
  double[] centres();

  /** Returns the sections at the chosen centres. */
  Sections select(int[] chosen);

  /** Returns k(c, c) for each centre. */
  double[] diagonal();
}

package representer.space.dictionary;

/**
 * Atoms of the form link(a . (x, 1, |x|^2)), so that a tile of them is one matrix product and one
 * vectorised loop.
 */
interface LinkedFamily extends AtomFamily {
  /** Returns a. */
  double[] weights(double[] atom);

  /** Applies the link in place. The spare array is as long, and may be overwritten. */
  void link(float[] values, float[] spare);

  void link(double[] values, double[] spare);
}

package representer.solver.lasso;

/**
 * A lambda of the path, as it was left.
 *
 * @param gap proved over the whole dictionary
 */
record Point(double lambda, Solution solution, double loss, double norm, double gap) {
  double objective() {
    return loss + lambda * norm;
  }
}

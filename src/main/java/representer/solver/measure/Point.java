package representer.solver.measure;

/**
 * A lambda of the path, as it was left.
 *
 * @param rounds how many the solve that left it took
 */
record Point(double lambda, Measure measure, double loss, double gap, int rounds) {
  double objective() {
    return loss + lambda * measure.norm();
  }
}

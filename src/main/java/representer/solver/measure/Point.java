package representer.solver.measure;

/** A lambda of the path, as it was left. */
record Point(double lambda, Measure measure, double loss, double gap) {
  double objective() {
    return loss + lambda * measure.norm();
  }
}

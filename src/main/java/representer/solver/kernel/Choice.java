package representer.solver.kernel;

import representer.solver.tuning.Scores;
import representer.space.KernelSpec;

/**
 * A kernel with every parameter set, and a lambda that did well with it.
 *
 * @param level lambda's place on the grid
 */
record Choice(KernelSpec kernel, double lambda, int level, Scores scores) {
  double error() {
    return scores.meanLoss();
  }
}

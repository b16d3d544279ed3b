package representer.method.spline;

import java.io.Serializable;
import representer.linalg.Vectors;
import representer.loss.Loss;

/**
 * A sum of losses as (a' H a - 2 a.b + constant) / 2, for the coordinates a of each output in turn.
 *
 * @param hessian its lower triangle, in a square; under squared loss the outputs share one block
 */
record NormalEquations(double[] hessian, double[] targets, double constant, double weight)
    implements Serializable {

  /** Returns how many outputs' coordinates lie along a side of the Hessian. */
  static int blocks(Loss loss) {
    return loss.isSquared() ? 1 : loss.outputs();
  }

  NormalEquations copy() {
    return new NormalEquations(hessian.clone(), targets.clone(), constant, weight);
  }

  /** Returns the sum, which takes over this one's arrays. */
  NormalEquations add(NormalEquations other) {
    Vectors.add(1, other.hessian, hessian);
    Vectors.add(1, other.targets, targets);
    return new NormalEquations(hessian, targets, constant + other.constant, weight + other.weight);
  }
}

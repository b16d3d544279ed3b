package representer.optim;

import breeze.optimize.LBFGS;
import breeze.optimize.NaNHistory;
import java.util.ArrayList;
import java.util.List;
import representer.linalg.Vectors;
import representer.optim.PreconditionedSpace.Element;
import scala.collection.immutable.IndexedSeq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Breeze's L-BFGS estimate of an inverse Hessian, from the latest steps. Its line search and loop
 * are not used: the loop cannot share a pass, and no step at a kink meets its strong Wolfe test.
 */
final class InverseHessian {
  private static final PreconditionedSpace SPACE = new PreconditionedSpace();

  /**
   * A step and the gradient's change over it, whose product is positive.
   *
   * @param scaledChange that change times the preconditioner's inverse
   */
  record Pair(double[] move, double[] change, double[] scaledChange) {}

  private final int memory;

  /** The latest first. */
  final List<Pair> pairs = new ArrayList<>();

  InverseHessian(int memory) {
    this.memory = memory;
  }

  void remember(Pair pair) {
    pairs.add(0, pair);
    if (pairs.size() > memory) {
      pairs.remove(memory);
    }
  }

  /**
   * Returns the Newton direction, from a gradient and the preconditioner's inverse times it. If
   * rounding has left that uphill, it forgets the steps.
   */
  double[] direction(double[] gradient, double[] scaled) {
    double[] steepest = Vectors.times(-1, scaled);
    try {
      double[] direction = pairs.isEmpty() ? steepest : recursion(gradient, scaled);
      if (Vectors.dot(direction, gradient) < 0) {
        return direction;
      }
    } catch (NaNHistory overflow) {
      // The steps are of no more use than if they had led uphill.
    }
    pairs.clear();
    return steepest;
  }

  private double[] recursion(double[] gradient, double[] scaled) {
    LBFGS.ApproximateInverseHessian<Element> inverse =
        new LBFGS.ApproximateInverseHessian<>(
            memory,
            sequence(pairs.stream().map(p -> new Element(p.move(), null)).toList()),
            sequence(pairs.stream().map(p -> new Element(p.scaledChange(), p.change())).toList()),
            SPACE);
    return LBFGS.multiplyInverseHessian(SPACE).apply(inverse, new Element(scaled, gradient)).values;
  }

  private static IndexedSeq<Element> sequence(List<Element> elements) {
    return CollectionConverters.asScala(elements).toIndexedSeq();
  }
}

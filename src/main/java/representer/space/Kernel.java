package representer.space;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;

/**
 * A chain of kernels, each applied to the feature map of the one before. It starts from the plain
 * inner product, or from {@code sinc}, which needs coordinates and so can only come first.
 *
 * <p>The methods here take one pair of points at a time, in plain Java.
 */
public record Kernel(@Nullable Sinc sinc, List<KernelFormula> links) implements Serializable {
  public Kernel {
    links = List.copyOf(links);
  }

  /** Returns the kernel if it is a single function of distance. */
  Optional<Radial> radial() {
    return sinc == null && links.size() == 1 && links.get(0) instanceof Radial only
        ? Optional.of(only)
        : Optional.empty();
  }

  double value(double[] x, double[] c) {
    if (startsWithDistance()) {
      double first = ((Radial) links.get(0)).at(Vectors.squaredDistance(x, 0, c, 0, x.length));
      return through(1, first, 1, 1);
    }
    return sinc == null
        ? through(0, Vectors.dot(x, c), Vectors.dot(x, x), Vectors.dot(c, c))
        : through(0, sinc.value(x, c), 1, 1);
  }

  /** Returns k(x, x) for a point of the given squared length. */
  public double diagonal(double squaredLength) {
    double value = sinc == null ? squaredLength : 1;
    for (KernelFormula link : links) {
      value = link.diagonal(value);
    }
    return value;
  }

  /** Returns the gradient of k(x, c) in x. */
  double[] gradient(double[] x, double[] c) {
    if (sinc != null) {
      return Vectors.times(slope(sinc.value(x, c), 1, 1, 1, 0), sinc.gradient(x, c));
    }
    double dot = Vectors.dot(x, c);
    double xx = Vectors.dot(x, x);
    double cc = Vectors.dot(c, c);
    double[] gradient = Vectors.times(slope(dot, xx, cc, 1, 0), c);
    Vectors.add(2 * slope(dot, xx, cc, 0, 1), x, gradient);
    return gradient;
  }

  boolean startsWithDistance() {
    return sinc == null && links.get(0) instanceof Radial;
  }

  private double through(int first, double dot, double xx, double cc) {
    for (int i = first; i < links.size(); i++) {
      KernelFormula link = links.get(i);
      dot = link.value(dot, xx, cc);
      xx = link.diagonal(xx);
      cc = link.diagonal(cc);
    }
    return dot;
  }

  /** The chain rule, forwards through the links. */
  double slope(double dot, double xx, double cc, double dotRate, double xxRate) {
    for (KernelFormula link : links) {
      dotRate = link.slope(dot, xx, cc, dotRate, xxRate);
      xxRate *= link.diagonalSlope(xx);
      dot = link.value(dot, xx, cc);
      xx = link.diagonal(xx);
      cc = link.diagonal(cc);
    }
    return dotRate;
  }
}

package representer.method.kernel.learned;

import java.util.List;
import representer.linalg.Vectors;

/** Adam with short memories and clipped updates, for under a hundred steps. */
final class Adam {
  private static final double FIRST_DECAY = 0.8;
  private static final double SECOND_DECAY = 0.95;
  private static final double LARGEST_UPDATE = 3;

  /**
   * A range of parameters.
   *
   * @param rate its multiple of the step's rate
   * @param pooled whether it has one second moment, so that small gradients make small steps
   */
  record Group(int from, int to, double rate, boolean pooled) {}

  private final List<Group> groups;
  private final double[] first;
  private final double[] second;
  private int steps;

  Adam(List<Group> groups, int size) {
    this.groups = groups;
    first = new double[size];
    second = new double[size];
  }

  void step(double[] point, double[] gradient, double rate) {
    steps++;
    double unbiased =
        rate * Math.sqrt(1 - Math.pow(SECOND_DECAY, steps)) / (1 - Math.pow(FIRST_DECAY, steps));
    for (Group group : groups) {
      int count = group.to - group.from;
      double mean = Vectors.dot(gradient, group.from, gradient, group.from, count) / count;
      for (int k = group.from; k < group.to; k++) {
        double square = group.pooled ? mean : gradient[k] * gradient[k];
        first[k] += (1 - FIRST_DECAY) * (gradient[k] - first[k]);
        second[k] += (1 - SECOND_DECAY) * (square - second[k]);
        double update = first[k] / (Math.sqrt(second[k]) + 1e-9);
        point[k] -=
            unbiased * group.rate * Math.max(-LARGEST_UPDATE, Math.min(LARGEST_UPDATE, update));
      }
    }
  }
}

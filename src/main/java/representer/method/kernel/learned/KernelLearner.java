package representer.method.kernel.learned;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import representer.feature.RobustScale;
import representer.feature.Warp;
import representer.linalg.Parallel;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.rows.sample.Sample;
import representer.rows.stats.Moments;

/**
 * Learns a kernel from a sample, by Adam on the log of the held-out error of small batches. A step
 * takes a random batch, and beside it, if the sample is large, one of clustered points.
 */
public final class KernelLearner {
  private static final int PIECES = 16;
  private static final double RATE = 0.14;

  /** Steps between looks at which points are neighbours. */
  private static final int STEPS_PER_LOOK = 14;

  /** A batch's error is compared with a running mean, which gives the newest this weight. */
  private static final double NEWEST = 0.3;

  private final LearningBudget budget;
  private final SplittableRandom random;
  private final RobustScale scale;
  private final Batches batches;
  private final KernelParameters parameters;
  private final Adam adam;
  private final double[] usualErrors = new double[2];
  private List<PointBatch> clustered = List.of();
  private int step;

  /**
   * @param sample whose folds are the parts to hold out together; if all its points have one fold,
   *     they are held out one by one
   */
  public KernelLearner(Sample sample, LearningBudget budget, SplittableRandom random) {
    this.budget = budget;
    this.random = random;
    scale = RobustScale.of(sample.x(), sample.width());
    batches = new Batches(scale.apply(sample.x(), sample.size()), sample, budget.batch());
    parameters = start(batches.x(), sample.width());
    adam = new Adam(parameters.groups(), parameters.values().length);
  }

  private static KernelParameters start(double[] x, int width) {
    Moments moments = new Moments(width);
    for (int at = 0; at < x.length; at += width) {
      moments.add(x, at, 1);
    }
    double[][] knots = new double[width][];
    Arrays.setAll(knots, j -> Warp.knotsOf(RowMajor.columns(x, new int[] {j}, width), PIECES));
    double variance =
        IntStream.range(0, width).mapToDouble(j -> Math.pow(moments.deviation(j), 2)).sum();
    return new KernelParameters(knots, variance > 0 ? variance : 1);
  }

  /** The rate holds for half of the steps, and then falls to 0. */
  public void step() {
    // Neighbours mean little until the metric has taken shape.
    int clusteredSteps = step - budget.steps() / 4;
    boolean clusters = budget.clusters() && clusteredSteps >= 0;
    if (clusters && clusteredSteps % STEPS_PER_LOOK == 0) {
      int count = Math.min(STEPS_PER_LOOK, budget.steps() - step);
      clustered = batches.clustered(random.split(), parameters.sections(batches.x()), count);
    }
    SplittableRandom[] randoms = {random.split(), random.split()};
    double[][] gradients = new double[2][parameters.values().length];
    Parallel.forEach(
        budget.clusters() ? 2 : 1,
        k ->
            parameters
                .evaluate(
                    clusters && k == 1
                        ? clustered.get(clusteredSteps % STEPS_PER_LOOK)
                        : batches.random(randoms[k]))
                .ifPresent(found -> gradients[k] = relative(k, found)));
    // Minus the log likelihood is half the points times the log of the error.
    double[] gradient = Vectors.plus(gradients[0], 1, gradients[1]);
    Vectors.add(
        (budget.clusters() ? 4.0 : 2.0) / batches.points(), parameters.priorGradient(), gradient);
    adam.step(
        parameters.values(),
        gradient,
        RATE * Math.min(1, 2.0 * (budget.steps() - step) / budget.steps()));
    step++;
  }

  private double[] relative(int kind, KernelParameters.Evaluation found) {
    usualErrors[kind] +=
        (usualErrors[kind] == 0 ? 1 : NEWEST) * (found.error() - usualErrors[kind]);
    return Vectors.times(usualErrors[kind] > 0 ? 1 / usualErrors[kind] : 0, found.gradient());
  }

  /** Returns the kernel after the steps so far. */
  public LearnedKernel kernel() {
    return new LearnedKernel(
        parameters.features(scale, batches.x()), parameters.share(), parameters.ridge());
  }
}

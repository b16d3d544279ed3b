package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Vectors;
import representer.optim.Whitening;
import representer.space.continuum.Continuum;

/**
 * Climbs the score from many starts at once. Each takes steps of its own length, which grows after
 * a success and shrinks after a failure, along a running mean of its unit gradients. One whose
 * steps have become tiny is at its peak, and gives its place to the next.
 */
final class GradientAscent {

  /** Starts are climbed in groups of this many, which fill the widest panel. */
  static final int GROUP = 32;

  private static final double FIRST_LENGTH = 0.3;
  private static final double LEAST_LENGTH = 0.01;
  private static final double GROWTH = 1.3;
  private static final double SHRINKAGE = 0.6;
  private static final double MOMENTUM = 0.5;

  /** An atom and its score. */
  record Peak(double[] position, double score) implements Serializable {}

  private final RowGradients rowGradients;
  private final MeasureSpace space;
  private final Whitening whitening;

  GradientAscent(RowGradients rowGradients, Geometry geometry) {
    this.rowGradients = rowGradients;
    space = rowGradients.space();
    whitening = geometry.whitening();
  }

  /** Returns the best of some atoms, the best first. */
  List<double[]> screen(List<double[]> draws, int kept) {
    try (Arena arena = new Arena()) {
      double[] products =
          rowGradients
              .correlate(
                  rowGradients.evaluator(draws.size(), arena),
                  draws,
                  new double[draws.size() * space.outputs()])
              .byAmplitudes();
      double[] scores = space.gains(draws);
      Arrays.setAll(scores, j -> scores[j] * Vectors.rowNorm(products, j, space.outputs()));
      return Arrays.stream(AtomOracle.ranking(scores)).limit(kept).mapToObj(draws::get).toList();
    }
  }

  /** Takes at least one start. */
  List<Peak> climb(List<double[]> starts, int mostSteps) {
    List<Climber> climbers = starts.stream().map(start -> new Climber(start, mostSteps)).toList();
    Iterator<Climber> waiting = climbers.iterator();
    Climber[] group = new Climber[GROUP];
    Arrays.fill(group, new Climber(starts.get(0), 0));
    try (Arena arena = new Arena()) {
      TileEvaluator evaluator = rowGradients.evaluator(GROUP, arena);
      while (refill(group, waiting)) {
        step(group, evaluator);
      }
    }
    return climbers.stream().map(each -> each.best).toList();
  }

  /** Replaces the climbers that have ended, and says whether any is still climbing. */
  private static boolean refill(Climber[] group, Iterator<Climber> waiting) {
    boolean any = false;
    for (int j = 0; j < group.length; j++) {
      group[j] = group[j].hasEnded() && waiting.hasNext() ? waiting.next() : group[j];
      any |= !group[j].hasEnded();
    }
    return any;
  }

  private void step(Climber[] group, TileEvaluator evaluator) {
    int outputs = space.outputs();
    List<double[]> trials = new ArrayList<>(group.length);
    double[] mixes = new double[group.length * outputs];
    for (int j = 0; j < group.length; j++) {
      trials.add(group[j].trial);
      System.arraycopy(group[j].mix, 0, mixes, j * outputs, outputs);
    }
    TileEvaluator.Gradient gradient = rowGradients.correlate(evaluator, trials, mixes);
    for (int j = 0; j < group.length; j++) {
      if (!group[j].hasEnded()) {
        group[j].advance(
            Vectors.row(gradient.byAmplitudes(), j, outputs),
            Vectors.row(gradient.byWeights(), j, space.inputs()));
      }
    }
  }

  private final class Climber {
    double[] trial;
    Peak best;

    /** The unit vector of outputs along which the trial's derivatives are taken. */
    double[] mix = new double[space.outputs()];

    private final double[] direction;
    private double length = FIRST_LENGTH;
    private int stepsLeft;

    Climber(double[] start, int mostSteps) {
      trial = start;
      best = new Peak(start, 0);
      direction = new double[start.length];
      stepsLeft = mostSteps;
      Arrays.fill(mix, 1 / Math.sqrt(mix.length));
    }

    boolean hasEnded() {
      return stepsLeft == 0 || length < LEAST_LENGTH;
    }

    /** Takes the trial's products with the gradients, and the derivatives of their mix. */
    void advance(double[] products, double[] byWeights) {
      Continuum family = space.family();
      double gain = family.gain(trial);
      double score = gain * Vectors.rowNorm(products, 0, products.length);
      double along = Vectors.dot(products, mix);
      boolean rose = score > best.score();
      best = rose ? new Peak(trial, score) : best;
      length *= rose ? GROWTH : SHRINKAGE;
      stepsLeft--;
      mix = score > 0 ? normalise(products) : mix;
      double[] uphill = normalise(whitening.whiten(family.pull(trial, byWeights, along / gain)));
      // After a failure the mean with the gradient beyond the ridge points along the ridge.
      double kept = rose ? MOMENTUM : 1.2;
      for (int k = 0; k < direction.length; k++) {
        direction[k] = kept * direction[k] + Math.signum(along) * uphill[k];
      }
      double[] from = best.position();
      trial =
          Vectors.plus(
              from, length * family.stride(from), whitening.restore(normalise(direction).clone()));
      if (family.isHomogeneous()) {
        divide(trial, Vectors.rowNorm(trial, 0, space.width()));
      }
    }
  }

  /** Scales a vector to length 1, or clears it if it has no direction. */
  private static double[] normalise(double[] vector) {
    double length = Math.sqrt(Vectors.dot(vector, vector));
    if (length > 0 && Double.isFinite(length)) {
      divide(vector, length);
    } else {
      Arrays.fill(vector, 0);
    }
    return vector;
  }

  private static void divide(double[] vector, double by) {
    double factor = 1 / by;
    for (int k = 0; k < vector.length; k++) {
      vector[k] *= factor;
    }
  }
}

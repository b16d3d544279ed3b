package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import representer.linalg.Arena;
import representer.linalg.Vectors;
import representer.optim.Whitening;
import representer.space.continuum.Continuum;

/**
 * Climbs the score from many starts at once. Each takes steps of its own length, which grows after
 * a success and shrinks after a failure, along a running mean of its unit gradients.
 */
final class GradientAscent {

  /** Starts are climbed in groups of this many, which fill the widest panel. */
  static final int GROUP = 32;

  private static final double FIRST_LENGTH = 0.3;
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

  List<Peak> climb(List<double[]> starts, int steps) {
    List<Peak> peaks = new ArrayList<>();
    for (int from = 0; from < starts.size(); from += GROUP) {
      peaks.addAll(climbGroup(starts.subList(from, Math.min(starts.size(), from + GROUP)), steps));
    }
    return peaks;
  }

  private List<Peak> climbGroup(List<double[]> starts, int steps) {
    int outputs = space.outputs();
    List<Climber> climbers = starts.stream().map(Climber::new).toList();
    double[] directions = new double[starts.size() * outputs];
    Arrays.fill(directions, 1 / Math.sqrt(outputs));
    try (Arena arena = new Arena()) {
      TileEvaluator evaluator = rowGradients.evaluator(starts.size(), arena);
      for (int step = 0; step < steps; step++) {
        TileEvaluator.Gradient gradient =
            rowGradients.correlate(
                evaluator, climbers.stream().map(each -> each.trial).toList(), directions);
        for (int j = 0; j < climbers.size(); j++) {
          double[] products = Vectors.row(gradient.byAmplitudes(), j, outputs);
          double length = Vectors.rowNorm(products, 0, outputs);
          climbers
              .get(j)
              .advance(
                  length,
                  Vectors.dot(products, 0, directions, j * outputs, outputs),
                  Vectors.row(gradient.byWeights(), j, space.inputs()));
          for (int c = 0; c < outputs && length > 0; c++) {
            directions[j * outputs + c] = products[c] / length;
          }
        }
      }
    }
    return climbers.stream().map(each -> each.best).toList();
  }

  private final class Climber {
    double[] trial;
    Peak best;
    private double[] direction;
    private double length = FIRST_LENGTH;

    Climber(double[] start) {
      trial = start;
      best = new Peak(start, 0);
      direction = new double[start.length];
    }

    /** Takes the trial's product with the gradients: its length, and its part along a direction. */
    void advance(double product, double along, double[] byWeights) {
      Continuum family = space.family();
      double gain = family.gain(trial);
      boolean rose = gain * product > best.score();
      best = rose ? new Peak(trial, gain * product) : best;
      length *= rose ? GROWTH : SHRINKAGE;
      double[] uphill =
          whitening.whiten(
              family.pull(
                  trial, Vectors.times(Math.signum(along) * gain, byWeights), Math.abs(along)));
      // After a failure the mean with the gradient beyond the ridge points along the ridge.
      direction = unit(Vectors.plus(unit(uphill), rose ? MOMENTUM : 1.2, direction));
      double[] from = best.position();
      double[] next =
          Vectors.plus(from, length * family.stride(from), whitening.restore(direction.clone()));
      trial =
          family.isHomogeneous()
              ? Vectors.times(1 / Vectors.rowNorm(next, 0, space.width()), next)
              : next;
    }
  }

  private static double[] unit(double[] vector) {
    double length = Math.sqrt(Vectors.dot(vector, vector));
    return length > 0 && Double.isFinite(length)
        ? Vectors.times(1 / length, vector)
        : new double[vector.length];
  }
}

package representer.method.kernel.learned;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.feature.Warp;
import representer.linalg.Vectors;
import representer.loss.Loss;
import representer.loss.Scores;
import representer.optim.Descent;
import representer.optim.Evaluation;
import representer.optim.QuasiNewton;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;
import representer.rows.stats.TableStatistics;

/**
 * Turns least-squares estimates p of the classes' probabilities, which may stray outside 0 to 1,
 * into scores for the logistic loss. A class scores a p + b log(p+), where p+ is a smooth positive
 * part of p; of two classes, the second has an offset too. These are fitted to held-out rows.
 */
final class ClassCalibration {
  /** The widest that the positive part bends over. */
  private static final double BEND = 0.02;

  /** As many rows as this speak for taking the estimates as they are. */
  private static final double PRIOR = 1;

  private static final int MOST_STEPS = 100;

  private final Loss loss;
  private final List<Sample> heldOut;
  private final double bend;

  /**
   * Takes samples whose features are the estimates, and whose targets are the loss's. The bend must
   * not hide a rare class's probabilities; with no samples, it must hide none.
   */
  ClassCalibration(Loss loss, TableStatistics statistics, List<Sample> heldOut) {
    this.loss = loss;
    this.heldOut = heldOut;
    double rarest =
        heldOut.isEmpty() ? 0 : Arrays.stream(statistics.classShares()).min().orElseThrow();
    bend = Math.min(BEND, Math.max(rarest, 0.1 / statistics.rows()));
  }

  /** Returns where the scores are tabulated: in steps of an eighth of the distance from 0 or 1. */
  private double[] knots() {
    int count = (int) Math.ceil(8 * Math.log(3 / bend));
    return IntStream.rangeClosed(-count, count)
        .mapToDouble(k -> 0.5 * Math.sinh(k / 8.0) / Math.sinh(count / 8.0))
        .flatMap(near -> DoubleStream.of(near, 1 - near))
        .distinct()
        .sorted()
        .toArray();
  }

  private boolean isBinary() {
    return loss.outputs() == 1;
  }

  private double[] terms(double p) {
    return isBinary()
        ? new double[] {logPositive(p) - logPositive(1 - p), 2 * p - 1, 1}
        : new double[] {logPositive(p), p, 0};
  }

  private double logPositive(double p) {
    return Math.log((p + Math.hypot(p, bend)) / 2);
  }

  /** Returns the fitted map from each output's estimate to its score. */
  Warp fit() {
    return fit(key -> true);
  }

  private Warp fit(LongPredicate keys) {
    double[] prior = {1, 0, 0};
    double points = heldOut.stream().flatMapToInt(sample -> points(sample, keys)).count();
    double weight =
        heldOut.stream()
            .flatMapToDouble(sample -> points(sample, keys).mapToDouble(i -> sample.weights()[i]))
            .sum();
    double[][] terms =
        heldOut.stream()
            .map(
                sample -> Arrays.stream(sample.x()).flatMap(p -> Arrays.stream(terms(p))).toArray())
            .toArray(double[][]::new);
    Descent descent = new QuasiNewton();
    double[] at = prior;
    Evaluation best = null;
    for (int step = 0; step < MOST_STEPS && points > 0; step++) {
      double[] gradient = Vectors.times(PRIOR / points, Vectors.plus(at, -1, prior));
      double value = Vectors.dot(gradient, gradient) * points / PRIOR / 2;
      for (int s = 0; s < terms.length; s++) {
        value += add(heldOut.get(s), keys, terms[s], at, 1 / weight, gradient);
      }
      Evaluation now = new Evaluation(at, value, gradient, gradient);
      best = best == null || value <= best.value() ? now : best;
      if (Vectors.dot(gradient, gradient) < 1e-12) {
        break;
      }
      at = descent.next(now);
    }
    double[] fitted = best == null ? prior : best.point();
    double[] places = knots();
    double[] scores = Arrays.stream(places).map(p -> Vectors.dot(fitted, terms(p))).toArray();
    double[][] knots = new double[loss.outputs()][];
    double[][] values = new double[loss.outputs()][];
    Arrays.fill(knots, places);
    Arrays.fill(values, scores);
    return new Warp(knots, values);
  }

  /** Returns a multiple of the sample's loss, and adds that of its gradient. */
  private double add(
      Sample sample,
      LongPredicate keys,
      double[] terms,
      double[] at,
      double factor,
      double[] gradient) {
    int outputs = loss.outputs();
    double[] f = new double[outputs];
    double[] inF = new double[outputs];
    double value = 0;
    for (int i : points(sample, keys).toArray()) {
      int first = i * outputs;
      Arrays.setAll(f, c -> Vectors.dot(at, 0, terms, (first + c) * at.length, at.length));
      for (int label = 0; label < Math.max(2, outputs); label++) {
        double weight = factor * weightOf(sample, i, label);
        if (weight > 0) {
          value += weight * loss.evaluate(f, new double[] {label}, 0, inF);
          for (int k = 0; k < outputs * at.length; k++) {
            gradient[k % at.length] += weight * inF[k / at.length] * terms[first * at.length + k];
          }
        }
      }
    }
    return value;
  }

  /** Returns the weight of a point's rows that have this label. */
  private double weightOf(Sample sample, int point, int label) {
    double[] shares = sample.targets();
    return sample.weights()[point]
        * (isBinary()
            ? label == 1 ? shares[point] : 1 - shares[point]
            : shares[point * loss.outputs() + label]);
  }

  private static IntStream points(Sample sample, LongPredicate keys) {
    return IntStream.range(0, sample.size()).filter(i -> keys.test(sample.keys()[i]));
  }

  /** Returns, for each half of the held-out rows, the calibration of the other half. */
  List<Warp> byHalf() {
    return List.of(fit(key -> Folds.half(key) != 0), fit(key -> Folds.half(key) != 1));
  }

  /** Scores each held-out row under its half's entry. */
  Scores score(List<Warp> byHalf) {
    Scores scores = new Scores(loss);
    for (Sample sample : heldOut) {
      for (int i = 0; i < sample.size(); i++) {
        score(sample, i, byHalf.get(Folds.half(sample.keys()[i])), scores);
      }
    }
    return scores;
  }

  private void score(Sample sample, int point, Warp calibration, Scores scores) {
    double[] f = calibration.apply(Vectors.row(sample.x(), point, loss.outputs()), 1);
    for (int label = 0; label < Math.max(2, loss.outputs()); label++) {
      if (weightOf(sample, point, label) > 0) {
        scores.add(f, new double[] {label}, 0, weightOf(sample, point, label));
      }
    }
  }
}

package representer.optim;

import java.util.Arrays;
import representer.linalg.Vectors;

/** A point of {@link GramLasso}'s problem, and the quadratic's gradient there. */
final class LassoIterate {
  private static final int MOST_ROOT_STEPS = 50;

  /** One matrix for all outputs, or one for each. */
  final double[][][] grams;

  private final int size;
  final int outputs;
  final double l1;
  final double l2;
  private final GramLasso.Penalty[] penalties;

  /** A row an atom. */
  private double[] theta;

  /** An array an output, so that updates vectorise. */
  private double[][] gradient;

  LassoIterate(
      double[][][] grams,
      int outputs,
      double[] theta,
      double[] gradient,
      double l1,
      double l2,
      GramLasso.Penalty[] penalties) {
    this.penalties = penalties;
    this.grams = grams;
    size = grams[0].length;
    this.outputs = outputs;
    this.l1 = l1;
    this.l2 = l2;
    this.theta = theta.clone();
    this.gradient = new double[outputs][size];
    for (int i = 0; i < gradient.length; i++) {
      this.gradient[i % outputs][i / outputs] = gradient[i];
    }
  }

  void copyTo(double[] coefficients, double[] gradients) {
    System.arraycopy(theta, 0, coefficients, 0, theta.length);
    Arrays.setAll(gradients, i -> gradient[i % outputs][i / outputs]);
  }

  double[] coefficients() {
    return theta.clone();
  }

  double norm(int atom) {
    return Vectors.rowNorm(theta, atom, outputs);
  }

  int[] support() {
    int[] support = new int[size];
    int count = 0;
    for (int j = 0; j < size; j++) {
      if (norm(j) > 0) {
        support[count++] = j;
      }
    }
    return Arrays.copyOf(support, count);
  }

  private double l1(int atom) {
    return l1 * penalties[atom].factor();
  }

  /** Returns the whole objective's derivative in one coefficient, given its atom's norm. */
  double derivative(int atom, int output, double norm) {
    return gradient[output][atom]
        + theta[atom * outputs + output] * (norm > 0 ? l2 + l1(atom) / norm : 0);
  }

  /** Returns the greatest distance of an atom's subgradients from 0. */
  double violation() {
    double most = 0;
    for (int j = 0; j < size; j++) {
      double norm = norm(j);
      double squares = 0;
      for (int c = 0; c < outputs; c++) {
        double derivative = derivative(j, c, norm);
        squares += derivative * derivative;
      }
      double distance =
          norm > 0
              ? Math.sqrt(squares)
              : (penalties[j].isNonNegative() ? -gradient[0][j] : Math.sqrt(squares)) - l1(j);
      most = distance > most ? distance : most;
    }
    return most;
  }

  /** Minimises over each atom in turn, and returns the multiplications that it took. */
  double sweep() {
    double[] target = new double[outputs];
    long updates = 1;
    for (int j = 0; j < size; j++) {
      for (int c = 0; c < outputs; c++) {
        double curvature = gram(c)[j][j];
        target[c] = curvature > 0 ? curvature * theta[j * outputs + c] - gradient[c][j] : 0;
      }
      double norm = bestNorm(j, target);
      for (int c = 0; c < outputs; c++) {
        double next = norm > 0 ? target[c] * norm / ((gram(c)[j][j] + l2) * norm + l1(j)) : 0;
        double step = next - theta[j * outputs + c];
        if (step != 0) {
          theta[j * outputs + c] = next;
          Vectors.add(step, gram(c)[j], gradient[c]);
          updates++;
        }
      }
    }
    return (double) updates * size;
  }

  private double[][] gram(int output) {
    return grams[grams.length == 1 ? 0 : output];
  }

  /**
   * Returns an atom's norm r at its own minimum. With curvatures a, it is 0 or the root of |target
   * / ((a + l2) r + l1)| = 1. One over that length is concave, so Newton's steps rise to the root.
   */
  private double bestNorm(int atom, double[] target) {
    double excess =
        (penalties[atom].isNonNegative() ? target[0] : Vectors.rowNorm(target, 0, outputs))
            - l1(atom);
    if (!(excess > 0)) {
      return 0;
    }
    double most = 0;
    for (double[][] gram : grams) {
      most = Math.max(most, gram[atom][atom]);
    }
    double norm = excess / (most + l2);
    for (int iteration = 0; iteration < MOST_ROOT_STEPS && grams.length > 1; iteration++) {
      double square = 0;
      double fall = 0;
      for (int c = 0; c < outputs; c++) {
        double curvature = grams[c][atom][atom] + l2;
        double share = target[c] / (curvature * norm + l1(atom));
        square += share * share;
        fall += share * share * curvature / (curvature * norm + l1(atom));
      }
      double step = (Math.sqrt(square) - 1) * square / fall;
      norm += step > 0 ? step : 0;
      // The next step would be about the square of this one.
      if (!(step > 1e-8 * norm)) {
        break;
      }
    }
    return norm;
  }

  /** Moves to the given coefficients unless the objective is higher there, and says if it did. */
  boolean moveIfLower(double[] next) {
    double[][] nextGradient = Arrays.stream(gradient).map(double[]::clone).toArray(double[][]::new);
    for (int i = 0; i < next.length; i++) {
      if (next[i] != theta[i]) {
        Vectors.add(next[i] - theta[i], gram(i % outputs)[i / outputs], nextGradient[i % outputs]);
      }
    }
    // Each term is a multiple of a step, so the change does not cancel however small it is.
    double change = 0;
    for (int j = 0; j < size; j++) {
      double norms = norm(j) + Vectors.rowNorm(next, j, outputs);
      for (int c = 0, i = j * outputs; c < outputs && norms > 0; c++, i++) {
        change +=
            (next[i] - theta[i])
                * ((gradient[c][j] + nextGradient[c][j]) / 2
                    + (next[i] + theta[i]) * (l2 / 2 + l1(j) / norms));
      }
    }
    if (change <= 0) {
      theta = next;
      gradient = nextGradient;
    }
    return change <= 0;
  }
}

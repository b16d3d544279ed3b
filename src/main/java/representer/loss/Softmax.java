package representer.loss;

import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;

/** The link of classifiers. Two classes have one output, the log odds of the second. */
public final class Softmax {
  private Softmax() {}

  /** Returns one score a class, whose softmax is the classes' probabilities. */
  public static double[] scores(double[] f, int classes) {
    return classes == 2 ? new double[] {0, f[0]} : f;
  }

  /** Writes the softmax of the scores, and returns the log of the sum of their exponentials. */
  public static double softmax(double[] scores, double[] into) {
    int top = Vectors.argMax(scores);
    double largest = scores[top];
    double others = 0;
    for (int c = 0; c < scores.length; c++) {
      into[c] = Math.exp(scores[c] - largest);
      others += c == top ? 0 : into[c];
    }
    double scale = 1 / (1 + others);
    for (int c = 0; c < scores.length; c++) {
      into[c] *= scale;
    }
    return largest + Math.log1p(others);
  }

  /**
   * Returns the most probable class, or of two the second if its probability is above a threshold.
   */
  public static int predictedClass(double[] f, @Nullable Double threshold) {
    if (f.length > 1) {
      return Vectors.argMax(f);
    }
    return (threshold == null ? f[0] > 0 : probabilities(f)[1] > threshold) ? 1 : 0;
  }

  static double[] probabilities(double[] f) {
    double[] probabilities = new double[Math.max(2, f.length)];
    softmax(scores(f, probabilities.length), probabilities);
    return probabilities;
  }

  /** Returns the Kullback-Leibler divergence of the probabilities at g from those at f. */
  public static double divergence(double[] f, double[] g) {
    double[] p = new double[Math.max(2, f.length)];
    double[] before = scores(f, p.length);
    double[] after = scores(g, p.length);
    double shift = softmax(after, p) - softmax(before, p);
    return shift + Vectors.dot(p, Vectors.plus(before, -1, after));
  }
}

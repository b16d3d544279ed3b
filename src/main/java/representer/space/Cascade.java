package representer.space;

import java.io.Serializable;

/**
 * A scaling function or wavelet at any real t. It is exact at the multiples of 1/1024, linear
 * between them, and 0 outside its support. Haar's functions keep their jumps, and are continuous
 * from the right.
 */
public final class Cascade implements Serializable {
  private static final long serialVersionUID = 1;

  /** Table entries to a unit of t. */
  public static final int STEPS = 1024;

  /** The refinement's second eigenvalue is at most 0.69, so this many reach rounding. */
  private static final int POWER_ITERATIONS = 120;

  private final double[] values;
  private final boolean stepped;

  private Cascade(double[] values, boolean stepped) {
    this.values = values;
    this.stepped = stepped;
  }

  /** Tabulates sqrt 2 sum_m taps_m phi(2t - m), for the phi of the low-pass filter. */
  static Cascade of(double[] low, double[] taps) {
    // At the integers, phi is the refinement's fixed point of sum 1.
    double[] phi = new double[low.length];
    phi[low.length == 2 ? 0 : 1] = 1;
    for (int i = 0; i < POWER_ITERATIONS; i++) {
      phi = refine(phi, 1, 1, low);
    }
    for (int steps = 1; steps < STEPS / 2; steps *= 2) {
      phi = refine(phi, steps, 2 * steps, low);
    }
    return new Cascade(refine(phi, STEPS / 2, STEPS, taps), low.length == 2);
  }

  /** Applies the two-scale relation to a table of {@code from} entries a unit. */
  private static double[] refine(double[] phi, int from, int to, double[] taps) {
    double[] next = new double[(taps.length - 1) * to + 1];
    for (int i = 0; i < next.length; i++) {
      for (int m = 0; m < taps.length; m++) {
        int at = 2 * from / to * i - m * from;
        next[i] += at >= 0 && at < phi.length ? Math.sqrt(2) * taps[m] * phi[at] : 0;
      }
    }
    return next;
  }

  public double at(double t) {
    double place = t * STEPS;
    if (!(place >= 0 && place < values.length - 1)) {
      return 0;
    }
    int i = (int) place;
    return stepped ? values[i] : values[i] + (place - i) * (values[i + 1] - values[i]);
  }

  /** Returns the derivative of {@link #at} from the right. */
  public double slope(double t) {
    double place = t * STEPS;
    if (stepped || !(place >= 0 && place < values.length - 1)) {
      return 0;
    }
    int i = (int) place;
    return STEPS * (values[i + 1] - values[i]);
  }
}

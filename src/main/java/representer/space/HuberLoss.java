package representer.space;

/**
 * For each label, r^2 / 2 within its corner and linear beyond.
 *
 * @param centres the labels' medians
 * @param clips how far from its median a label is trusted when choosing a bandwidth
 */
public record HuberLoss(double[] corners, double[] centres, double[] clips) implements Loss {
  /** The corner, in deviations, that keeps 95% efficiency under normal noise. */
  public static final double DEFAULT_CORNER = 1.345;

  /** Turns a median absolute deviation into a normal deviation. */
  public static final double MAD_TO_DEVIATION = 1.482602218505602;

  @Override
  public int outputs() {
    return corners.length;
  }

  /** The labels, clipped so that outliers cannot steer a least-squares stand-in. */
  @Override
  public void target(double[] y, int at, double[] into) {
    for (int c = 0; c < into.length; c++) {
      into[c] = Math.max(centres[c] - clips[c], Math.min(centres[c] + clips[c], y[at + c]));
    }
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double residual = f[c] - y[at + c];
      gradient[c] = Math.max(-corners[c], Math.min(corners[c], residual));
      sum += gradient[c] * (residual - gradient[c] / 2);
    }
    return sum;
  }

  /** Beyond the corner it is 0; that of the quadratic through the same slope is steadier. */
  @Override
  public double curvature(double[] f, double[] target) {
    double sum = 0;
    for (int c = 0; c < f.length; c++) {
      double residual = Math.abs(f[c] - target[c]);
      sum += residual <= corners[c] ? 1 : corners[c] / residual;
    }
    return sum / f.length;
  }

  /** A larger shift would give every residual the same sign. */
  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    double most = 0;
    for (int c = 0; c < f.length; c++) {
      most = Math.max(most, Math.abs(f[c] - y[at + c]));
    }
    return most;
  }
}

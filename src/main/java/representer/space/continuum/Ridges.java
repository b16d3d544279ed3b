package representer.space.continuum;

import java.util.SplittableRandom;
import representer.linalg.Vectors;
import representer.space.dictionary.Atom;
import representer.space.dictionary.PowerAtoms;
import representer.space.dictionary.ReluAtoms;

/**
 * max(0, w . x + b)^power / |w|^power. Polynomials up to that degree are free, so b needs no bound:
 * an atom whose kink misses the rows is one of them.
 *
 * @param scale the features' root mean square deviation
 */
public record Ridges(int power, double scale) implements Continuum {
  @Override
  public int degree() {
    return power;
  }

  @Override
  public boolean isHomogeneous() {
    return true;
  }

  @Override
  public double gain(double[] position) {
    double inverse = 1 / Directions.length(position);
    return power == 1 ? inverse : Math.pow(inverse, power);
  }

  @Override
  public double[] pull(double[] position, double[] byWeights, double byGain) {
    double length = Directions.length(position);
    return Directions.plusSlope(
        byWeights, -power * byGain * gain(position) / (length * length), position);
  }

  @Override
  public void link(double[] values, double[] slopes) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (values[i] + Math.abs(values[i])) * 0.5;
    }
    // A step, without a branch.
    for (int i = 0; i < values.length; i++) {
      slopes[i] = Math.min(1, values[i] * 1e300);
    }
    if (power > 1) {
      for (int i = 0; i < values.length; i++) {
        double lower = power == 2 ? values[i] : values[i] * values[i];
        slopes[i] = power * lower;
        values[i] *= lower;
      }
    }
  }

  @Override
  public double stride(double[] position) {
    return scale;
  }

  @Override
  public double[] draw(SplittableRandom random, double[] point) {
    return Directions.through(random, point, 1);
  }

  /** The mean row, which is 0, lies on the flat side. That keeps the atom's values small. */
  @Override
  public double[] canonical(double[] position) {
    double sign = position[position.length - 1] > 0 ? -1 : 1;
    return Vectors.times(sign / Directions.length(position), position);
  }

  @Override
  public double[] align(double[] position, double[] other) {
    return Directions.facing(position, other);
  }

  @Override
  public Atom atom(double[] position) {
    return new Atom(power == 1 ? new ReluAtoms() : new PowerAtoms(power), position);
  }
}

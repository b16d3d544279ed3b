package representer.space.continuum;

import java.util.SplittableRandom;
import representer.linalg.VectorMath;
import representer.space.dictionary.Atom;
import representer.space.dictionary.BarronAtoms;

/**
 * cos(w . x + phase) / (1 + |w|)^smoothness.
 *
 * @param scale the features' root mean square deviation
 * @param highest about the greatest |w| that the rows can resolve; only draws keep to it
 */
public record Waves(double smoothness, double scale, double highest) implements Continuum {
  @Override
  public double gain(double[] position) {
    return Math.pow(1 + Directions.length(position), -smoothness);
  }

  @Override
  public double[] pull(double[] position, double[] byWeights, double byGain) {
    double length = Directions.length(position);
    double byLength = -smoothness * byGain * gain(position) / (1 + length);
    return Directions.plusSlope(byWeights, length > 0 ? byLength / length : 0, position);
  }

  @Override
  public void link(double[] values, double[] slopes) {
    for (int i = 0; i < values.length; i++) {
      values[i] *= -0.5 / Math.PI;
    }
    VectorMath.sinCos(values, slopes, 1);
  }

  @Override
  public double[] draw(SplittableRandom random, double[] point) {
    return Directions.through(random, point, Directions.between(random, 0.5 / scale, highest));
  }

  @Override
  public double[] align(double[] position, double[] other) {
    double[] near = Directions.facing(position, other).clone();
    int last = near.length - 1;
    near[last] -= Math.PI * Math.rint((near[last] - other[last]) / Math.PI);
    return near;
  }

  @Override
  public Atom atom(double[] position) {
    return new Atom(new BarronAtoms(smoothness), position);
  }
}

package representer.space.dictionary;

import representer.linalg.Vectors;
import representer.space.Units;

/** {@link FourierAtoms} of which each costs (1 + |w|)^smoothness. */
public record BarronAtoms(double smoothness) implements AtomFamily {
  static final String NAME = "barron";

  @Override
  public String name() {
    return NAME + ":" + smoothness;
  }

  @Override
  public double cost(double[] atom) {
    return Math.pow(1 + Math.sqrt(Vectors.dot(atom, 0, atom, 0, atom.length - 1)), smoothness);
  }

  @Override
  public void values(double[] atom, double[] x, int width, int first, double[] into) {
    new FourierAtoms().values(atom, x, width, first, into);
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    return new FourierAtoms().gradient(atom, x);
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    return new FourierAtoms().formula(atom, units);
  }
}

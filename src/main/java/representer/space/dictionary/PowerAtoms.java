package representer.space.dictionary;

import java.util.Arrays;
import representer.space.Units;

/** max(0, w . x + b)^power, with parameters (w, b) and |w| = 1. */
public record PowerAtoms(int power) implements AtomFamily {
  static final String NAME = "power";

  @Override
  public String name() {
    return NAME + ":" + power;
  }

  @Override
  public void values(double[] atom, double[] x, int width, int first, double[] into) {
    new ReluAtoms().values(atom, x, width, first, into);
    Arrays.setAll(into, i -> Math.pow(into[i], power));
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    double height = Affine.at(atom, x, 0);
    return Affine.slope(height > 0 ? power * Math.pow(height, power - 1) : 0, atom);
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    return new Formula("max(0, " + Affine.text(atom, units) + ")^" + power, 1, 0);
  }
}

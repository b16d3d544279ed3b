package representer.space.dictionary;

import java.util.Arrays;
import representer.space.Units;

/** 1 / (1 + exp(-(w . x + b))), with parameters (w, b). */
public record SigmoidAtoms() implements AtomFamily {
  public static final String NAME = "sigmoid";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void values(double[] atom, double[] x, int width, int first, double[] into) {
    Arrays.setAll(into, i -> 1 / (1 + Math.exp(-Affine.at(atom, x, (first + i) * width))));
  }

  @Override
  public double[] gradient(double[] atom, double[] x) {
    double value = new Atom(this, atom).at(x);
    return Affine.slope(value * (1 - value), atom);
  }

  @Override
  public Formula formula(double[] atom, Units units) {
    return new Formula("sigmoid(" + Affine.text(atom, units) + ")", 1, 0);
  }
}

package representer.space.dictionary;

import java.io.Serializable;

/** One function of a family. */
public record Atom(AtomFamily family, double[] parameters) implements Serializable {
  public double at(double[] x) {
    double[] value = new double[1];
    family.values(parameters, x, x.length, 0, value);
    return value[0];
  }

  public double[] gradient(double[] x) {
    return family.gradient(parameters, x);
  }
}

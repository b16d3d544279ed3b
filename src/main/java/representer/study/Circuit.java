package representer.study;

import java.util.List;
import java.util.SplittableRandom;

/** Friedman's second and third functions: the impedance and phase of an alternating current. */
record Circuit(boolean phase) implements Target.Scalar {
  static final TargetFamily IMPEDANCE =
      new TargetFamily(
          "friedman2",
          "The impedance of a circuit, from its resistance, frequency, inductance and capacitance.",
          List.of(),
          settings -> new Circuit(/* phase= */ false));

  static final TargetFamily PHASE =
      new TargetFamily(
          "friedman3",
          "The phase of the circuit of friedman2.",
          List.of(),
          settings -> new Circuit(/* phase= */ true));

  @Override
  public int dimension() {
    return 4;
  }

  @Override
  public double value(double[] x) {
    double reactance = x[1] * x[2] - 1 / (x[1] * x[3]);
    return phase ? StrictMath.atan2(reactance, x[0]) : StrictMath.hypot(reactance, x[0]);
  }

  @Override
  public double[] draw(long index, SplittableRandom random) {
    double[] u = Distribution.CUBE.draw(4, random);
    return new double[] {100 * u[0], Math.PI * (40 + 520 * u[1]), u[2], 1 + 10 * u[3]};
  }
}

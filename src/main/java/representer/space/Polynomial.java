package representer.space;

/** (offset + x.c)^degree. The linear kernel has offset 0 and degree 1. */
record Polynomial(double offset, int degree) implements KernelFormula {
  @Override
  public double value(double dot, double xx, double cc) {
    return power(offset + dot, degree);
  }

  @Override
  public double slope(double dot, double xx, double cc, double dotRate, double xxRate) {
    return diagonalSlope(dot) * dotRate;
  }

  @Override
  public double diagonalSlope(double xx) {
    return degree * power(offset + xx, degree - 1);
  }

  private static double power(double base, int exponent) {
    double product = 1;
    for (int i = 0; i < exponent; i++) {
      product *= base;
    }
    return product;
  }
}

package representer.loss;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import representer.linalg.Vectors;

/** A loss times a positive number, which undoes a change in the rows' total weight. */
record ScaledLoss(Loss base, double factor) implements Loss {

  @Override
  public LossFamily family() {
    return base.family();
  }

  @Override
  public int outputs() {
    return base.outputs();
  }

  @Override
  public void target(double[] y, int at, double[] into) {
    base.target(y, at, into);
  }

  @Override
  public double evaluate(double[] f, double[] y, int at, double[] gradient) {
    double value = base.evaluate(f, y, at, gradient);
    for (int c = 0; c < f.length; c++) {
      gradient[c] *= factor;
    }
    return factor * value;
  }

  @Override
  public void hessian(
      double[] f, double[] y, int at, double[] gradient, double damping, double[] h) {
    base.hessian(f, y, at, Vectors.times(1 / factor, gradient), damping, h);
    Arrays.setAll(h, c -> factor * h[c]);
  }

  @Override
  public double conjugate(double[] g, double[] y, int at) {
    return factor * base.conjugate(Vectors.times(1 / factor, g), y, at);
  }

  @Override
  public double conjugateCurvature(double loss, double squaredGradient) {
    return factor * base.conjugateCurvature(loss / factor, squaredGradient / (factor * factor));
  }

  @Override
  public double smoothness() {
    return factor * base.smoothness();
  }

  @Override
  public double interceptReach(double[] f, double[] y, int at) {
    return base.interceptReach(f, y, at);
  }

  @Override
  public boolean isSquared() {
    return false;
  }

  /** No loss that does takes offsets, and {@link #hessian} could not scale its form. */
  @Override
  public boolean ignoresCommonShift() {
    return false;
  }

  @Override
  public double[] constant(double[] meanTarget) {
    return base.constant(meanTarget);
  }

  @Override
  public double[] firstIntercept() {
    return base.firstIntercept();
  }

  @Override
  public double constantLoss() {
    return factor * base.constantLoss();
  }

  @Override
  public double[] spreads() {
    return base.spreads();
  }

  @Override
  public Loss centred() {
    return new ScaledLoss(base.centred(), factor);
  }

  @Override
  public Optional<OffsetRule> offsetRule() {
    return base.offsetRule();
  }

  @Override
  public double symmetricPower() {
    return base.symmetricPower();
  }

  @Override
  public double curvature() {
    return factor * base.curvature();
  }

  @Override
  public double curvature(double[] f, double[] target) {
    return factor * base.curvature(f, target);
  }

  @Override
  public boolean curvatureNeedsTarget() {
    return base.curvatureNeedsTarget();
  }

  @Override
  public double dispersion(double meanLoss, double meanSquaredGradient) {
    return factor * base.dispersion(meanLoss / factor, meanSquaredGradient / (factor * factor));
  }

  @Override
  public Map<String, Object> details() {
    return base.details();
  }
}

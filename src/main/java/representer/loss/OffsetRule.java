package representer.loss;

import java.io.Serializable;

/**
 * Moves a known term of f into a row's label and weight, so that no solver need know of it: loss(y,
 * f + offset) = weight(offset) loss(label(y, offset), f).
 */
public interface OffsetRule extends Serializable {
  double label(double y, double offset);

  double weight(double offset);

  /** For a loss of the residual alone. */
  record Shift() implements OffsetRule {
    @Override
    public double label(double y, double offset) {
      return y - offset;
    }

    @Override
    public double weight(double offset) {
      return 1;
    }
  }

  /** For a loss under a log link that is homogeneous, to this degree, in the label and the mean. */
  record Rate(double degree) implements OffsetRule {
    @Override
    public double label(double y, double offset) {
      return y * Math.exp(-offset);
    }

    @Override
    public double weight(double offset) {
      return Math.exp(degree * offset);
    }
  }
}

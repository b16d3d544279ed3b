package representer.model.internal;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;

/**
 * Conformal intervals: how far from its prediction a label lies, over its scale, at each level.
 *
 * @param rows the distinct rows that were held out
 * @param radii row k has each label's half-width, for a scale of 1, at level (k + 1) / 1000, as far
 *     as the rows allow
 * @param region where they hold; null for everywhere, as in format 1 or a model that reads no
 *     column
 */
public record Calibration(
    long rows, double[] radii, Residuals residuals, ErrorScale scale, @Nullable Region region)
    implements Serializable {
  public static final int STEPS = 1000;

  public int labels() {
    return residuals.labels();
  }

  /** Says whether every interval is the prediction plus or minus one radius. */
  public boolean hasOneWidth() {
    return scale.isConstant() && residuals.power() == 1;
  }

  public boolean allows(double level) {
    return step(level) * labels() <= radii.length;
  }

  private static int step(double level) {
    return Math.max(1, (int) Math.ceil(level * STEPS - 1e-9));
  }

  /** Returns each label's lower end and then each one's upper, given the scaling's columns. */
  double[] ends(double level, double[] used, double[] predictions) {
    int labels = labels();
    double[] radius = at(level);
    double[] scales = scale.at(residuals.scaleInputs(predictions, used), labels);
    double[] ends = new double[2 * labels];
    for (int c = 0; c < labels; c++) {
      ends[c] = residuals.labelAt(predictions, c, -scales[c] * radius[c]);
      ends[labels + c] = residuals.labelAt(predictions, c, scales[c] * radius[c]);
    }
    return ends;
  }

  /** Returns each label's half-width, at the next whole thousandth. */
  double[] at(double level) {
    if (!(level > 0 && level < 1)) {
      throw new BadInputException(
          "an interval's level must be between 0 and 1, such as 0.9, not " + level);
    }
    int step = step(level);
    int labels = labels();
    int most = radii.length / labels;
    if (!allows(level)) {
      throw BadInputException.of(
          "the model was calibrated on %s rows, which allow levels up to %s: lower --interval%s",
          rows,
          BigDecimal.valueOf(most, 3).stripTrailingZeros(),
          step < STEPS ? Message.of(", or fit with a larger --calibrate") : "");
    }
    return Arrays.copyOfRange(radii, (step - 1) * labels, step * labels);
  }
}

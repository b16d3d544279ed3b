package representer.loss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ErrorsTest {
  private static void assertHas(Map<String, Double> metrics, Map<String, Double> expected) {
    expected.forEach(
        (name, value) -> assertThat(metrics.get(name)).as(name).isCloseTo(value, within(1e-12)));
  }

  /** Row i of 20 has probability (i + 0.5) / 20, and is a positive if i is 19, 17, 12 or 3. */
  private static Map<String, Double> ofTwoClasses(Double threshold) {
    Errors errors = new Errors(new LogisticLoss(new double[] {0.8, 0.2}), threshold);
    for (int i = 0; i < 20; i++) {
      double[] y = {List.of(19, 17, 12, 3).contains(i) ? 1 : 0};
      errors.add(new double[] {Math.log((i + 0.5) / (19.5 - i))}, 0, y, 0, 1);
    }
    return errors.overall();
  }

  @Test
  void aThresholdTradesRecallForPrecision() {
    assertHas(
        ofTwoClasses(null), Map.of("precision", 0.3, "recall", 0.75, "accuracy", 0.6, "lift", 2.5));
    assertHas(
        ofTwoClasses(0.8), Map.of("precision", 0.5, "recall", 0.5, "accuracy", 0.8, "lift", 2.5));
    assertThat(ofTwoClasses(0.99)).doesNotContainKey("precision").containsEntry("recall", 0.0);
  }

  @Test
  void manyClassesCountEqually() {
    Errors errors = new Errors(new LogisticLoss(new double[] {0.2, 0.3, 0.5}), null);
    errors.add(new double[] {1, 0, 0}, 0, new double[] {0}, 0, 3);
    errors.add(new double[] {1, 0, 0}, 0, new double[] {1}, 0, 1);
    errors.add(new double[] {0, 0, 1}, 0, new double[] {2}, 0, 2);
    assertHas(errors.overall(), Map.of("precision", 1.75 / 3, "recall", 2.0 / 3));
  }

  @Test
  void theLiftOfCountsIsOfRatesByExposure() {
    Errors errors = new Errors(new TweedieLoss(1, new double[] {1}, new double[] {1}), null);
    errors.add(new double[] {2}, Math.log(0.5), new double[] {3}, 0, 1);
    errors.add(new double[] {1}, Math.log(1.5), new double[] {3}, 0, 1);
    errors.add(new double[] {0}, Math.log(8), new double[] {4}, 0, 1);
    // The top unit of exposure has 3 + 1 events, and all ten units have 10.
    assertHas(errors.overall(), Map.of("lift", 4.0));
  }

  @Test
  void quantilesAreSortedAndTheirPinballLossIsNotSmoothed() {
    RobustLabels label = new RobustLabels(new double[] {0}, new double[] {1});
    Errors errors =
        new Errors(new QuantileLoss(new double[] {0.1, 0.5}, 10, new double[2], 0, label), null);
    errors.add(new double[] {3, 1}, 0, new double[] {2}, 0, 1);
    assertHas(errors.overall(), Map.of("pinball", 0.3, "mae", 1.0));
    Map<String, Map<String, Double>> each = errors.byOutput(List.of("0.1", "0.5"));
    assertHas(each.get("0.1"), Map.of("pinball", 0.1, "below", 0.0));
    assertHas(each.get("0.5"), Map.of("pinball", 0.5, "below", 1.0));
  }
}

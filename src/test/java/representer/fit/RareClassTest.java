package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.Toy;

/** A class of one row. */
class RareClassTest {
  @ParameterizedTest
  @CsvSource({
    "lasso, ''",
    "lasso, l1-ratio=0.5",
    "lasso, dictionary=hinge size=100",
    "kernel, size=20 bandwidth=1",
    "spline, size=20",
    "measure, ''",
    "network, hidden=4"
  })
  void onePositiveConverges(String method, String options) throws IOException {
    Fitted fitted = Fits.fit(method, Fits.readCase("one-positive.csv"), options);

    assertThat(fitted.summary().converged()).as(fitted.summary().toJson()).isTrue();
    // At the best intercept the mean probability is the class's share.
    double expected = 0;
    for (double logOdds : Fits.predict(fitted, Fits.readCase("one-positive.csv").x())) {
      expected += 1 / (1 + Math.exp(-logOdds));
    }
    assertThat(expected).isCloseTo(1, within(0.05));
  }

  @Test
  void theFoldThatHoldsOutTheOnlyPositiveChargesTheConstantItsShare() throws IOException {
    Toy toy = Fits.readCase("one-positive.csv");
    Summary.Validation validation =
        Objects.requireNonNull(Fits.fit("lasso", toy, "folds=5").summary().validation());
    double entropy = (Math.log(toy.rows()) + 1) / toy.rows();
    assertThat(validation.baseline()).isCloseTo(entropy, within(0.05 * entropy));
    assertThat(validation.error()).isCloseTo(validation.baseline(), within(0.25 * entropy));
  }

  @ParameterizedTest
  @CsvSource({"lasso, ''", "lasso, dictionary=hinge size=40", "kernel, size=20 bandwidth=1"})
  void aThirdClassOfOneRowLeavesValidationToTheOthers(String method, String options) {
    Toy two = Toy.classification(200, 2, 2, 1);
    Toy three = Toy.of(two.x(), two.y(), 3).withY(i -> i == 0 ? new double[] {2} : two.y()[i]);

    Summary.Validation validation =
        Objects.requireNonNull(Fits.fit(method, three, options).summary().validation());

    assertThat(validation.baseline()).isCloseTo(Math.log(2), within(0.03));
    assertThat(validation.error()).isLessThan(Math.log(2) + 0.03);
  }
}

package representer.study.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class OracleTest {
  private static final Oracle ORACLE = new Oracle(1e-8, 1, 4);

  private static Oracle.Choice<Double> search(Oracle oracle, DoubleUnaryOperator riskAtLog) {
    return oracle.search(() -> 1e-12, Math::log10, riskAtLog::applyAsDouble);
  }

  /** The risk is level far above its least, as when lambda leaves nothing but the null model. */
  @Test
  void findsTheGridsBestFromAnyStart() {
    for (int k = -31; k < 0; k++) {
      double best = k / 4.0;
      Oracle.Choice<Double> choice =
          search(ORACLE, at -> 1 + Math.pow(Math.min(at - best, 1.5), 2));
      assertThat(choice.fit()).isCloseTo(best, within(1e-9));
      assertThat(choice.atEdge()).isFalse();
    }
  }

  @Test
  void flagsAGridThatMissesTheBest() {
    assertThat(search(ORACLE, at -> 10 + at)).isEqualTo(new Oracle.Choice<>(-8.0, true));
    assertThat(search(ORACLE, at -> 1 - at)).isEqualTo(new Oracle.Choice<>(0.0, true));
    assertThat(search(ORACLE, at -> 1).atEdge()).isTrue();
  }

  @Test
  void withoutARangeItStartsFromValidationsChoice() {
    assertThat(search(new Oracle(0, 0, 3), at -> 1 + Math.abs(at + 14 - 1 / 3.0)).fit())
        .isCloseTo(-14 + 1 / 3.0, within(1e-9));
  }
}

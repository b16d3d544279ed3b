package representer.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.BadInputException;

class SettingsTest {
  private static final Option<Double> RATE = Option.positive("rate", Option.AUTO, "");
  private static final Option<Integer> SIZE = Option.integer("size", 1, 5000, "3", "");
  private static final Option<Boolean> FAST = Option.toggle("fast", true, "");
  private static final List<Option<?>> ALL = List.of(RATE, SIZE, FAST);

  @Test
  void valuesAreReadAsPeopleTypeThem() {
    Settings settings = Settings.of(ALL, Map.of("rate", " AUTO", "size", "1e3", "fast", "False"));
    assertThat(settings.find(RATE)).isEmpty();
    assertThat(settings.get(SIZE)).isEqualTo(1000);
    assertThat(settings.get(FAST)).isFalse();
    assertThat(Settings.of(ALL, Map.of()).asText())
        .containsExactly(
            Map.entry("rate", "auto"), Map.entry("size", "3"), Map.entry("fast", "true"));
  }

  @ParameterizedTest
  @CsvSource({
    "rate,0",
    "rate,NaN",
    "rate,1d",
    "rate,1e999",
    "rate,'0,5'",
    "size,2.5",
    "size,5001",
    "size,auto",
    "fast,1",
    "other,1"
  })
  void anythingElseIsRefusedByName(String name, String text) {
    assertThatThrownBy(() -> Settings.of(ALL, Map.of(name, text)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--" + name);
  }
}

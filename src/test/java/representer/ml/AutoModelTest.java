package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.BadInputException;

class AutoModelTest {
  @Test
  void itNeedsNoParamsAndSurvivesSaving(@TempDir Path folder) throws IOException {
    String path = folder.resolve("model").toString();
    new AutoModel().fit(Frames.table()).save(path);
    AutoModelModel model = AutoModelModel.load(path);

    assertThat(model.summary().toJson()).contains("\"stack\"");
    assertThat(model.predict(Frames.POINT)).isCloseTo(Math.sin(0.6) + 0.16, within(0.05));
  }

  @Test
  void aPenaltyIsRefusedByItsParamsName() {
    assertThatThrownBy(() -> new AutoModel().setRegParam(0.1).fit(Frames.table()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("AutoModel", "regParam");
  }
}

package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdditiveStageTest {
  @Test
  void fitsCurvesThatSurviveSaving(@TempDir Path folder) throws IOException {
    String path = folder.resolve("model").toString();
    new Additive().setRegParam(1e-5).setPairs(1).fit(Frames.table()).save(path);
    AdditiveModel model = AdditiveModel.load(path);
    assertThat(model.getPairs()).isEqualTo(1);
    assertThat(model.summary().converged()).isTrue();
    assertThat(model.predict(Frames.POINT)).isCloseTo(Math.sin(0.6) + 0.16, within(0.05));
  }
}

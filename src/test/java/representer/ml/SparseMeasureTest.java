package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparseMeasureTest {
  @Test
  void fitsANetworkThatSurvivesSaving(@TempDir Path folder) throws IOException {
    String path = folder.resolve("model").toString();
    new SparseMeasure()
        .setRegParam(1e-4)
        .setMaxAtoms(30)
        .setTol(1e-2)
        .fit(Frames.table())
        .save(path);
    SparseMeasureModel model = SparseMeasureModel.load(path);
    assertThat(model.getMaxAtoms()).isEqualTo(30);
    assertThat(model.summary().atoms()).isBetween(1L, 30L);
    assertThat(model.predict(Frames.POINT)).isCloseTo(Math.sin(0.6) + 0.16, within(0.05));
  }
}

package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReluNetworkTest {
  @Test
  void twoWorkersFitANetworkThatSurvivesSaving(@TempDir Path folder) throws IOException {
    String path = folder.resolve("model").toString();
    new ReluNetwork()
        .setRegParam(1e-4)
        .setHidden("16,16")
        .setWorkers(2)
        .setEpochs(400)
        .setLocalSteps(100)
        .setMaxIter(1)
        .fit(Frames.table())
        .save(path);

    ReluNetworkModel model = ReluNetworkModel.load(path);

    assertThat(model.getHidden()).isEqualTo("16,16");
    assertThat(model.summary().atoms()).isBetween(2L, 32L);
    assertThat(model.predict(Frames.POINT)).isCloseTo(Math.sin(0.6) + 0.16, within(0.05));
  }
}

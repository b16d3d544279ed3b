package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import representer.data.LocalStore;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;

/** A lasso saved in format version 1, with every family of atoms. Never regenerate it. */
class AtomsFixtureTest {
  @Test
  void scoresAsItDid() throws IOException {
    Path folder = Path.of("src/test/resources/models/v1/atoms");
    assertThat(Model.load(folder).predict(0.3, -1.1).values())
        .containsExactly(new double[] {0.3171274924318017, -1.0935724226987527}, within(1e-9));
    Fitted fitted = ModelFolder.load(new LocalStore(folder));
    assertThat(fitted.function().termsOnPath(0, fitted.units())).hasSize(1);
    assertThat(fitted.function().terms(fitted.units())).hasSize(1 + (int) fitted.summary().atoms());
  }
}

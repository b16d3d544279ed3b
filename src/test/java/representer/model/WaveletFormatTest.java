package representer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import representer.data.LocalStore;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.model.internal.Term;

/** The fixture is Haar's fit to 1, 1, 6, 2 at x = 0 to 3 and threshold 1. Never regenerate it. */
class WaveletFormatTest {
  private static final Path FOLDER = Path.of("src/test/resources/models/v1/wavelet");

  @Test
  void version1ScoresAsItDid() throws IOException {
    Model model = Model.load(FOLDER);
    assertThat(model.summary().method()).isEqualTo("wavelet");
    assertThat(model.predict(-1.0).value()).isCloseTo(1, within(1e-12));
    assertThat(model.predict(2.0).value()).isCloseTo(6 - Math.sqrt(0.5), within(1e-12));
    assertThat(model.predict(2.5).value()).isCloseTo(4, within(1e-12));
  }

  @Test
  void version1KeepsItsTerms() throws IOException {
    Fitted fitted = ModelFolder.load(new LocalStore(FOLDER));
    assertThat(fitted.function().terms(fitted.units()))
        .extracting(Term::atom)
        .containsExactly("haar(level 1, x0 near 3)");
  }
}

package representer.method.sparse.lasso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.rows.LocalRows;
import representer.rows.SparseToys;
import representer.rows.Toy;

/** The fits of lasso_peers.py and lasso_glm_peer.R, in src/test/python. */
class LassoPeerTest {
  private static final Path PEERS = Path.of("src/test/resources/peers");

  private static Toy table(int labels) throws IOException {
    return Lassos.table(
        Files.readAllLines(PEERS.resolve("lasso-table.csv")).stream()
            .map(line -> Lassos.numbers(line, ",", 0, 14))
            .toArray(double[][]::new),
        12,
        labels);
  }

  /** Fits the table dense and sparse, which take different solvers. */
  private static List<Summary> fits(Toy toy, String options) {
    return Stream.of(toy.table(), SparseToys.table(toy, 16, LocalRows::new))
        .map(table -> Fits.fit(new LassoMethod(), table, options + " standardize=false tol=1e-8"))
        .map(Fitted::summary)
        .toList();
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/peers/lasso-glm.csv")
  void logLinksMatchGlmnet(String loss, double lambda, double objective) throws IOException {
    Toy numbers = table(1);
    DoubleUnaryOperator label =
        switch (loss) {
          case "poisson" -> y -> Math.floor(Math.exp(y / 3));
          case "gamma" -> y -> Math.exp(y / 3);
          default -> y -> Math.max(0, y);
        };
    Toy toy = numbers.withY(i -> new double[] {label.applyAsDouble(numbers.y()[i][0])});

    for (Summary fit : fits(toy, "loss=%s lambda=%s".formatted(loss, lambda))) {
      assertThat(fit.converged()).isTrue();
      assertThat(fit.objective()).isCloseTo(objective, withinPercentage(1e-5));
      assertThat(fit.objective() * (1 - fit.gap())).isLessThanOrEqualTo(objective * (1 + 1e-11));
    }
  }

  /** Smoothing adds at most a quarter of itself to a row's loss. */
  @ParameterizedTest
  @CsvFileSource(resources = "/peers/lasso-quantiles.csv")
  void quantilesMatchALinearProgramme(double level, double lambda, double objective)
      throws IOException {
    for (double smoothing : new double[] {0.03, 0.001}) {
      String options =
          "loss=quantile quantiles=%s lambda=%s quantile-smoothing=%s"
              .formatted(level, lambda, smoothing);
      for (Summary fit : fits(table(1), options)) {
        assertThat(fit.converged()).isTrue();
        assertThat(fit.objective()).isBetween(objective, objective + smoothing / 4);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "lasso, 1, lambda=0.03",
    "net, 1, lambda=0.03 l1-ratio=0.4",
    "origin, 1, lambda=0.03 intercept=false",
    "shared, 2, lambda=0.12 l1-ratio=0.8",
    "logistic, 1, lambda=0.03 l1-ratio=0.7"
  })
  void coefficientsMatch(String name, int labels, String options) throws IOException {
    Toy numbers = table(labels);
    Toy toy =
        name.equals("logistic")
            ? Toy.of(
                numbers.x(),
                numbers.withY(i -> new double[] {numbers.y()[i][0] > 0 ? 1 : 0}).y(),
                2)
            : numbers;
    String expected =
        Files.readAllLines(PEERS.resolve("lasso-fits.csv")).stream()
            .filter(line -> line.startsWith(name + ","))
            .findFirst()
            .orElseThrow();

    assertThat(Lassos.coefficients(Lassos.fit(toy, options + " standardize=false tol=1e-11")))
        .containsExactly(Lassos.numbers(expected, ",", 1, 1 + 13 * labels), within(1e-7));
  }
}

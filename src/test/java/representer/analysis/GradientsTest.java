package representer.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import representer.fit.Fits;
import representer.fit.Method;
import representer.linalg.Vectors;
import representer.method.Methods;
import representer.model.internal.Fitted;
import representer.model.internal.FittedFunction;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;
import representer.rows.ShippedRows;
import representer.rows.Toy;

/** The gradient outer product of every method, against finite differences and closed forms. */
class GradientsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kernel  | 3 | 0 | kernel=gaussian bandwidth=2 lambda=1e-3 | RKHS of the gaussian
          kernel  | 3 | 3 | kernel=matern bandwidth=2 lambda=1e-2 size=40 | RKHS of the matern
          kernel  | 3 | 0 | kernel=laplace bandwidth=2 lambda=1e-3 metric-rounds=1 | laplace
          kernel  | 3 | 0 | kernel=ntk,gaussian bandwidth=3 lambda=1e-3 | ntk
          kernel  | 3 | 0 | kernel=sinc bandwidth=1 lambda=1e-3 | sinc
          kernel  | 3 | 0 | kernel=linear lambda=1e-3 | linear
          kernel  | 3 | 3 | approximation=features size=41 bandwidth=2 lambda=1e-2 | RKHS
          lasso   | 3 | 0 | dictionary=linear,relu,fourier size=60 lambda=1e-2 | dictionary
          lasso   | 3 | 2 | dictionary=hinge,gaussian size=60 lambda=1e-2 | dictionary
          spline  | 1 | 0 | lambda=1e-3 | Sobolev H^2
          spline  | 1 | 0 | penalty=tv order=3 lambda=1e-3 | BV^3
          spline  | 2 | 0 | lambda=1e-3 | Sobolev H^2
          spline  | 3 | 0 | lambda=1e-3 | Duchon
          wavelet | 1 | 0 | wavelet=db4 | Besov
          measure | 2 | 0 | lambda=3e-2 | Radon BV^2
          measure | 2 | 0 | atoms=sigmoid lambda=3e-2 | Barron
          """)
  void everyMethodAgreesWithFiniteDifferences(
      String name, int width, int classes, String options, String space) {
    Method method = Methods.named(name).orElseThrow();
    Toy toy =
        classes == 0 ? Toy.regression(80, width, 1) : Toy.classification(80, width, classes, 1);
    Fitted fitted = Fits.fit(method, toy.table(), options);
    Toy fresh = Toy.regression(50, width, 2).withWeights(i -> i % 3);
    Inspection inspection =
        Inspection.of(fitted, fresh.table(7, blocks -> new ShippedRows(blocks, 3)));

    assertThat(inspection.space().name()).contains(space);
    assertThat(inspection.norm()).isEqualTo(fitted.summary().norm());
    Gradients gradients = inspection.gradients();
    RealMatrix product = outerProduct(fitted, fresh);
    EigenDecomposition expected = new EigenDecomposition(product);
    double trace = product.getTrace();
    assertThat(trace).isPositive();
    assertThat(Arrays.stream(gradients.singularValues()).map(value -> value * value).toArray())
        .containsExactly(expected.getRealEigenvalues(), within(1e-5 * trace));
    assertThat(gradients.shares())
        .containsExactly(
            IntStream.range(0, width).mapToDouble(j -> product.getEntry(j, j) / trace).toArray(),
            within(1e-5));
    assertThat(
            Math.abs(
                Vectors.dot(gradients.directions().get(0), expected.getEigenvector(0).toArray())))
        .isCloseTo(1, within(1e-6));
    assertThat(inspection.toJsonObject().keySet())
        .contains("space", "norm", "terms", "indexRank", "gradientSingularValues");
  }

  private static RealMatrix outerProduct(Fitted fitted, Toy toy) {
    int width = toy.x()[0].length;
    double weight = Arrays.stream(toy.weights()).sum();
    FittedFunction f = fitted.function();
    RealMatrix sum = MatrixUtils.createRealMatrix(width, width);
    for (int i = 0; i < toy.rows(); i++) {
      double[][] slopes = new double[width][];
      for (int j = 0; j < width; j++) {
        double[] x = fitted.scaling().apply(toy.x()[i].clone());
        x[j] += 1e-6;
        double[] above = f.at(x);
        x[j] -= 2e-6;
        slopes[j] = Vectors.times(1 / 2e-6, Vectors.plus(above, -1, f.at(x)));
      }
      RealMatrix jacobian = MatrixUtils.createRealMatrix(slopes);
      sum =
          sum.add(
              jacobian.multiply(jacobian.transpose()).scalarMultiply(toy.weights()[i] / weight));
    }
    return sum;
  }

  @Test
  void theIndexRankCountsValuesAboveOnePercent() {
    Network network =
        Nets.of(new Layer(new double[] {0, 4, 0, 0.05, 0, 0, 0, 0, 0.03}, new double[3], false));
    Toy toy = Nets.rows(network, 20, 1);
    Gradients gradients = Inspection.of(Nets.model(network, toy), toy.table()).gradients();
    assertThat(gradients.singularValues())
        .containsExactly(new double[] {4, 0.05, 0.03}, within(1e-12));
    assertThat(gradients.indexRank()).isEqualTo(2);
    assertThat(gradients.directions()).hasSize(2);
    assertThat(gradients.directions().get(0)).containsExactly(new double[] {0, 1, 0}, within(1e-9));
  }

  @Test
  void aSketchIsExactAtLowRank() {
    Network network = Nets.random("600 3 20r 1", 1);
    Toy toy = Nets.rows(network, 60, 1);
    Fitted fitted = Nets.model(network, toy);
    Gradients gradients =
        Inspection.of(fitted, toy.table(16, blocks -> new ShippedRows(blocks, 2))).gradients();
    assertThat(gradients.sketched()).isTrue();
    assertThat(gradients.indexRank()).isEqualTo(3);
    assertThat(gradients.missedShare()).isLessThan(1e-9);
    RealMatrix all = stackedGradients(network, toy);
    double[] squares = new EigenDecomposition(all.multiply(all.transpose())).getRealEigenvalues();
    for (int i = 0; i < 3; i++) {
      assertThat(gradients.singularValues()[i]).isCloseTo(Math.sqrt(squares[i]), within(1e-7));
      double[] along = all.operate(gradients.directions().get(i));
      assertThat(Vectors.dot(along, along)).isCloseTo(squares[i], within(1e-7));
    }
  }

  @Test
  void aSketchSaysWhatItMissed() {
    int outputs = 150;
    double[] weights = Nets.normal(new SplittableRandom(1), outputs * 600, 1);
    Network network = Nets.of(new Layer(weights, new double[outputs], false));
    Toy toy = Nets.rows(network, 4, 1);
    Gradients gradients = Inspection.of(Nets.model(network, toy), toy.table()).gradients();
    double[] values = gradients.singularValues();
    assertThat(gradients.missedShare())
        .isBetween(0.05, 0.3)
        .isCloseTo(1 - Vectors.dot(values, values) / Vectors.dot(weights, weights), within(1e-9));
  }

  private static RealMatrix stackedGradients(Network network, Toy toy) {
    return MatrixUtils.createRealMatrix(
            Arrays.stream(toy.x()).map(network::jacobian).toArray(double[][]::new))
        .scalarMultiply(1 / Math.sqrt(toy.rows()));
  }

  @Test
  void aConstantHasNoDirections() {
    Toy toy = Toy.regression(20, 2, 1).withY(i -> new double[] {3});
    Inspection inspection = Inspection.of(Fits.kernel(toy, ""), toy.table());
    assertThat(inspection.space().name()).isEqualTo("the constants");
    assertThat(inspection.gradients().indexRank()).isZero();
    assertThat(inspection.toJson()).doesNotContain("NaN");
  }

  @Test
  void aLinearKernelShowsItsSlopesInTheTablesUnits() {
    double[][] x = Toy.regression(40, 2, 1).mapX(row -> Vectors.times(10, row)).x();
    Toy toy = Toy.of(x, x, 0).withY(i -> new double[] {5 + 2 * x[i][0] - 3 * x[i][1]});
    assertThat(
            Inspection.of(Fits.kernel(toy, "kernel=linear lambda=1e-9")).terms().stream()
                .mapToDouble(term -> term.coefficients().get(0))
                .toArray())
        .containsExactly(new double[] {5, 2, -3}, within(1e-5));
  }
}

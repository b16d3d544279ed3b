package representer.space.dictionary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.fit.Fits;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.method.sparse.lasso.LassoMethod;
import representer.model.internal.Fitted;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.Toy;
import representer.space.Cascade;
import representer.space.Units;
import representer.space.Wavelet;

class WaveletAtomsTest {
  /** Two features, on [-2, 2] and [-1, 1]. */
  private static LocalDictionary dictionary(String wavelet, int size) {
    Settings settings = Settings.of(List.of(Wavelet.OPTION), Map.of("wavelet", wavelet));
    double[] highs = {2, 1};
    return (LocalDictionary)
        WaveletAtoms.dictionary(
            new Domain(
                new double[2],
                highs,
                new double[] {-2, -1},
                highs,
                highs,
                false,
                size,
                0,
                settings));
  }

  @ParameterizedTest
  @ValueSource(strings = {"haar", "db2", "sym8"})
  void theEntriesListedAreEveryAtomsValue(String name) {
    LocalDictionary dictionary = dictionary(name, 400);
    Toy toy = Toy.regression(30, 2, 1);
    toy.x()[0] = new double[] {-2, 1};
    toy.x()[1] = new double[] {0, 0.5};
    double[] listed = dictionary.entries(toy.blocks(30).get(0)).toDense();
    int size = (int) dictionary.size();
    assertThat(size).isBetween(260, 540);
    assertThat(listed)
        .isEqualTo(
            IntStream.range(0, 30 * size)
                .mapToDouble(cell -> dictionary.atom(cell % size).at(toy.x()[cell / size]))
                .toArray());
  }

  @Test
  void theLocalDesignAgreesWithTiles() {
    LocalDictionary dictionary = dictionary("sym4", 400);
    long[] indices = LongStream.range(0, 60).map(i -> i * 37 % dictionary.size()).toArray();
    Block block = Toy.regression(300, 2, 1).blocks(300).get(0);
    double[] numbers = new SplittableRandom(2).doubles(600).toArray();
    try (Arena arena = new Arena()) {
      List<Atom> atoms = Arrays.stream(indices).mapToObj(dictionary::atom).toList();
      assertThat(products(dictionary.design(indices, Precision.DOUBLE, arena), block, numbers))
          .containsExactly(
              products(new TiledDesign(atoms, Precision.DOUBLE, arena), block, numbers),
              within(1e-11));
    }
  }

  private static double[] products(Design design, Block block, double[] numbers) {
    double[] correlations = new double[120];
    double[] gram = new double[3600];
    design.correlate(block, numbers, 2, correlations);
    design.square(block, Arrays.copyOf(numbers, 300), 0, gram);
    return Stream.of(design.combine(block, Arrays.copyOf(numbers, 120), 2), correlations, gram)
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  @Test
  void anAtomIsItsFormulaAndHoldsItsValueBeyondTheRange() {
    // Each of 3 shifts of phi, 3 and 4 of psi at levels 0 and 1, then k = -2 onwards at level 2.
    Atom atom = dictionary("db2", 100).atom(3 + 3 + 4 + 4);
    Units units = new Units(List.of("age", "other"), new double[] {40, 0}, new double[] {10, 1});
    assertThat(atom.family().formula(atom.parameters(), units).text())
        .isEqualTo("db2.psi((age - 40) / 10)");
    Cascade psi = Wavelet.named("db2").psi();
    assertThat(atom.at(new double[] {1.3, 0})).isCloseTo(psi.at(1.3), within(1e-6));
    assertThat(atom.gradient(new double[] {1.3, 0})).containsExactly(psi.slope(1.3), 0);
    assertThat(atom.at(new double[] {1e300, 0})).isCloseTo(psi.at(2), within(1e-6));
    assertThat(atom.gradient(new double[] {3, 0})).containsOnly(0);
  }

  @Test
  void noAtomExceedsTheReachAndTheSizeIsBounded() {
    LocalDictionary huge = dictionary("haar", Integer.MAX_VALUE);
    assertThat(huge.size()).isEqualTo(1 << 22);
    for (int n = 2; n <= 20; n++) {
      for (Wavelet wavelet : List.of(Wavelet.named("db" + n), Wavelet.named("sym" + n))) {
        assertThat(
                Stream.of(wavelet.phi(), wavelet.psi())
                    .flatMapToDouble(
                        shape ->
                            IntStream.range(0, wavelet.support() * Cascade.STEPS)
                                .mapToDouble(i -> Math.abs(shape.at((double) i / Cascade.STEPS))))
                    .max()
                    .orElseThrow())
            .isBetween(0.5, huge.reach());
      }
    }
  }

  private static double spiky(double[] x) {
    return 5 * Math.exp(-Math.abs(x[0] - 0.3) / 0.03) + (x[1] > -0.7 ? 2 : 0);
  }

  @Test
  void theLassoRecoversASpikeAndAJumpFromUnevenRows() {
    Toy noise = Toy.regression(1500, 2, 1);
    Toy uneven = noise.mapX(x -> new double[] {x[0] * Math.abs(x[0]) / 2, x[1]});
    Toy toy =
        uneven.withY(
            i -> new double[] {spiky(uneven.x()[i]) + noise.y()[i][0] - Toy.truth(noise.x()[i])});
    Fitted fitted =
        Fits.fit(
            new LassoMethod(), toy.table(), "dictionary=wavelet wavelet=db2 size=2000 lambda=4e-4");
    assertThat(fitted.summary().converged()).isTrue();
    assertThat(fitted.summary().atoms()).isLessThan(200);
    double[][] fresh = Toy.points(2000, 2, 9);
    double[] truth = Arrays.stream(fresh).mapToDouble(WaveletAtomsTest::spiky).toArray();
    assertThat(Fits.rms(Fits.predict(fitted, fresh), truth)).isLessThan(0.12);
    assertThat(fitted.outputs(new double[] {0.3, -1.5})[0]).isGreaterThan(4);
  }
}

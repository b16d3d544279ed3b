package representer.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import representer.analysis.Inspection;
import representer.linalg.RowMajor;
import representer.method.Methods;
import representer.method.sparse.measure.MeasureMethod;
import representer.model.Model;
import representer.model.internal.Composed;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.model.internal.Summary;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.ShippedRows;
import representer.rows.TestCluster;
import representer.rows.Toy;
import representer.rows.sample.Folds;
import representer.store.LocalStore;
import representer.table.CellRules;
import representer.table.Input;
import representer.table.SchemeColumns;
import representer.table.Table;

/** Target and count coding, of a table whose features are a time, a number and a category. */
class LevelCodingTest {
  /** The tests' categories of more levels than this come as positions. */
  private static final int MOST_INDICATORS = 100;

  private static final Method LASSO = Transforming.coding("lasso");
  private static final String UNSCALED = "standardize=false intercept=false";
  private static final String KERNEL = "approximation=nystrom size=100 kernel=laplace bandwidth=4";

  private static Rows shipped(List<Block> blocks) {
    return new ShippedRows(blocks, 3);
  }

  /** Its toy has the level's position as its third feature. */
  private record Shops(Toy toy, int levels) {
    /** The label is the number, plus unit noise, plus the level's effect. */
    static Shops of(int rows, int levels, double effect, long seed) {
      SplittableRandom random = new SplittableRandom(seed);
      double[][] x = new double[rows][];
      Arrays.setAll(x, i -> new double[] {i % 4000, random.nextGaussian(), random.nextInt(levels)});
      double[][] y = new double[rows][];
      Arrays.setAll(
          y, i -> new double[] {x[i][1] + effect * Math.sin(x[i][2]) + random.nextGaussian()});
      return new Shops(Toy.of(x, y, 0), levels);
    }

    Shops with(Toy other) {
      return new Shops(other, levels);
    }

    static String name(double level) {
      return "s%05d".formatted((int) level);
    }

    Input input() {
      List<String> names = IntStream.range(0, levels).mapToObj(Shops::name).toList();
      Input input = Input.pending("shop", Input.CATEGORY, names, null, CellRules.USUAL);
      return levels > MOST_INDICATORS
          ? input.withFills(List.of(), Input.Imputation.PRIOR)
          : input.withFills(Collections.nCopies(levels, 1.0 / levels), Input.Imputation.LEVELS);
    }

    Toy encoded() {
      Input input = input();
      return toy.mapX(
          row -> {
            double[] x = Arrays.copyOf(row, 2 + input.width());
            input.encode(name(row[2]), x, 2);
            return x;
          });
    }

    Table table(Function<List<Block>, Rows> layout) {
      Table table = encoded().table(300, layout);
      List<String> features = new ArrayList<>(List.of("x0", "x1"));
      features.addAll(input().features());
      return table.withColumns(table.columns().with(features, List.of(input())));
    }

    Table table() {
      return table(LocalRows::new);
    }

    private double[] residuals(Fitted fitted) {
      Toy scored =
          !fitted.columns().inputs().isEmpty()
              ? encoded()
              : fitted.scaling().width() == 2 ? without() : withNoise();
      double[] predicted = Fits.predict(fitted, scored.x());
      Arrays.setAll(predicted, i -> predicted[i] - toy.y()[i][0]);
      return predicted;
    }

    double error(Fitted fitted) {
      return Fits.rms(residuals(fitted), new double[toy.rows()]);
    }

    double coverage(Fitted fitted, double level) {
      double radius = fitted.radii(level)[0];
      return Arrays.stream(residuals(fitted)).filter(r -> Math.abs(r) <= radius).count()
          / (double) toy.rows();
    }

    /** Has two features of noise in place of the category. */
    Toy withNoise() {
      SplittableRandom random = new SplittableRandom(Double.doubleToLongBits(toy.y()[0][0]));
      return toy.mapX(
          row -> new double[] {row[0], row[1], random.nextGaussian(), random.nextGaussian()});
    }

    Toy without() {
      return toy.mapX(row -> Arrays.copyOf(row, 2));
    }
  }

  private static Table related(Table table, String scheme) {
    boolean groups = scheme.contains("groups");
    boolean times = scheme.contains("time");
    Rows rows =
        table
            .rows()
            .map(
                block -> {
                  double[] numbers = RowMajor.columns(block.x(), new int[] {0}, block.width());
                  Block timed = times ? block.withTimes(numbers) : block;
                  return groups
                      ? timed.withGroups(
                          Arrays.stream(numbers).mapToLong(i -> (long) i % 200).toArray())
                      : timed;
                });
    return table.withScheme(
        rows, table.folds(), new SchemeColumns(groups ? "g" : null, times ? "x0" : null));
  }

  private static Prepared prepare(Table table, String options) {
    return Prepared.of(LASSO, table, Fits.settings(LASSO, UNSCALED + " " + options));
  }

  private static Block gather(Problem problem) {
    List<Block> blocks = LocalRows.gather(problem.rows()).blocks();
    return new Block(
        blocks.stream().flatMapToDouble(block -> Arrays.stream(block.x())).toArray(),
        blocks.stream().flatMapToDouble(block -> Arrays.stream(block.y())).toArray(),
        blocks.stream().flatMapToDouble(block -> Arrays.stream(block.weights())).toArray(),
        blocks.stream().flatMapToInt(block -> Arrays.stream(block.folds())).toArray());
  }

  /** Each level has a slope of its own, which its mean label does not show. */
  @Test
  void networksLearnAVectorForEachCommonLevel() {
    UnaryOperator<Shops> sloped =
        shops ->
            shops.with(
                shops
                    .toy()
                    .withY(
                        i ->
                            new double[] {
                              shops.toy().x()[i][1] * Math.sin(shops.toy().x()[i][2])
                            }));
    Fitted fitted =
        Fits.fit(
            Methods.named("network").orElseThrow(),
            sloped.apply(Shops.of(6000, 120, 0, 1)).table(),
            "embed=true hidden=32,32 members=2 epochs=10");

    // Without the slopes the error is 0.7.
    assertThat(sloped.apply(Shops.of(1000, 120, 0, 2)).error(fitted)).isLessThan(0.15);
  }

  @Test
  void aMeasureCodesManyLevelsUnlessItIsGivenItsLambda() {
    Table table = Shops.of(600, 40, 2, 1).table();
    Method measure = new MeasureMethod();
    assertThat(Prepared.of(measure, table, Fits.settings(measure, "lambda=0.1")).transforms())
        .isEmpty();
    Fitted fitted = Fits.fit(measure, table, "path-length=3 min-ratio=0.3");
    assertThat(fitted.function()).isInstanceOf(Composed.class);
    assertThat(fitted.summary().validation().error())
        .isLessThan(0.75 * fitted.summary().validation().baseline());
  }

  @Test
  void fewLevelsStayIndicators() {
    assertThat(prepare(Shops.of(300, 32, 1, 1).table(), "").transforms()).isEmpty();
    assertThat(prepare(Shops.of(300, 33, 1, 1).table(), "").problem().table().columns().features())
        .containsExactly("x0", "x1", "mean(y0 by shop)", "logcount(shop)");
  }

  @ParameterizedTest
  @CsvSource({"60, 0", "150, 0", "60, 2", "150, 3"})
  void theModelHoldsShrunkMeansAndCounts(int levels, int classes) {
    Shops numbers = Shops.of(3000, levels, 2, 1);
    Toy plain = numbers.toy().withWeights(i -> 1 + i % 3);
    Toy toy =
        classes == 0
            ? plain
            : new Toy(
                plain.x(),
                plain
                    .withY(
                        i -> new double[] {Math.min(classes - 1, (int) Math.abs(plain.y()[i][0]))})
                    .y(),
                plain.weights(),
                plain.folds(),
                classes);
    Prepared prepared = prepare(numbers.with(toy).table(LevelCodingTest::shipped), "");
    Toy encoded = numbers.encoded();
    double total = Arrays.stream(toy.weights()).sum();
    double[] last = new double[toy.rows()];
    Arrays.setAll(last, i -> classes == 0 ? toy.y()[i][0] : toy.y()[i][0] == classes - 1 ? 1 : 0);
    double prior =
        IntStream.range(0, toy.rows()).mapToDouble(i -> toy.weights()[i] * last[i]).sum() / total;

    // code = S / (deviation (W + m)), so S / code is one line in W, with a positive intercept.
    List<double[]> points = new ArrayList<>();
    for (int row = 0; row < 40; row++) {
      double level = toy.x()[row][2];
      int[] own = IntStream.range(0, toy.rows()).filter(i -> toy.x()[i][2] == level).toArray();
      double weight = Arrays.stream(own).mapToDouble(i -> toy.weights()[i]).sum();
      double sum = Arrays.stream(own).mapToDouble(i -> toy.weights()[i] * (last[i] - prior)).sum();
      double[] z =
          prepared
              .transforms()
              .get(0)
              .apply(prepared.source().scaling().apply(encoded.x()[row]), 1);
      assertThat(z).hasSize(classes == 3 ? 6 : 4).startsWith(toy.x()[row][0], toy.x()[row][1]);
      assertThat(z[z.length - 1]).isCloseTo(Math.log(1 + weight), within(1e-6));
      points.add(new double[] {weight, sum / z[z.length - 2]});
    }
    points.sort((a, b) -> Double.compare(a[0], b[0]));
    double[] first = points.get(0);
    double slope = (points.get(39)[1] - first[1]) / (points.get(39)[0] - first[0]);
    assertThat(slope).isCloseTo(classes == 0 ? 2 : 1, within(classes == 0 ? 0.1 : 1e-4));
    assertThat(first[1] - slope * first[0]).isPositive();
    assertThat(points)
        .allMatch(p -> Math.abs(first[1] + slope * (p[0] - first[0]) - p[1]) < 1e-3 * p[1]);
  }

  @Test
  void aTrainingRowCountsTheOthers() {
    Shops shops = Shops.of(500, 60, 1, 1);
    double[][] x = shops.toy().x();
    double[] counts =
        RowMajor.columns(gather(prepare(shops.table(), "").problem()).x(), new int[] {3}, 4);

    assertThat(counts)
        .containsExactly(
            Arrays.stream(x)
                .mapToDouble(
                    row -> Math.log((double) Arrays.stream(x).filter(o -> o[2] == row[2]).count()))
                .toArray(),
            within(1e-6));
  }

  @Test
  void aWeightIsAsManyCopies() {
    Shops shops = Shops.of(600, 60, 1, 1);
    Toy weighted = shops.toy().withWeights(i -> i < 200 ? 2 : 1);
    Toy copied =
        shops.toy().pick(IntStream.concat(IntStream.range(0, 600), IntStream.range(0, 200)));

    assertThat(
            Arrays.copyOf(gather(prepare(shops.with(copied).table(), "").problem()).x(), 4 * 600))
        .containsExactly(
            gather(prepare(shops.with(weighted).table(), "").problem()).x(), within(1e-7));
  }

  @Test
  void theTallyIsOnePassUnlessATaskCannotHoldIt() {
    Shops shops = Shops.of(600, 200, 1, 1);
    Problem whole = prepare(shops.table(LevelCodingTest::shipped), "").problem();
    Problem pieces =
        prepare(shops.table(blocks -> new ShippedRows(blocks, 3, 30_000)), "").problem();
    int plain =
        Problem.of(shops.table(LevelCodingTest::shipped), whole.settings(), false)
            .effort()
            .passes();

    assertThat(whole.effort().passes()).isEqualTo(2 * plain + 1);
    assertThat(pieces.effort().passes()).isEqualTo(2 * plain + 2);
    assertThat(gather(pieces).x()).isEqualTo(gather(whole).x());
    assertThat(gather(prepare(shops.table(), "").problem()).x()).isEqualTo(gather(whole).x());
  }

  @Test
  @Tag("cluster")
  void separateExecutorsAgree() {
    Shops shops = Shops.of(3000, 300, 1, 1);

    assertThat(gather(prepare(shops.table(TestCluster::rows), "").problem()).x())
        .isEqualTo(gather(prepare(shops.table(), "").problem()).x());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "groups", "time"})
  @Tag("cluster")
  void noiseIsNotPredictedOnSeparateExecutors(String scheme) {
    Table table = related(Shops.of(4000, 1500, 0, 1).table(TestCluster::rows), scheme);

    assertThat(validation(Fits.fit(LASSO, table, "path-length=8")).error()).isBetween(0.92, 1.08);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "column", "groups", "time", "groups and time"})
  void heldOutLabelsReachNoFeatureOfTheirFold(String scheme) {
    Shops shops = Shops.of(2400, 100, 1, 1);
    Toy toy = scheme.equals("column") ? shops.toy().withFolds(i -> i % 4) : shops.toy();
    Function<Toy, Problem> prepare =
        one -> prepare(related(shops.with(one).table(), scheme), "").problem();
    Problem problem = prepare.apply(toy);
    Block rows = gather(problem);
    for (int fold : IntStream.range(0, problem.scheme().folds()).toArray()) {
      IntPredicate scored = i -> Folds.validatedIn(rows.folds()[i]) == fold;
      Block changed =
          gather(
              prepare.apply(
                  toy.withY(i -> new double[] {toy.y()[i][0] + (scored.test(i) ? 5 : 0)})));
      int[] used =
          IntStream.range(0, toy.rows())
              .filter(scored.or(i -> Folds.trains(rows.folds()[i], fold)))
              .toArray();
      double[] means = RowMajor.columns(rows.select(used).x(), new int[] {2}, 4);

      assertThat(IntStream.range(0, toy.rows()).filter(scored).count()).isPositive();
      assertThat(Arrays.stream(means).filter(mean -> mean != 0).count())
          .isGreaterThan(used.length * 9L / 10);
      assertThat(changed.select(used).x()).containsExactly(rows.select(used).x(), within(1e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"rows, 1500", "groups, 300", "time, 1500", "groups and time, 300", "rows, 40"})
  void noiseIsNeitherPredictedNorHarmful(String scheme, int levels) {
    Shops shops = Shops.of(4000, levels, 0, 1);
    Shops test = Shops.of(4000, levels, 0, 2);
    Method kernel = Transforming.coding("kernel");
    String options = KERNEL + " calibrate=0.25";
    Fitted coded =
        Fits.fit(kernel, related(shops.table(LevelCodingTest::shipped), scheme), options);
    Fitted noisy = Fits.fit(kernel, related(shops.withNoise().table(), scheme), options);

    // Each bound is three deviations of what 300 rows validated on and 1,000 calibrated on give.
    assertThat(validation(coded).error()).isGreaterThan(0.88);

    assertThat(test.coverage(coded, 0.9))
        .isGreaterThan(0.87)
        .isCloseTo(test.coverage(noisy, 0.9), within(0.04));
    // A kernel of one bandwidth pays for any two features of noise; a lasso can leave them out.
    assertThat(test.error(coded)).isLessThan(1.015 * test.error(noisy));
    assertThat(test.error(Fits.fit(LASSO, related(shops.table(), scheme), "path-length=8")))
        .isLessThan(
            1.004
                * test.error(
                    Fits.fit(LASSO, related(shops.without().table(), scheme), "path-length=8")));
  }

  /** Nothing predicts the label's unit noise, and a leaked label would. */
  @ParameterizedTest
  @CsvSource({"auto, 0", "auto, 2", "kernel, 2"})
  void noiseFoolsNeitherAStackNorALearnedKernel(String method, int classes) {
    Shops shops = Shops.of(1000, 400, 0, 1);
    double[][] x = shops.toy().x();
    double[][] y = new double[x.length][];
    Arrays.setAll(y, i -> new double[] {shops.toy().y()[i][0] - x[i][1]});
    Arrays.setAll(y, i -> classes == 0 ? y[i] : new double[] {y[i][0] > 0 ? 1 : 0});
    Fitted fitted =
        Fits.fit(
            Methods.named(method).orElseThrow(), shops.with(Toy.of(x, y, classes)).table(), "");
    assertThat(validation(fitted).error() / validation(fitted).baseline()).isGreaterThan(0.97);
    // A model that trusted the codes would stray far from a constant.
    assertThat(Fits.rms(Fits.predict(fitted, shops.encoded().x()), new double[x.length]))
        .isLessThan(0.4);
  }

  @Test
  void aCopyOfARowDoesNotCodeIt() {
    Toy toy = Shops.of(1500, 1500, 0, 1).toy();
    Toy twice =
        toy.mapX(row -> new double[] {0, row[1], row[0]})
            .pick(IntStream.range(0, 3000).map(i -> i % 1500));
    assertThat(validation(Fits.fit(LASSO, new Shops(twice, 1500).table(), "path-length=8")).error())
        .isGreaterThan(0.88);
  }

  private static Summary.Validation validation(Fitted fitted) {
    return Objects.requireNonNull(fitted.summary().validation());
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 200})
  void aRealEffectIsLearnedSavedAndRanked(int levels, @TempDir Path folder) throws IOException {
    Shops shops = Shops.of(12 * levels, levels, 2, 1);
    Fitted fitted = Fits.fit(LASSO, shops.table(), "");
    ModelFolder.save(fitted, new LocalStore(folder), false);
    Model model = Model.load(folder);
    double[] row = shops.toy().x()[0];
    Map<String, Double> importance = Inspection.of(fitted, shops.table()).importance().columns();

    // The mean of 12 rows errs by 0.41, since the number is noise to it.
    assertThat(Shops.of(4000, levels, 2, 2).error(fitted)).isLessThan(Math.hypot(1.03, 0.41));
    assertThat(
            model.predict(Map.of("x0", row[0], "x1", row[1], "shop", Shops.name(row[2]))).value())
        .isCloseTo(fitted.outputs(shops.encoded().x()[0])[0], within(1e-12));
    assertThat(model.predict(Map.of("x0", 0, "x1", 0, "shop", "new")).value())
        .isCloseTo(0, within(0.3));
    assertThat(model.predict(Map.of("x0", 0, "x1", 0, "shop", "")).value())
        .isEqualTo(model.predict(Map.of("x0", 0, "x1", 0, "shop", "new")).value());
    assertThat(importance.get("shop")).isCloseTo(2 / 3.0, within(0.06));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 2", "2, 0", "2, 2"})
  void aCategoryThatIsTheOnlyFeatureIsCodedFromItsOtherRows(double effect, int classes) {
    Shops shops = Shops.of(4000, 200, effect, 1);
    double[][] y = shops.toy().y();
    Toy alone =
        Toy.of(
            shops.toy().mapX(row -> new double[] {0, 0, row[2]}).x(),
            shops.toy().withY(i -> classes == 0 ? y[i] : new double[] {y[i][0] > 0 ? 1 : 0}).y(),
            classes);
    Summary.Validation held =
        validation(
            Fits.fit(LASSO, shops.with(alone).table(LevelCodingTest::shipped), "path-length=8"));
    Table weighted = shops.with(alone.withWeights(i -> 1 + i % 2)).table();

    assertThat(held.error() / held.baseline())
        .isBetween(effect > 0 ? 0.6 : 0.99, effect > 0 ? 0.8 : 1.01);
    assertThat(Fits.fit(LASSO, weighted, "lambda=0.1").summary().warnings().toString())
        .contains("few can be coded from others");
  }

  @Test
  void rareLevelsAreHeldRowsOrElseAreNotCoded() {
    Shops shops = Shops.of(1000, 200, 2, 1);
    double[][] x = shops.toy().x();
    int[] rare =
        IntStream.range(0, 1000)
            .filter(i -> Arrays.stream(x).filter(o -> o[2] == x[i][2]).count() < 5)
            .toArray();
    Prepared guarded = prepare(shops.table(), "store-rows=false");
    Toy encoded = shops.encoded();

    assertThat(Fits.fit(LASSO, shops.table(), "").function().heldRows()).isEqualTo(rare.length);
    assertThat(Fits.fit(LASSO, shops.table(), "store-rows=false").function().holdsRows()).isFalse();
    for (int i : rare) {
      assertThat(
              guarded
                  .transforms()
                  .get(0)
                  .apply(guarded.source().scaling().apply(encoded.x()[i]), 1))
          .endsWith(0, 0);
    }
  }
}

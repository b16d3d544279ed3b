package representer.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import representer.BadInputException;
import representer.Message;
import representer.fit.FitOptions;
import representer.fit.Method;
import representer.fit.Outcome;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.method.Methods;
import representer.model.internal.Constant;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.sample.Folds;
import representer.table.Columns;
import representer.table.Table;

/** The rules of a comparison, on a clock that only the contenders move. */
class ContestTest {
  private static final int ROWS = 100;
  private static final double[] NOISE = new SplittableRandom(1).doubles(ROWS).toArray();

  private double now;

  /** Predicts one number, takes a set time, and notes the rows that it was given. */
  private final class Guess implements Method {
    final List<Table> seen = new ArrayList<>();
    final double value;
    final double seconds;
    boolean cutShort;
    int failsAt = -1;
    RuntimeException failure = new BadInputException("too wide");

    Guess(double value, double seconds) {
      this.value = value;
      this.seconds = seconds;
    }

    Contender as(String name) {
      return new Contender(name, this, Map.of(), 1);
    }

    @Override
    public String name() {
      return "guess";
    }

    @Override
    public String description() {
      return "a guess";
    }

    @Override
    public List<Option<?>> options() {
      return FitOptions.ALL;
    }

    @Override
    public void checkOwn(Settings settings) {}

    @Override
    public Problem prepare(Table table, Settings settings) {
      if (seen.size() == failsAt) {
        throw failure;
      }
      seen.add(table);
      return Problem.of(table, settings, true);
    }

    @Override
    public Plan describe(Problem problem) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Outcome solve(Problem problem, DoubleSupplier clock, Progress progress) {
      now += seconds;
      double[] outputs = new double[problem.loss().outputs()];
      Arrays.fill(outputs, value);
      return new Outcome(
          new Constant(outputs), 0, 0, 0, 0, 0, Outcome.NONE, Map.of(), null, cutShort, List.of());
    }
  }

  /** Row i has x = i. */
  private static Table table(
      int rows, IntToDoubleFunction y, List<String> classes, int folds, IntUnaryOperator fold) {
    List<Block> blocks =
        IntStream.range(0, rows)
            .mapToObj(
                i ->
                    new Block(
                        new double[] {i},
                        new double[] {y.applyAsDouble(i)},
                        new double[] {1},
                        new int[] {fold.applyAsInt(i)}))
            .toList();
    return new Table(
        new LocalRows(blocks), new Columns(List.of("x"), List.of("y"), classes, false), folds, 0);
  }

  private static Table noise() {
    return table(ROWS, i -> NOISE[i], List.of(), 0, i -> Folds.NONE);
  }

  private static Map<Integer, Integer> foldsByRow(Table table) {
    Map<Integer, Integer> folds = new HashMap<>();
    LocalRows.gather(table.rows())
        .blocks()
        .forEach(block -> folds.put((int) block.x()[0], block.folds()[0]));
    return folds;
  }

  private Comparison run(Table table, double limit, Finalists finalists, Contender... contenders) {
    Settings settings = Settings.of(FitOptions.ALL, Map.of("time-limit", String.valueOf(limit)));
    return new Contest(table, Optional.empty(), settings, finalists, () -> now, Progress.silent())
        .run(List.of(contenders));
  }

  @Test
  void everyRowJudgesEveryContenderOnceAndUnseen() {
    Guess first = new Guess(0, 1);
    Guess second = new Guess(1, 1);

    Comparison result = run(noise(), 100, Finalists.NONE, first.as("a"), second.as("b"));

    assertThat(result.heldOutRows()).isEqualTo(ROWS);
    for (int row = 0; row < ROWS; row++) {
      int x = row;
      assertThat(first.seen).filteredOn(table -> !foldsByRow(table).containsKey(x)).hasSize(1);
    }
    assertThat(first.seen.stream().map(ContestTest::foldsByRow))
        .containsExactlyElementsOf(second.seen.stream().map(ContestTest::foldsByRow).toList());
  }

  @Test
  void errorsAndTheirUncertaintyFollowTheTextbook() {
    Comparison result =
        run(noise(), 100, Finalists.NONE, new Guess(0, 1).as("far"), new Guess(0.5, 1).as("near"));

    double[] far = Arrays.stream(NOISE).map(y -> y * y).toArray();
    double[] near = Arrays.stream(NOISE).map(y -> (y - 0.5) * (y - 0.5)).toArray();
    double farError = Math.sqrt(mean(far));
    double nearError = Math.sqrt(mean(near));
    double[] paired =
        IntStream.range(0, ROWS)
            .mapToDouble(i -> far[i] / 2 / farError - near[i] / 2 / nearError)
            .toArray();
    Standing last = result.ranking().get(1);
    assertThat(result.best().method()).isEqualTo("near");
    assertThat(last.error()).isCloseTo(farError, within(1e-12));
    assertThat(last.difference()).isCloseTo(farError - nearError, within(1e-12));
    // A few rows share a group.
    assertThat(last.standardError() / (standardError(far) / 2 / farError)).isBetween(0.9, 1.1);
    assertThat(last.differenceError() / standardError(paired)).isBetween(0.9, 1.1);
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().orElseThrow();
  }

  private static double standardError(double[] values) {
    double mean = mean(values);
    return Math.sqrt(
        mean(Arrays.stream(values).map(v -> (v - mean) * (v - mean)).toArray())
            / (values.length - 1));
  }

  @Test
  void whenBoostingWinsItIsSaidAndOursIsStillKept() {
    Comparison result =
        run(
            noise(),
            100,
            Finalists.BEST,
            new Guess(0, 1).as("ours"),
            new Guess(0.5, 1).as(Contender.BOOSTING));

    assertThat(result.boostingWon()).isTrue();
    assertThat(result.verdict()).startsWith("Boosting won").contains("over two standard errors");
    assertThat(result.models()).containsOnlyKeys("ours");
    assertThat(result.models().get("ours").summary().rows()).isEqualTo(ROWS);
  }

  @Test
  void aWinIsClaimedOnlyOverABaselineThatRanToItsEnd() {
    Guess trees = new Guess(0, 1);
    Contender[] both = {new Guess(0.5, 1).as("ours"), trees.as(Contender.BOOSTING)};
    Comparison fair = run(noise(), 100, Finalists.BEST_AND_BASELINES, both);
    trees.cutShort = true;
    Comparison starved = run(noise(), 100, Finalists.BEST_AND_BASELINES, both);

    assertThat(fair.verdict()).startsWith("ours won").contains("that of a guess");
    assertThat(List.of(fair.isDecided(), fair.hasFinishedBaseline())).containsOnly(true);
    assertThat(starved.verdict()).contains("cut short").doesNotContain("won", "%");
    assertThat(List.of(starved.isDecided(), starved.hasFinishedBaseline())).containsOnly(false);
  }

  @Test
  void aBaselineThatWinsThoughCutShortHasWon() {
    Guess trees = new Guess(0.5, 1);
    trees.cutShort = true;
    Comparison result =
        run(noise(), 100, Finalists.NONE, new Guess(0, 1).as("ours"), trees.as(Contender.BOOSTING));

    assertThat(result.isDecided()).isTrue();
    assertThat(result.verdict()).startsWith("Boosting won");
  }

  @Test
  void onlyTheRoundsThatThereIsTimeForArePlayed() {
    Guess first = new Guess(0, 4);

    Comparison result = run(noise(), 19, Finalists.NONE, first.as("a"), new Guess(1, 4).as("b"));

    assertThat(now).isLessThanOrEqualTo(19);
    assertThat(result.folds()).isEqualTo(2);
    assertThat(result.heldOutRows()).isEqualTo(2 * ROWS / 5);
    assertThat(result.warnings()).singleElement().asString().contains("2 of the 5 folds");
  }

  @Test
  void whenTheTimeIsSpentTheRestAreLeftOutAndAFoldsModelIsKept() {
    Comparison result =
        run(noise(), 1, Finalists.BEST, new Guess(0, 5).as("a"), new Guess(1, 5).as("b"));

    assertThat(result.skipped().get("b")).asString().contains("--time-limit");
    assertThat(result.models().get("a").summary().rows()).isEqualTo(ROWS * 4 / 5);
    assertThat(result.warnings())
        .anyMatch(warning -> warning.toString().contains("without one fold"));
  }

  @Test
  void aContenderThatRefusesALaterFoldLosesItsPlace() {
    Guess frail = new Guess(0.5, 1);
    frail.failsAt = 2;

    Comparison result =
        run(noise(), 100, Finalists.NONE, frail.as("frail"), new Guess(0, 1).as("sound"));

    assertThat(result.ranking()).extracting(Standing::method).containsExactly("sound");
    assertThat(result.skipped().get("frail")).hasToString("too wide");
  }

  @Test
  void aRefusalFromATaskSkipsTheContender() {
    Guess frail = new Guess(0.5, 1);
    frail.failsAt = 0;
    frail.failure = new IllegalStateException("Job aborted", new BadInputException("too wide"));

    Comparison result =
        run(noise(), 100, Finalists.NONE, frail.as("frail"), new Guess(0, 1).as("sound"));

    assertThat(result.skipped()).containsExactly(Map.entry("frail", Message.of("too wide")));
  }

  /** Fit 5 is the one to all rows. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2, 5})
  void aBugEndsTheComparison(int fit) {
    Guess faulty = new Guess(0.5, 1);
    faulty.failsAt = fit;
    faulty.failure = new IndexOutOfBoundsException(7);

    assertThatThrownBy(
            () ->
                run(noise(), 100, Finalists.BEST, faulty.as("faulty"), new Guess(0, 1).as("sound")))
        .isInstanceOf(ContenderFailure.class)
        .hasMessage("faulty failed")
        .hasCause(faulty.failure);
  }

  @Test
  void tuningKeepsToTheUsersOtherFolds() {
    Guess guess = new Guess(0, 1);

    run(table(30, i -> NOISE[i], List.of(), 3, i -> i / 10), 100, Finalists.NONE, guess.as("a"));

    assertThat(guess.seen.get(1).folds()).isEqualTo(2);
    assertThat(foldsByRow(guess.seen.get(1))).hasSize(20).containsEntry(9, 0).containsEntry(20, 1);
  }

  @Test
  void aClassOfOneRowIsNeverHeldOut() {
    Table table = table(40, i -> i == 7 ? 2 : i % 2, List.of("a", "b", "c"), 0, i -> Folds.NONE);

    Comparison result = run(table, 100, Finalists.NONE, new Guess(0, 1).as("even"));

    assertThat(result.heldOutRows()).isEqualTo(39);
    assertThat(result.best().error()).isCloseTo(Math.log(3), within(1e-12));
  }

  @Test
  void tooFewRowsAreRefused() {
    Table table = table(9, i -> i, List.of(), 0, i -> Folds.NONE);

    assertThatThrownBy(() -> run(table, 100, Finalists.NONE, new Guess(0, 1).as("a")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("10 rows");
  }

  @Test
  void everyMethodEntersUnderItsOwnName() {
    List<Contender> all = Lineup.of(new Guess(0, 0));

    assertThat(all.stream().map(Contender::name))
        .doesNotHaveDuplicates()
        .containsAll(Methods.ALL.stream().map(Method::name).toList());
    assertThat(all.stream().map(Contender::name))
        .containsSubsequence("auto", Contender.BOOSTING, "kernel");
    all.forEach(one -> one.method().check(Settings.of(one.method().options(), one.options())));
  }
}

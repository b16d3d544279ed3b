package representer.method.sparse.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import representer.fit.Fits;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.method.sparse.LossEvaluation;
import representer.method.sparse.Quadratic;
import representer.model.internal.Fitted;
import representer.model.internal.Summary;
import representer.optim.Whitening;
import representer.rows.Block;
import representer.rows.Toy;

/** Tables whose drafts run on samples. */
class SampledMeasureTest {
  @Test
  void aColumnThatNoSampleSeesIsFitted() {
    Toy plain = Measures.planted(6000, 3, 0.05, x -> Math.abs(x[0]));
    Toy flagged =
        plain
            .mapX(x -> new double[] {x[0], x[1], x[2], x == plain.x()[7] ? 1 : 0})
            .withY(i -> new double[] {plain.y()[i][0] + (i == 7 ? 50 : 0)});
    Fitted fitted = Measures.fitDistributed(flagged, 200, "lambda=1e-3 tol=1e-3");
    assertThat(fitted.outputs(flagged.x()[7])[0]).isCloseTo(flagged.y()[7][0], within(0.5));
    assertThat(Fits.rms(Fits.predict(fitted, flagged.x()), Measures.labels(flagged)))
        .isLessThan(0.06);
  }

  @Test
  void classesThatOnlyASampleSeparatesGetTheAffinePartOfAllRows() {
    Toy plain = Toy.regression(4000, 3, 1);
    Toy toy =
        Toy.of(
            plain.x(),
            plain.withY(i -> new double[] {(plain.x()[i][0] > 0) == (i < 3) ? 0 : 1}).y(),
            2);
    double local = Measures.fit(toy, "lambda=100").summary().objective();
    Summary shipped = Measures.fitDistributed(toy, 200, "lambda=100").summary();

    assertThat(shipped.converged()).isTrue();
    assertThat(shipped.objective()).isCloseTo(local, within(1e-4 * local));
    assertThat(Measures.fitDistributed(toy, 200, "lambda=3e-5 max-iter=3").summary().objective())
        .isLessThan(local);
  }

  @Test
  void huberSamplesKeepLabelsThatAreFarButRight() {
    Toy toy = Measures.planted(3000, 3, 0.01, x -> x[1] / 10 + 40 * Math.max(0, x[0] - 0.8));
    MeasureMethod method = new MeasureMethod();
    Problem problem = method.prepare(toy.table(), Fits.settings(method, "loss=huber"));
    double[] drawn =
        Samples.draw(problem, problem.rows(), points -> new int[] {3000}).get(0).stream()
            .flatMapToDouble(block -> Arrays.stream(block.y()))
            .toArray();
    assertThat(Arrays.stream(drawn).sorted().toArray())
        .isEqualTo(Arrays.stream(Measures.labels(toy)).sorted().toArray());
  }

  @Test
  void quantileSamplesKeepEveryLabelOfARepeatedPoint() {
    double[][] points = Toy.points(5, 3, 1);
    Toy toy =
        Toy.of(
            IntStream.range(0, 400).mapToObj(i -> points[i % 5]).toArray(double[][]::new),
            IntStream.range(0, 400).mapToObj(i -> new double[] {i}).toArray(double[][]::new),
            0);
    MeasureMethod method = new MeasureMethod();
    Problem problem =
        method.prepare(toy.table(), Fits.settings(method, "loss=quantile quantiles=0.1,0.9"));
    Block drawn =
        Samples.draw(problem, problem.rows(), count -> new int[] {(int) count}).get(0).get(0);
    Block all = Samples.gather(problem.rows()).get(0);
    assertThat(drawn.y()).containsExactlyInAnyOrder(all.y());
    assertThat(drawn.keys()).containsExactlyInAnyOrder(all.keys());
  }

  /** The sample misses the rows that matter, so steps on its stand-in go astray. */
  @Test
  void aSlideThatTheSampleMisleadsIsDoneAgain() {
    Toy plain = Measures.planted(6000, 3, 0.05, x -> Math.abs(x[0]) + 3 * Math.max(0, x[1] - 0.9));
    Toy toy = plain.mapX(x -> new double[] {x[0], x[1], Math.pow(x[2], 41)});
    String options = "lambda=1e-4 max-atoms=8 max-iter=4";
    assertThat(Measures.fitDistributed(toy, 400, options).summary().objective())
        .isLessThan(1.03 * Measures.fit(toy, options).summary().objective());
  }

  @Test
  void draftsOnASampleLeaveItsNoiseAlone() {
    Toy toy = Measures.planted(12_000, 6, 1, x -> 3 * Math.abs(x[0]));
    Fitted fitted = Measures.fitDistributed(toy, 4096, "lambda=1e-4 max-iter=2");
    double[] atoms = Measures.column(fitted, "path", "atoms");
    double[] losses = Measures.column(fitted, "path", "trainingLoss");
    assertThat(atoms[atoms.length - 2]).isBetween(1.0, 4.0);
    assertThat(losses[losses.length - 2]).isLessThan(0.52);
  }

  @Test
  void candidatesAreChosenAsNaiveForwardSelectionWould() {
    SplittableRandom random = new SplittableRandom(1);
    double[][] columns =
        Stream.generate(() -> random.doubles(30).toArray()).limit(12).toArray(double[][]::new);
    double[] residual = without(random.doubles(30).toArray(), List.of(columns).subList(0, 3));
    double[][] gram = new double[12][12];
    IntStream.range(0, 144)
        .forEach(i -> gram[i / 12][i % 12] = Vectors.dot(columns[i / 12], columns[i % 12]));
    AtomicMeasure measure = new AtomicMeasure(1, List.of(columns), new double[12], new double[0]);
    LossEvaluation<AtomicMeasure> evaluation =
        new LossEvaluation<>(
            measure,
            1,
            1,
            Arrays.stream(columns).mapToDouble(each -> Vectors.dot(each, residual)).toArray(),
            new double[0]);
    Quadratic metric = new Quadratic(1, new Whitening(new double[0][]), new double[12][0], gram);

    List<double[]> used = new ArrayList<>(List.of(columns).subList(0, 3));
    int[] chosen = CandidateAtoms.choose(evaluation, metric, 3, 0, 4);
    assertThat(chosen).hasSize(4);
    for (int pick : chosen) {
      double[] gains =
          Arrays.stream(columns)
              .mapToDouble(
                  each -> {
                    double[] fresh = without(each, used);
                    return used.contains(each)
                        ? 0
                        : Math.pow(Vectors.dot(fresh, residual), 2) / Vectors.dot(fresh, fresh);
                  })
              .toArray();
      assertThat(pick).isEqualTo(Vectors.argMax(gains));
      used.add(columns[pick]);
    }
  }

  /** Gram and Schmidt's remainder. */
  private static double[] without(double[] vector, List<double[]> span) {
    double[] rest = vector.clone();
    for (int k = 0; k < span.size(); k++) {
      double[] axis = without(span.get(k), span.subList(0, k));
      Vectors.add(-Vectors.dot(axis, rest) / Vectors.dot(axis, axis), axis, rest);
    }
    return rest;
  }
}

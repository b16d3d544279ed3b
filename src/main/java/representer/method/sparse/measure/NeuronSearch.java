package representer.method.sparse.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.fit.FitOptions;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.checkpoint.Checkpoint;
import representer.fit.tuning.PathPoint;
import representer.linalg.NullSpace;
import representer.linalg.Vectors;
import representer.method.sparse.Certificate;
import representer.method.sparse.LossEvaluation;
import representer.model.internal.AtomExpansion;
import representer.model.internal.Network;
import representer.options.Limits;
import representer.options.Option;
import representer.options.Settings;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Seeds;
import representer.space.dictionary.Atom;

/** Runs Frank-Wolfe and its search on a network with one hidden ReLU layer, which is a measure. */
public final class NeuronSearch {

  /** A network with a skip connection as Frank-Wolfe left it, balanced. */
  public record Solved(
      Network network, double loss, double norm, long neurons, double gap, String gapKind) {}

  /**
   * What a search found.
   *
   * @param gap estimated, of the network searched from
   * @param wider that network with new neurons at small weights, if any would help and has room
   */
  public record Growth(double gap, Optional<Network> wider) {}

  private final MeasureSetup setup;
  private final SampleSchedule samples;
  private final double lambda;

  private NeuronSearch(MeasureSizes sizes, NullSpace collinear, double lambda) {
    this.lambda = lambda;

    setup = new MeasureSetup(sizes, rows -> collinear);
    samples = setup.samples(Folds.NONE);
  }

  /**
   * Makes a few passes. Returns nothing if the problem is past the limits of measures.
   *
   * @param rows the problem's, in any layout
   * @param collinear the directions in which they do not vary
   * @param width the most neurons that a network may have
   */
  public static Optional<NeuronSearch> of(
      Problem problem, Rows rows, NullSpace collinear, int width, double lambda) {
    if (problem.width() > Limits.MEASURE_FEATURES || width > Limits.MEASURE_ATOMS) {
      return Optional.empty();
    }
    Map<String, String> given = new HashMap<>(problem.settings().asText());
    given.keySet().retainAll(FitOptions.ALL.stream().map(Option::name).toList());
    if (!problem.settings().isGiven(FitOptions.TOL)) {
      given.remove(FitOptions.TOL.name());
    }
    given.put(MeasureOptions.MAX_ATOMS.name(), String.valueOf(width));
    MeasureSizes sizes =
        MeasureSizes.of(
            new Problem(
                problem.table(),
                Settings.of(MeasureOptions.ALL, given),
                problem.statistics(),
                problem.scaling(),
                problem.sampler(),
                problem.scheme(),
                problem.loss(),
                rows,
                problem.effort(),
                Checkpoint.none()));
    return sizes.driverBytes() > problem.resources().driverBytes()
        ? Optional.empty()
        : Optional.of(new NeuronSearch(sizes, collinear, lambda));
  }

  /**
   * Re-solves, slides and merges the neurons of a network whose affine part is free.
   *
   * @param grows whether to go on to full rounds, which add neurons
   */
  public Solved solve(Network start, boolean grows, BooleanSupplier outOfTime) {
    SolveBudget full = SolveBudget.full(setup);
    SolveBudget budget = grows ? full : full.withAtMost(0, full.mostAtoms());
    PathPoint<AtomicMeasure> end =
        new PathFollower(
                setup,
                samples,
                budget,
                Checkpoint.none(),
                seconds -> outOfTime.getAsBoolean(),
                (rowSet, point) -> {})
            .solveOnAll(measure(start), lambda, budget);
    AtomicMeasure measure = end.function().keep(end.function().support());
    return new Solved(
        network(measure, /* withSkip= */ true),
        end.loss(),
        measure.norm(),
        measure.size(),
        end.gap(),
        setup.oracle().isExact() ? Outcome.PROVED : Outcome.ESTIMATED);
  }

  /**
   * Searches from a network without a skip connection. The two sides of a kink are then different
   * atoms, which the exact oracles do not tell apart, so the search is local and tries both.
   *
   * @param round varies the search's starts
   */
  public Growth search(Network network, int round) {
    AtomicMeasure measure = measure(network);
    int used = measure.size();
    int wanted = Math.max(FrankWolfe.FEWEST_ADDED, used / 4);
    List<double[]> found =
        new LocalSearch(setup.geometry(), setup.tasks())
                .search(
                    samples.largestLocal(),
                    measure,
                    wanted,
                    Seeds.combine(setup.seed(), round),
                    SearchDepth.ROUND)
                .positions()
                .stream()
                .flatMap(position -> Stream.of(position, Vectors.times(-1, position)))
                .toList();
    LossEvaluation<AtomicMeasure> wide = samples.all().evaluate(measure.plus(found));
    double gap = Certificate.of(wide, setup.loss(), lambda).gap(0);
    int[] fresh =
        AtomOracle.ranked(wide, used, lambda)
            .limit(Math.min(wanted, setup.mostAtoms() - used))
            .toArray();
    int outputs = measure.outputs();
    double[] coefficients = wide.function().coefficients().clone();
    for (int j : fresh) {
      // About a proximal step, shared among the new atoms.
      double bias = wide.function().positions().get(j)[setup.space().width()];
      double curvature = fresh.length * (Math.pow(setup.space().scale(), 2) + bias * bias);
      for (int c = j * outputs; c < (j + 1) * outputs; c++) {
        coefficients[c] = -(1 - lambda / wide.score(j)) * wide.gradient()[c] / curvature;
      }
    }
    AtomicMeasure wider = wide.function().with(coefficients, measure.polynomial());
    return new Growth(
        gap,
        fresh.length == 0
            ? Optional.empty()
            : Optional.of(network(wider.keep(wider.support()), /* withSkip= */ false)));
  }

  /** Takes a network of two layers, or of one if it has no neurons. */
  private AtomicMeasure measure(Network network) {
    int width = setup.space().width();
    int outputs = network.outputs();
    Network.Layer first = network.layers().get(0);
    Network.Layer last = network.layers().get(network.layers().size() - 1);
    int count = first.isRelu() ? first.biases().length : 0;
    List<double[]> positions = new ArrayList<>();
    double[] coefficients = new double[count * outputs];
    for (int j = 0; j < count; j++) {
      double length = Vectors.rowNorm(first.weights(), j, width);
      double[] position = Arrays.copyOf(Vectors.row(first.weights(), j, width), width + 1);
      position[width] = first.biases()[j];
      positions.add(Vectors.times(1 / length, position));
      for (int c = 0; c < outputs; c++) {
        coefficients[j * outputs + c] = length * last.weights()[c * count + j];
      }
    }
    double[] slopes = Arrays.copyOf(count == 0 ? first.weights() : network.skip(), outputs * width);
    double[] polynomial =
        DoubleStream.concat(
                Arrays.stream(last.biases()),
                Arrays.stream(Vectors.transpose(slopes, outputs, width)))
            .toArray();
    return new AtomicMeasure(outputs, positions, coefficients, polynomial);
  }

  private Network network(AtomicMeasure measure, boolean withSkip) {
    MeasureSpace space = setup.space();
    int outputs = measure.outputs();
    int monomials = withSkip ? space.width() : 0;
    List<Atom> atoms =
        Stream.concat(
                IntStream.rangeClosed(1, monomials).mapToObj(space.free()::atom),
                measure.positions().stream()
                    .map(
                        position ->
                            space
                                .family()
                                .atom(Vectors.times(space.family().gain(position), position))))
            .toList();
    double[] coefficients =
        DoubleStream.concat(
                Arrays.stream(measure.polynomial(), outputs, (monomials + 1) * outputs),
                Arrays.stream(measure.coefficients()))
            .toArray();
    AtomExpansion.Step step =
        new AtomExpansion.Step(
            IntStream.range(0, atoms.size()).toArray(),
            coefficients,
            Arrays.copyOf(measure.polynomial(), outputs));
    Network network = Network.of(new AtomExpansion(atoms, List.of(step), 0), space.width());
    return new Network(network.layers(), withSkip ? network.skip() : new double[0], null);
  }
}

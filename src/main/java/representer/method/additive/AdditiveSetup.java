package representer.method.additive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.Message;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.fit.tuning.Baseline;
import representer.linalg.Vectors;
import representer.loss.LabelShift;
import representer.loss.Loss;
import representer.method.sparse.EmpiricalRisk;
import representer.model.internal.AdditiveFunction;
import representer.model.internal.Variable;
import representer.options.Limits;
import representer.rows.BlockMap;
import representer.rows.LocalRows;
import representer.rows.Resources;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Targets;
import representer.rows.stats.Moments;
import representer.space.additive.Axis;
import representer.space.additive.Grid;

/** What all the solves of one fit share: the rows as variables, and their knots. */
final class AdditiveSetup {
  /** Knots come from a sample of so many points, or of so many cells if that is fewer. */
  private static final int MOST_POINTS = 1 << 14;

  private static final int POINT_CELLS = 1 << 21;

  /** A table of up to so many cells is brought to the driver, where a pass costs no job. */
  private static final long FEW_CELLS = 1 << 21;

  /** The driver holds the Hessian, and the atoms' Gram matrix with its copies and its factor. */
  private static final int MATRICES = 6;

  /** A pair has so many knots along a number, or twice as many from so many points on. */
  private static final int PAIR_KNOTS = 8;

  private static final int MANY_POINTS = 4_000;

  /** A saved curve keeps all its knots up to this many, and else a sixteenth and its kinks. */
  private static final int SHORT_CURVE = 100;

  private static final int SPARSE_STRIDE = 16;

  private final Problem problem;
  private final List<Variables.Entry> entries;
  private final Rows keyed;
  private final Rows plain;
  private final Loss loss;
  private final Baseline baseline;
  private final AdditiveSpace space;
  private final List<Axis> coarse = new ArrayList<>();
  private final int mostNodes;
  private boolean hasEveryKnot;

  AdditiveSetup(Problem problem) {
    this.problem = problem;
    entries = Variables.of(problem);
    List<Variable> variables = entries.stream().map(Variables.Entry::variable).toList();
    BlockMap read = block -> block.withX(Variable.read(variables, block.x(), block.rows()));
    LabelShift shift = LabelShift.of(problem.loss());
    Rows all = problem.rows().map(read).map(shift);
    long cells = problem.statistics().rows() * (entries.size() + 4L + shift.shift().length);
    boolean few = cells <= FEW_CELLS;
    keyed = few ? problem.effort().counting(LocalRows.gather(all)) : all;
    plain = few ? keyed : problem.rows().withoutKeys().map(read).map(shift);
    loss = problem.loss().centred();
    baseline = Baseline.of(keyed, loss, problem.scheme());
    space =
        AdditiveSpace.of(
            axes(),
            variables.stream().mapToDouble(one -> problem.deviation(one.feature())).toArray(),
            entries.stream().mapToInt(Variables.Entry::direction).toArray(),
            loss.outputs());
    Resources resources = keyed.resources();
    int least = 2 * loss.outputs() * (entries.size() + 1);
    resources.require(
        need(least), "the Hessian of the lines", Message.of("use fewer features, or fit lasso"));
    mostNodes = resources.shrink(Math.max(Limits.WORKING_ATOMS, least), least, this::need);
  }

  private List<Axis> axes() {
    int size = Math.min(MOST_POINTS, POINT_CELLS / entries.size());
    double[] points = problem.sampler().draw(keyed, size, Targets.none()).distinctX();
    int most = problem.settings().get(AdditiveOptions.KNOTS);
    hasEveryKnot = problem.sampler().distinctPoints() <= size;
    int pairKnots = PAIR_KNOTS * (problem.sampler().distinctPoints() < MANY_POINTS ? 1 : 2);
    List<Axis> axes = new ArrayList<>();
    for (int v = 0; v < entries.size(); v++) {
      Variables.Entry entry = entries.get(v);
      if (entry.levels() > 0) {
        int first = entry.variable().kind() == Variable.Kind.INDICATOR ? 1 : 0;
        double[] levels = IntStream.range(first, first + entry.levels()).asDoubleStream().toArray();
        axes.add(new Axis(v, Axis.Kind.LEVELS, levels));
        continue;
      }
      Knots column = knots(v, points);
      double[] knots =
          problem.settings().get(FitOptions.STORE_ROWS)
              ? column.atValues(most)
              : column.atMeans(most);
      hasEveryKnot &= column.areAllOf(knots);
      axes.add(new Axis(v, Axis.Kind.OPEN, knots));
      coarse.add(new Axis(v, Axis.Kind.CLAMPED, column.coarse(knots, pairKnots)));
    }
    return axes;
  }

  private Knots knots(int variable, double[] points) {
    Variable own = entries.get(variable).variable();
    int width = entries.size();
    Moments moments = problem.statistics().features();
    int column = problem.scaling().columns()[own.feature()];
    return new Knots(
        IntStream.range(0, points.length / width)
            .mapToDouble(i -> points[i * width + variable])
            .sorted()
            .toArray(),
        (moments.min(column) - own.clock().centre()) / own.clock().spread() + 0.0,
        (moments.max(column) - own.clock().centre()) / own.clock().spread() + 0.0,
        problem.deviation(own.feature()));
  }

  Resources.Need need(int nodes) {
    long matrix = (long) Double.BYTES * nodes * nodes;
    long gradient = (long) Double.BYTES * loss.outputs() * space.grid().size();
    return new Resources.Need(MATRICES * (matrix + gradient), matrix / 2 + 2 * gradient);
  }

  /** Returns the axes that pairs are made of: a few knots, or the heaviest levels. Takes a pass. */
  List<Axis> pairAxes() {
    double[] weights = plain.run(new WeightPass(space.grid()))[0];
    List<Axis> axes = new ArrayList<>(coarse);
    for (int v = 0; v < entries.size(); v++) {
      int offset = space.grid().offset(v + 1);
      if (entries.get(v).levels() > 1) {
        double[] heaviest =
            IntStream.range(0, entries.get(v).levels())
                .boxed()
                .sorted(Comparator.comparingDouble(level -> -(float) weights[offset + level]))
                .limit(Limits.FEW_LEVELS)
                .mapToDouble(level -> level)
                .sorted()
                .toArray();
        axes.add(new Axis(v, Axis.Kind.LEVELS, heaviest));
      }
    }
    axes.sort(Comparator.comparingInt(Axis::variable));
    return axes;
  }

  /** Tabulates a solution for the labels as the user has them, in one pass. */
  AdditiveFunction function(Expansion solution) {
    List<Atom> atoms = solution.atoms();
    Grid grid =
        solution
            .space()
            .narrowed(
                atoms,
                0,
                axis -> axis.hasLevels() || axis.size() <= SHORT_CURVE ? 1 : SPARSE_STRIDE);
    double[][] values = solution.on(grid);
    double[] shift = LabelShift.of(problem.loss()).shift();
    for (int c = 0; c < values.length; c++) {
      values[c][0] += shift[c];
    }
    double[][] sums = plain.run(new WeightPass(grid));
    return new AdditiveFunction(
        entries.stream().map(Variables.Entry::variable).toList(),
        entries.stream().map(Variables.Entry::column).toList(),
        grid,
        values,
        sums[0],
        problem.settings().get(FitOptions.STORE_ROWS) ? heldRows(grid, sums[1]) : 0);
  }

  /** Counts, in the column that has most, the rows that are knots or that lie in rare levels. */
  private int heldRows(Grid grid, double[] rows) {
    return IntStream.range(0, entries.size())
        .map(
            v ->
                switch (entries.get(v).variable().kind()) {
                  case NUMBER -> grid.effect(v + 1).size() - 2;
                  case CATEGORY ->
                      (int)
                          Arrays.stream(rows, grid.offset(v + 1), grid.offset(v + 2))
                              .filter(count -> count <= Limits.RARE_ROWS)
                              .sum();
                  default -> 0;
                })
        .max()
        .orElseThrow();
  }

  List<Variables.Entry> entries() {
    return entries;
  }

  /** Returns the space without pairs. */
  AdditiveSpace space() {
    return space;
  }

  /**
   * Says whether every training value is a knot, so that no other knot could lower the objective.
   */
  boolean hasEveryKnot() {
    return hasEveryKnot;
  }

  /** Returns the rows, with folds unless none is held out. */
  Rows rows(int heldOut) {
    return heldOut == Folds.NONE ? plain : keyed;
  }

  EmpiricalRisk risk(int heldOut) {
    return new EmpiricalRisk(loss, heldOut, baseline.weight(heldOut));
  }

  Baseline baseline() {
    return baseline;
  }

  /** Returns about the number of observations, with a weight of k as k of them. */
  double observations() {
    return Math.max(problem.statistics().weight(), (double) problem.sampler().distinctPoints());
  }

  int mostNodes() {
    return mostNodes;
  }

  int mostIterations() {
    return problem.settings().get(FitOptions.MAX_ITER);
  }

  double constantLoss() {
    return loss.constantLoss();
  }

  /** Returns about how far f strays from a constant. */
  double spread() {
    return Math.sqrt(Vectors.dot(loss.spreads(), loss.spreads()));
  }

  /** Returns about the size of the rows' gradients at a constant. */
  double constantScale() {
    return constantLoss() / spread();
  }
}

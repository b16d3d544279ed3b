package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import representer.linalg.Parallel;
import representer.linalg.Vectors;
import representer.method.sparse.measure.GradientAscent.Peak;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Tasks;
import representer.rows.sample.Seeds;
import representer.space.continuum.Continuum;

/**
 * Climbs from the best of many random atoms, and from beside each atom in use. Rows on the driver
 * are searched whole, and the starts are shared among its cores or among executors. Otherwise each
 * task searches the first of its own rows, from starts of its own.
 *
 * @param tasks where the starts of a long search may go
 */
record LocalSearch(Geometry geometry, Tasks tasks) implements AtomOracle {

  /** Random atoms for each start, and the batches of them where the score has many peaks. */
  private static final int DRAWS = 8;

  private static final int BATCHES = 8;

  /** A round's random starts: so many a feature, within these limits and this work a step. */
  private static final int STARTS_A_FEATURE = 32;

  private static final int FEWEST_STARTS = 32;
  private static final int MOST_STARTS = 256;
  private static final double STEP_WORK = 2e7;

  /** An atom costs this many times more in double than in the fused float loops. */
  private static final int DOUBLE_COST = 8;

  /** Below this work, the driver ends a search sooner than a job would. */
  private static final double CLUSTER_WORK = 2e10;

  private static final int TASK_ROWS = 1 << 16;
  static final int TASK_CELLS = 1 << 21;

  /** Peaks nearer than this many strides are taken to be one. */
  private static final double APART = 0.2;

  private static final double JITTER = 0.2;

  @Override
  public boolean isExact() {
    return false;
  }

  @Override
  public SearchResult search(
      RowSet rowSet, AtomicMeasure measure, int wanted, long seed, SearchDepth depth) {
    Search search = new Search(rowSet.tiled(), geometry, measure, wanted, seed, depth);
    Peaks peaks = rowSet.isLocal() ? onDriver(search, rowSet) : rowSet.rows().run(search);
    List<double[]> ranked =
        peaks.best().stream()
            .map(peak -> rowSet.space().family().canonical(peak.position()))
            .toList();
    return new SearchResult(
        rowSet
            .space()
            .varied(ranked, position -> position, rowSet.isLocal() ? wanted : 4 * wanted, APART),
        0,
        peaks.starts());
  }

  private Peaks onDriver(Search search, RowSet rowSet) {
    // Only under squared loss does a re-solve leave the polynomial at its optimum.
    boolean projects = !rowSet.tiled().risk().loss().isSquared();
    RowGradients gradients =
        new RowGradients(rowSet.tiled(), search.measure(), rowSet.blocks(), projects);
    List<double[]> starts = search.starts(gradients, search.seed(), search.measure().size());
    boolean isLong = work(gradients) * starts.size() * search.depth().steps() >= CLUSTER_WORK;
    Tasks on = isLong && tasks.parallelism() > Parallel.cores() ? tasks : Tasks.local();
    return climb(on, gradients, geometry, starts, search.depth().steps());
  }

  /** The peaks are the same wherever the starts are climbed. */
  static Peaks climb(
      Tasks on, RowGradients gradients, Geometry geometry, List<double[]> starts, int steps) {
    Tasks.Shared<RowGradients> shared = on.share(gradients);
    try {
      int groups = (starts.size() + GradientAscent.GROUP - 1) / GradientAscent.GROUP;
      return on.run(
          new Climb(shared, geometry, starts, steps, Math.min(groups, 2 * on.parallelism())));
    } finally {
      shared.close();
    }
  }

  /** Returns the multiplications of one step from one start, as if in float. */
  private static double work(RowGradients gradients) {
    MeasureSpace space = gradients.space();
    return (double) gradients.rows()
        * (space.inputs() + space.outputs())
        * (space.allowsFloat() ? 1 : DOUBLE_COST);
  }

  /** The highest peaks first, and the number of starts that were climbed. */
  record Peaks(List<Peak> best, long starts) implements Serializable {

    Peaks plus(Peaks other, int most) {
      return new Peaks(
          Stream.concat(best.stream(), other.best.stream())
              .sorted(Comparator.comparingDouble(peak -> -peak.score()))
              .limit(most)
              .toList(),
          starts + other.starts);
    }

    static Peaks of(List<Peak> peaks, int most) {
      return new Peaks(List.of(), 0).plus(new Peaks(peaks, peaks.size()), most);
    }
  }

  private record Climb(
      Tasks.Shared<RowGradients> gradients,
      Geometry geometry,
      List<double[]> starts,
      int steps,
      int pieces)
      implements Tasks.Work<Peaks> {

    @Override
    public Peaks run(int piece) {
      int groups = (starts.size() + GradientAscent.GROUP - 1) / GradientAscent.GROUP;
      int from = groups * piece / pieces * GradientAscent.GROUP;
      int to = Math.min(starts.size(), groups * (piece + 1) / pieces * GradientAscent.GROUP);
      return Peaks.of(
          new GradientAscent(gradients.get(), geometry).climb(starts.subList(from, to), steps),
          starts.size());
    }

    @Override
    public Peaks merge(Peaks left, Peaks right) {
      return left.plus(right, starts.size());
    }
  }

  private record Search(
      TiledRisk tiled,
      Geometry geometry,
      AtomicMeasure measure,
      int wanted,
      long seed,
      SearchDepth depth)
      implements Pass<Peaks> {

    /** Scores are sums over the rows searched, so the peaks of tasks with few rows rank low. */
    @Override
    public Peaks sum(Iterator<Block> blocks) {
      MeasureSpace space = tiled.space();
      int most =
          Math.min(
              TASK_ROWS, TASK_CELLS / (space.inputs() + space.free().size() + 2 * space.outputs()));
      List<Block> first = new ArrayList<>();
      for (int rows = 0; rows < most && blocks.hasNext(); ) {
        first.add(blocks.next());
        rows += first.get(first.size() - 1).rows();
      }
      if (first.isEmpty()) {
        return Peaks.of(List.of(), 0);
      }
      RowGradients gradients = new RowGradients(tiled, measure, first, /* projects= */ true);
      long own = Seeds.combine(seed, Arrays.hashCode(first.get(0).x()));
      List<double[]> starts = starts(gradients, own, Math.min(wanted, measure.size()));
      // More steps would only follow the noise of this task's rows.
      List<Peak> peaks =
          new GradientAscent(gradients, geometry).climb(starts, SearchDepth.DRAFT.steps());
      // Many starts reach the same peak, whose copies would crowd out the rest.
      List<Peak> ranked = Peaks.of(peaks, peaks.size()).best();
      return new Peaks(space.varied(ranked, Peak::position, mostPeaks(), APART), starts.size());
    }

    /**
     * @param beside how many of the atoms in use to start from, at each repeat
     */
    List<double[]> starts(RowGradients gradients, long own, int beside) {
      Continuum family = tiled.space().family();
      SplittableRandom random = new SplittableRandom(own);
      GradientAscent ascent = new GradientAscent(gradients, geometry);
      double most =
          Math.min(
              Math.min(MOST_STARTS, STARTS_A_FEATURE * tiled.space().width())
                  / (tiled.space().allowsFloat() ? 1.0 : 2.0),
              STEP_WORK / work(gradients));
      int count = (int) Math.max(FEWEST_STARTS, depth.share() * most);
      int first = random.nextInt(Math.max(1, measure.size()));
      List<double[]> starts = new ArrayList<>();
      for (int repeat = 0; repeat < depth.repeats(); repeat++) {
        List<double[]> fresh = new ArrayList<>();
        for (int batch = family.hasManyPeaks() ? BATCHES : 1; batch > 0; batch--) {
          for (int draw = 0; draw < DRAWS * count; draw++) {
            fresh.add(family.draw(random, gradients.point(random)));
          }
          fresh = new ArrayList<>(ascent.screen(fresh, count));
        }
        starts.addAll(fresh);
        for (int j = 0; j < beside && repeat % 4 == 0; j++) {
          double[] used = measure.positions().get((first + j) % measure.size());
          double[] move = new double[used.length];

          Arrays.setAll(move, k -> JITTER * random.nextGaussian() / Math.sqrt(used.length));
          starts.add(Vectors.plus(used, family.stride(used), geometry.whitening().restore(move)));
        }
      }
      return starts;
    }

    @Override
    public Peaks merge(Peaks left, Peaks right) {
      return left.plus(right, mostPeaks());
    }

    private int mostPeaks() {
      return 4 * Math.max(FEWEST_STARTS, 2 * wanted);
    }

    @Override
    public long bytes() {
      return (long) Double.BYTES * mostPeaks() * (tiled.space().width() + 4);
    }
  }
}

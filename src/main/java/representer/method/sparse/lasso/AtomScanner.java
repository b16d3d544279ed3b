package representer.method.sparse.lasso;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.linalg.Precision;
import representer.rows.Tasks;

/**
 * Scores atoms outside the working set. It works in float where it can, allows for the worst that
 * rounding could do, and scores again in double the few atoms for which that matters.
 */
final class AtomScanner {
  /** The most numbers that a task holds for a batch of atoms, when rows are many. */
  static final int BATCH_CELLS = 4_000_000;

  /** Float is used while its worst error is below this share of l1. */
  private static final double FLOAT_SHARE = 0.25;

  /** Atoms that score below this share of l1 are not kept. With float's error it is below 1. */
  private static final double FLOOR = 0.6;

  /** The top atoms of all solutions together; a task returns no more. */
  private static final int MOST_TOP_ATOMS = 1 << 18;

  /**
   * A screen is trusted if no atom left out would be the best at this many times its worst error.
   */
  private static final double SCREEN_MARGIN = 2;

  private static final double ROUNDING_SHARE = 0.1;
  private static final int LEAST_DEPTH = 512;

  /** The scan for the all-zero level makes no shortlist, and needs only its best atoms. */
  private static final int LEVEL_DEPTH = 4096;

  /** A solution keeps every plain column, or one atom in this many, between those limits. */
  private static final int DEPTH_PARTS = 24;

  /** Below so many row-atom pairs, the driver finishes a scan sooner than a job would start. */
  private static final double CLUSTER_PAIRS = 5e8;

  /** Under a time limit a scan goes in parts of this share of it, the first of so many pairs. */
  private static final double PART_SHARE = 0.05;

  private static final double FIRST_PAIRS = 3e7;
  private static final int LEAST_PART = 256;
  private static final double LEAST_PART_SECONDS = 0.3;

  private static final int PIECES_A_CORE = 2;
  private static final int LEAST_PIECE = 64;

  /**
   * The top atoms for one subproblem.
   *
   * @param top the highest score; after a scan of the whole dictionary, a bound on it, which is
   *     infinite if the time limit ended the scan
   */
  record ScanResult(TopAtoms topAtoms, double top) {}

  private final LassoSizes sizes;
  private boolean floats;
  private int fullScans;

  /** The atoms scored in a second, for one output; 0 until it is measured. */
  private double speed;

  private double seconds;

  AtomScanner(LassoSizes sizes, boolean floats) {
    this.sizes = sizes;
    this.floats = floats;
  }

  /** Returns the time that all scans have taken. */
  double seconds() {
    return seconds;
  }

  int fullScans() {
    return fullScans;
  }

  /** Says whether scans may still be in float, so that another could prove more. */
  boolean usesFloats() {
    return floats;
  }

  /** Scores some atoms. It proves nothing. */
  List<ScanResult> shortlist(LassoProblem lasso, List<Subproblem> subproblems, long[] listed) {
    return Arrays.stream(run(lasso, subproblems, listed, precision(lasso, subproblems), false))
        .map(topAtoms -> new ScanResult(topAtoms, topAtoms.top()))
        .toList();
  }

  /** Estimates every atom's score from a sample of the rows. It proves nothing. */
  List<TopAtoms> screen(LassoProblem lasso, List<Subproblem> subproblems) {
    return List.of(run(lasso, subproblems, null, precision(lasso, subproblems), true));
  }

  /**
   * As {@link #highest}, from the true scores of the atoms that a screen ranks first. Returns
   * nothing if the screen's errors on those are large enough to have hidden a better one.
   */
  Optional<ScanResult> screenedHighest(LassoProblem lasso, Subproblem subproblem) {
    List<Subproblem> one = List.of(subproblem);
    TopAtoms estimates = run(lasso, one, null, levelPrecision(lasso), true)[0];
    if (Double.isInfinite(estimates.bound())) {
      return Optional.of(new ScanResult(estimates, estimates.bound()));
    }
    TopAtoms exact =
        run(lasso, one, Indices.union(Stream.of(estimates.above(0))), Precision.DOUBLE, false)[0];
    return exact.bound() > estimates.floor() + SCREEN_MARGIN * estimates.furthestFrom(exact)
        ? Optional.of(new ScanResult(exact, exact.bound()))
        : Optional.empty();
  }

  /** Scores every atom. */
  List<ScanResult> fullScan(LassoProblem lasso, List<Subproblem> subproblems) {
    return fullScan(
        lasso,
        subproblems,
        precision(lasso, subproblems),
        (subproblem, low, high) -> {
          double gap = subproblem.certificate().gap(low);
          // Other lambdas may rest on this one's dual point, so rounding gets little of its gap.
          double allowed = Math.min(lasso.tolerance(), gap + ROUNDING_SHARE * lasso.tolerance());
          return gap <= lasso.tolerance() && subproblem.certificate().gap(high) > allowed;
        });
  }

  /**
   * Finds the highest score of any atom, exactly, for a subproblem that was evaluated on no atoms.
   */
  ScanResult highest(LassoProblem lasso, Subproblem subproblem) {
    Precision precision = levelPrecision(lasso);
    ScanResult result =
        fullScan(lasso, List.of(subproblem), precision, (each, low, high) -> high > low).get(0);
    return precision == Precision.FLOAT && !floats ? highest(lasso, subproblem) : result;
  }

  private Precision levelPrecision(LassoProblem lasso) {
    return floats
            && lasso.dictionary().floatError() < FLOAT_SHARE / 100 * lasso.dictionary().reach()
        ? Precision.FLOAT
        : Precision.DOUBLE;
  }

  private interface RoundingTest {
    /**
     * Says whether the proof depends on where between two values the subproblem's highest score
     * lies.
     */
    boolean matters(Subproblem subproblem, double low, double high);
  }

  private List<ScanResult> fullScan(
      LassoProblem lasso,
      List<Subproblem> subproblems,
      Precision precision,
      RoundingTest ambiguity) {
    fullScans++;
    TopAtoms[] topAtoms = run(lasso, subproblems, null, precision, false);
    double[] errors =
        subproblems.stream()
            .mapToDouble(each -> precision == Precision.FLOAT ? floatError(lasso, each) : 0)
            .toArray();
    double[] tops = new double[topAtoms.length];
    Arrays.setAll(tops, k -> topAtoms[k].bound() + errors[k]);
    int[] ambiguous =
        IntStream.range(0, tops.length)
            .filter(k -> Double.isFinite(tops[k]))
            .filter(k -> ambiguity.matters(subproblems.get(k), tops[k] - 2 * errors[k], tops[k]))
            .toArray();
    if (ambiguous.length > 0) {
      long[] close =
          Indices.union(
              Arrays.stream(ambiguous).mapToObj(k -> topAtoms[k].above(tops[k] - 3 * errors[k])));
      TopAtoms[] exact =
          run(
              lasso,
              Arrays.stream(ambiguous).mapToObj(subproblems::get).toList(),
              close,
              Precision.DOUBLE,
              false);
      for (int d = 0; d < ambiguous.length; d++) {
        int k = ambiguous[d];
        tops[k] = Math.max(exact[d].bound(), topAtoms[k].floor() + errors[k]);
        // Too many atoms lie too close for float to tell them apart.
        floats &= !ambiguity.matters(subproblems.get(k), exact[d].top(), tops[k]);
        topAtoms[k].correct(exact[d]);
      }
    }
    return IntStream.range(0, tops.length)
        .mapToObj(k -> new ScanResult(topAtoms[k], tops[k]))
        .toList();
  }

  private Precision precision(LassoProblem lasso, List<Subproblem> subproblems) {
    return floats
            && subproblems.stream()
                .allMatch(each -> floatError(lasso, each) < FLOAT_SHARE * each.l1())
        ? Precision.FLOAT
        : Precision.DOUBLE;
  }

  private static double floatError(LassoProblem lasso, Subproblem subproblem) {
    return lasso.dictionary().floatError() * Math.sqrt(subproblem.evaluation().squaredGradient());
  }

  private TopAtoms[] run(
      LassoProblem lasso,
      List<Subproblem> subproblems,
      long @Nullable [] listed,
      Precision precision,
      boolean screens) {
    SolutionStack stack = lasso.stack(subproblems.stream().map(Subproblem::solution).toList());
    int count = subproblems.size();
    long depth =
        listed != null
            ? Math.max(LEAST_DEPTH / 8, 4 * LEAST_DEPTH / count)
            : Math.max(
                LEAST_DEPTH,
                Math.min(
                    lasso.dictionary().size() / (sizes.isLinear() ? 1 : DEPTH_PARTS),
                    MOST_TOP_ATOMS / Math.max(4, count)));
    double[] floors =
        subproblems.stream()
            .mapToDouble(each -> each.isAllZero() ? 0 : FLOOR * each.l1())
            .toArray();
    Scan scan =
        new Scan(
            lasso.dictionary(),
            lasso.outputs(),
            listed,
            new Indices(subproblems.get(0).evaluation().function().atoms()),
            floors,
            (int) (subproblems.get(0).isAllZero() ? Math.min(depth, LEVEL_DEPTH) : depth),
            precision,
            screens);
    if (scan.skipped().size() == lasso.dictionary().size()) {
      return Arrays.stream(floors).mapToObj(floor -> new TopAtoms(0, 0)).toArray(TopAtoms[]::new);
    }
    if (listed == null && subproblems.stream().allMatch(each -> each.whole() != null)) {
      sizes.countScan((double) scan.size(), scan.columns());
      return scan.read(
          subproblems.stream().map(Subproblem::whole).filter(Objects::nonNull).toList());
    }
    return inParts(
        lasso,
        scan,
        sizes.hasFewRows() && scan.size() > 0
            ? byAtoms(lasso, scan, stack)
            : (from, to) -> byRows(lasso, scan, stack, from, to));
  }

  /** Scores a scan's atoms from one place up to another. */
  private interface Part {
    TopAtoms[] run(long from, long to);
  }

  /** Without a time limit there is one part. With one, each is sized by the speed of the last. */
  private TopAtoms[] inParts(LassoProblem lasso, Scan scan, Part part) {
    double partSeconds = Math.max(LEAST_PART_SECONDS, PART_SHARE * sizes.problem().timeLimit());
    double cost = (sizes.atomCells() + scan.columns()) * scan.share();
    boolean isWhole =
        Double.isInfinite(partSeconds) || lasso.dictionary().isLocal() || sizes.isLinear();
    TopAtoms[] topAtoms = scan.noTopAtoms();
    long from = 0;
    do {
      double atoms =
          isWhole
              ? Double.POSITIVE_INFINITY
              : Math.max(
                  speed * partSeconds / cost, Math.max(LEAST_PART, FIRST_PAIRS / sizes.rowCount()));
      long to = from + Math.min(scan.size() - from, (long) atoms);
      long began = System.nanoTime();
      TopAtoms[] own = part.run(from, to);
      double taken = (System.nanoTime() - began) / 1e9;
      seconds += taken;
      speed = to < scan.size() ? (to - from) * cost / taken : speed;
      sizes.countScan((to - from) * scan.share(), scan.columns());
      Arrays.setAll(topAtoms, s -> topAtoms[s].merge(own[s]));
      from = to;
    } while (from < scan.size() && !lasso.outOfTime().getAsBoolean());
    if (from < scan.size()) {
      Arrays.stream(topAtoms).forEach(TopAtoms::leaveUnfinished);
    }
    return topAtoms;
  }

  private Part byAtoms(LassoProblem lasso, Scan scan, SolutionStack stack) {
    List<AtomRanges.BlockGradients> blocks =
        List.of(
            lasso.rows().run(new AtomRanges.GatherGradients(lasso.risk(), stack, scan.screens())));
    return (from, to) -> {
      Tasks tasks =
          (double) (to - from) * sizes.rowCount() < CLUSTER_PAIRS
              ? Tasks.local()
              : lasso.rows().tasks();
      int pieces =
          (int) Math.min((long) PIECES_A_CORE * tasks.parallelism(), 1 + (to - from) / LEAST_PIECE);
      return tasks.run(new AtomRanges(scan, blocks, from, to, pieces));
    };
  }

  private TopAtoms[] byRows(
      LassoProblem lasso, Scan scan, SolutionStack stack, long first, long end) {
    TopAtoms[] topAtoms = scan.noTopAtoms();
    int most = BATCH_CELLS / (scan.columns() + 2 * sizes.atomCells());
    for (long from = first; from < end; ) {
      long[] atoms = scan.batch(from, end, most, BATCH_CELLS / scan.columns());
      scan.offer(
          atoms,
          lasso.rows()
              .run(
                  new DictionaryGradientPass(
                      lasso.risk(), stack, atoms, scan.precision(), scan.screens()))[0],
          topAtoms);
      from += atoms.length;
    }
    Arrays.stream(topAtoms).forEach(TopAtoms::trim);
    return topAtoms;
  }
}

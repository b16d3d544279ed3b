package representer.solver;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.data.Block;
import representer.data.BlockMap;
import representer.data.Census;
import representer.data.Limits;
import representer.data.Pass;
import representer.data.Seeds;
import representer.data.Table;
import representer.model.internal.Calibration;
import representer.model.internal.Fitted;
import representer.options.Settings;

/** Split conformal calibration: holds rows out of a fit, and ranks its errors on them. */
final class Calibrator {
  private static final long MOST_RESIDUALS = 5_000_000;

  /** The fewest that support a 90% interval. */
  private static final int FEWEST_ROWS = 9;

  private final Table table;
  private final Split split;

  private Calibrator(Table table, Split split) {
    this.table = table;
    this.split = split;
  }

  /** Holds out the share of the rows that the settings ask for, if any, up to a cap. */
  static Optional<Calibrator> of(Table table, Settings settings) {
    return settings.find(FitOptions.CALIBRATE).map(share -> of(table, share, settings));
  }

  private static Calibrator of(Table table, double share, Settings settings) {
    if (table.columns().isClassification()) {
      throw new BadInputException(
          "--calibrate gives intervals for numbers, but '%s' is taken as classes: leave it out, or give --loss squared"
              .formatted(table.columns().labels().get(0)));
    }
    Census census = Census.of(table.rows(), table.columns());
    long most = Math.min(Limits.CALIBRATION_ROWS, MOST_RESIDUALS / table.columns().labels().size());
    long seed = Seeds.derive(settings.get(FitOptions.SEED), "calibration");
    double capped = Math.min(share, (double) most / census.rows());
    return new Calibrator(
        table, new Split(Seeds.keys(seed, census.varyingFeatures()), (long) (capped * 0x1p63)));
  }

  /** Returns the rows that are left to fit. */
  Table training() {
    Split shipped = split;
    return table.withRows(
        table.rows().map(block -> block.select(shipped.rows(shipped.hashes(block), false))));
  }

  Fitted calibrate(Fitted fitted) {
    List<Errors> held = new ArrayList<>(table.rows().run(new Measure(fitted, split)).values());
    if (held.size() < FEWEST_ROWS) {
      throw new BadInputException(
          "--calibrate holds out only %s distinct rows, and needs %s: raise it, or leave it out"
              .formatted(held.size(), FEWEST_ROWS));
    }
    int labels = table.columns().labels().size();
    double[] radii =
        new double[(int) ((long) Calibration.STEPS * held.size() / (held.size() + 1)) * labels];
    for (int c = 0; c < labels; c++) {
      rank(held, c, radii, labels);
    }
    return fitted.withCalibration(new Calibration(held.size(), radii, labels));
  }

  /** At level a, the radius is the ceil(a (n + 1))-th least of n errors, each by its weight. */
  private static void rank(List<Errors> held, int label, double[] radii, int labels) {
    held.sort(Comparator.comparingDouble(row -> row.sizes()[label]));
    int n = held.size();
    double meanWeight = held.stream().mapToDouble(Errors::weight).sum() / n;
    double covered = 0;
    for (int step = 1, next = 0; step * labels <= radii.length; step++) {
      long rank = Math.floorDiv((long) step * (n + 1) - 1, Calibration.STEPS) + 1;
      while (next < n && covered < rank * meanWeight * (1 - 1e-9)) {
        covered += held.get(next++).weight();
      }
      radii[(step - 1) * labels + label] = held.get(next - 1).sizes()[label];
    }
  }

  /** Rows go by their labels too: by features alone, a tied x would be held out whole. */
  private record Split(BlockMap keys, long bound) implements Serializable {
    long[] hashes(Block block) {
      long[] hashes = keys.apply(block).keys();
      int labels = block.labels();
      for (int k = 0; k < block.y().length; k++) {
        long bits = Double.doubleToRawLongBits(block.y()[k] + 0.0);
        hashes[k / labels] = Seeds.combine(hashes[k / labels], bits) >>> 1;
      }
      return hashes;
    }

    int[] rows(long[] hashes, boolean heldOut) {
      return IntStream.range(0, hashes.length)
          .filter(i -> (hashes[i] < bound) == heldOut)
          .toArray();
    }
  }

  /** One row's absolute error in each label. */
  private record Errors(double weight, double[] sizes) implements Serializable {
    Errors plus(Errors copy) {
      return new Errors(weight + copy.weight, sizes);
    }
  }

  private record Measure(Fitted fitted, Split split) implements Pass<HashMap<Long, Errors>> {
    @Override
    public HashMap<Long, Errors> sum(Iterator<Block> blocks) {
      HashMap<Long, Errors> errors = new HashMap<>();
      blocks.forEachRemaining(block -> add(block, errors));
      return errors;
    }

    private void add(Block block, HashMap<Long, Errors> errors) {
      long[] hashes = split.hashes(block);
      int[] held = split.rows(hashes, /* heldOut= */ true);
      if (held.length == 0) {
        return;
      }
      int[] used = fitted.scaling().columns();
      double[] x = new double[held.length * used.length];
      for (int k = 0; k < held.length; k++) {
        block.copy(held[k], used, x, k * used.length);
      }
      double[] outputs = fitted.outputsOfUsed(x, held.length);
      int labels = block.labels();
      for (int k = 0; k < held.length; k++) {
        int row = held[k];
        double[] sizes = Arrays.copyOfRange(outputs, k * labels, (k + 1) * labels);
        Arrays.setAll(sizes, c -> Math.abs(sizes[c] - block.y()[row * labels + c]));
        errors.merge(hashes[row], new Errors(block.weights()[row], sizes), Errors::plus);
      }
    }

    @Override
    public HashMap<Long, Errors> merge(HashMap<Long, Errors> left, HashMap<Long, Errors> right) {
      right.forEach((hash, row) -> left.merge(hash, row, Errors::plus));
      return left;
    }

    @Override
    public long bytes() {
      // All the partitions' sums together are bounded, so there is no gain in merging them early.
      return 1 << 18;
    }
  }
}

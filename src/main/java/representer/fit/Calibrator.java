package representer.fit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;
import representer.fit.HeldRow.Draws;
import representer.loss.Losses;
import representer.model.internal.Calibration;
import representer.model.internal.Fitted;
import representer.model.internal.Region;
import representer.model.internal.Residuals;
import representer.model.internal.Summary;
import representer.options.Limits;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.sample.FoldSizes;
import representer.rows.sample.Seeds;
import representer.rows.stats.Moments;
import representer.rows.stats.TableStatistics;
import representer.table.Input;
import representer.table.Table;

/** Split conformal calibration: holds rows out of a fit, and ranks its errors on them. */
public final class Calibrator {
  /** If it {@link #refits}, the share of a time limit that is for the fit to the earlier rows. */
  public static final double EARLIER_SHARE = 0.45;

  /** The fewest rows, or groups, that support a 90% interval. */
  private static final int FEWEST = 9;

  /** A value is far outside its training range once it is this share of the range beyond it. */
  private static final double MARGIN = 0.5;

  /** Forecasts get intervals up to this many times as far ahead as those that were measured. */
  private static final double HORIZONS = 2;

  private final Table table;
  private final Moments features;
  private final CalibrationSplit split;

  /** About how many rows are held out; 0 if all intervals are to have one width. */
  private final double scaleRows;

  private Calibrator(Table table, Moments features, CalibrationSplit split, double scaleRows) {
    this.scaleRows = scaleRows;
    this.table = table;
    this.features = features;
    this.split = split;
  }

  /** Holds out the share of the rows that the settings ask for, if any, up to a cap. */
  public static Optional<Calibrator> of(Table table, Settings settings) {
    return settings.find(FitOptions.CALIBRATE).map(share -> of(table, share, settings));
  }

  private static Calibrator of(Table table, double share, Settings settings) {
    if (table.columns().isClassification()) {
      throw BadInputException.of(
          "--calibrate gives intervals for numbers, but '%s' is taken as classes: leave it out%s",
          table.columns().labels().get(0),
          table.columns().numericClasses() ? Message.of(", or give --loss squared") : "");
    }
    TableStatistics statistics = table.columns().statistics(table.rows());
    settings
        .find(FitOptions.LOSS)
        .ifPresent(loss -> Losses.named(loss).check(table.columns().labels(), statistics.labels()));
    long seed = Seeds.derive(settings.get(FitOptions.SEED), "calibration");
    Calibrator calibrator =
        new Calibrator(
            table,
            statistics.features(),
            CalibrationSplit.of(table, statistics, share, seed),
            settings.get(FitOptions.VARY_INTERVALS)
                ? Math.min(Limits.CALIBRATION_ROWS, share * statistics.rows())
                : 0);
    calibrator.checkRest();
    calibrator.checkHeld();
    return calibrator;
  }

  private void checkHeld() {
    long held = Math.round(FirstHeld.total(table.rows().run(new FirstHeld(split))));
    if (held < FEWEST) {
      throw BadInputException.of(
          "--calibrate holds out only %s %s, and needs %s: raise it, or leave it out",
          held, table.schemeColumns().hasGroups() ? "groups" : "rows", FEWEST);
    }
  }

  /** Refuses a split that leaves nothing to fit, or empties a side of the user's own folds. */
  private void checkRest() {
    FoldSizes sizes = FoldSizes.of(training().rows(), table.folds());
    if (sizes.rows() == 0 || sizes.hasEmptySide()) {
      throw BadInputException.of(
          "--calibrate leaves no rows %s: lower it, or change --seed",
          sizes.rows() == 0 ? "to fit" : "on one side of a validation fold");
    }
  }

  /**
   * Says whether the rows held out are the latest, which a forecast cannot do without. The model is
   * then fitted again, to all rows.
   */
  public boolean refits() {
    return table.schemeColumns().hasTimes();
  }

  /** Returns the rows that are left to fit. */
  public Table training() {
    return table.withRows(table.rows().map(split::rest));
  }

  /**
   * Gives a model its intervals.
   *
   * @param measured has seen nothing but {@link #training}; it is the model itself unless this
   *     {@link #refits}
   */
  public Fitted calibrate(Fitted model, Fitted measured) {
    int labels = table.columns().labels().size();
    Residuals residuals = new Residuals(labels, model.loss().symmetricPower());
    int[] used = model.scaling().columns();
    int[] read = used.length > CrossScales.MOST_FEATURES ? new int[0] : used;
    double sampled = scaleRows > 0 ? CrossScales.rows(labels, read.length) / scaleRows : 0;
    List<HeldRow> held =
        measure(new HeldRowsPass(measured, split, residuals, read, CrossScales.CONSTANT, sampled));
    CrossScales scales =
        CrossScales.of(held.stream().filter(row -> row.inputs().length > 0).toList());
    if (!scales.whole().isConstant()) {
      held = measure(new HeldRowsPass(measured, split, residuals, read, scales, 0));
    }
    long rows = Math.round(held.stream().mapToDouble(HeldRow::draws).sum());
    Summary summary = model.summary();
    double fresh;
    if (table.schemeColumns().hasGroups()) {
      // A new group is like any one of these, whatever its size, so each weighs 1.
      Map<Long, Double> groups =
          held.stream()
              .collect(
                  Collectors.groupingBy(HeldRow::unit, Collectors.summingDouble(HeldRow::weight)));
      held.replaceAll(row -> row.per(Objects.requireNonNull(groups.get(row.unit()))));
      summary = summary.withDetail("calibrationGroups", (long) groups.size());
      fresh = 1;
    } else {
      fresh = HeldRow.freshWeight(held);
    }
    double total = HeldRow.weight(held);
    int steps = (int) (Calibration.STEPS * total / (total + fresh) + 1e-6);
    double[] radii = new double[steps * labels];
    for (int c = 0; c < labels; c++) {
      rank(held, total + fresh, c, radii, labels);
    }
    return model
        .withSummary(refits() ? summary.withDetail("calibrationHorizon", split.horizon()) : summary)
        .withCalibration(new Calibration(rows, radii, residuals, scales.whole(), region(used)));
  }

  private List<HeldRow> measure(HeldRowsPass pass) {
    return new ArrayList<>(table.rows().run(pass).values());
  }

  /** Returns the box, in these features, of the rows that are like the ones held out. */
  private @Nullable Region region(int[] used) {
    Map<String, Input> inputs = table.columns().inputsByName();
    double[] bounds = new double[2 * used.length];
    for (int k = 0; k < used.length; k++) {
      int j = used[k];
      String name = table.columns().features().get(j);
      double margin = MARGIN * (features.max(j) - features.min(j));
      double ahead = margin;
      if (name.equals(table.schemeColumns().time())) {
        // Rounding must not cost the row at exactly the horizon its interval.
        ahead = Math.max(1.01 * split.horizon(), Math.min(HORIZONS * split.horizon(), margin));
      } else if (!refits()
          && DateFeatures.isDate(
              inputs.getOrDefault(name, Input.ofNumbers(name)), features.min(j), features.max(j))) {
        ahead = 0;
      }
      bounds[2 * k] = features.min(j) - margin;
      bounds[2 * k + 1] = features.max(j) + ahead;
    }
    return used.length == 0 ? null : new Region(bounds);
  }

  /**
   * At level a, the radius covers a share a of the weight, a new row's included. With n equal
   * weights, it is the ceil(a (n + 1))-th least error.
   */
  private static void rank(
      List<HeldRow> held, double weight, int label, double[] radii, int labels) {
    held.sort(Comparator.comparingDouble(row -> row.sizes()[label]));
    double covered = 0;
    for (int step = 1, next = 0; step * labels <= radii.length; step++) {
      while (next < held.size() && covered < weight * step / Calibration.STEPS * (1 - 1e-9)) {
        covered += held.get(next++).weight();
      }
      radii[(step - 1) * labels + label] = held.get(next - 1).sizes()[label];
    }
  }

  /** The draws of the first rows held out, by unit, until there are enough. */
  private record FirstHeld(CalibrationSplit split) implements Pass<HashMap<Long, Draws>> {
    static double total(HashMap<Long, Draws> draws) {
      return draws.values().stream().mapToDouble(Draws::count).sum();
    }

    @Override
    public HashMap<Long, Draws> sum(Iterator<Block> blocks) {
      HashMap<Long, Draws> draws = new HashMap<>();
      while (total(draws) < FEWEST && blocks.hasNext()) {
        Block block = blocks.next();
        long[] hashes = split.hashes().apply(block);
        double[] shares = split.heldShares(block, hashes);
        for (int i = 0; i < shares.length; i++) {
          add(draws, HeldRow.unit(block, i, hashes[i]), Draws.of(shares[i]));
        }
      }
      return draws;
    }

    private static void add(HashMap<Long, Draws> draws, long unit, Draws more) {
      if (more.count() > 0 && total(draws) < FEWEST) {
        draws.merge(unit, more, Draws::plus);
      }
    }

    @Override
    public HashMap<Long, Draws> merge(HashMap<Long, Draws> left, HashMap<Long, Draws> right) {
      right.forEach((unit, more) -> add(left, unit, more));
      return left;
    }

    @Override
    public long bytes() {
      return 1 << 16;
    }
  }
}

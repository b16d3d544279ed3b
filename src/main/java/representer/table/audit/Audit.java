package representer.table.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.options.Limits;
import representer.rows.Rows;
import representer.table.CellRules;
import representer.table.Columns;
import representer.table.FeatureNames;
import representer.table.Input;
import representer.table.Input.Imputation;
import representer.table.Missing;

/**
 * One pass over a table's rows as read. It completes each column's encoding, sets outliers aside,
 * leaves out row counters, and warns of what a user is unlikely to want.
 */
public final class Audit {
  /** With fewer missing cells, an indicator would only learn their rows by heart. */
  private static final int FEWEST_INDICATED = 5;

  /**
   * What the user and the table allow.
   *
   * @param optional the columns that are features only because they have no other role
   * @param time the time column, which may well number the rows
   * @param dense whether the fit gets dense rows, so that a vector's entries are looked at too
   */
  public record Scope(
      Set<String> optional,
      @Nullable String time,
      boolean trimsFeatures,
      boolean trimsLabels,
      boolean dense) {}

  private final Columns read;
  private final Scope scope;

  /** Each column or entry that was looked at, by its first feature. */
  private final TreeMap<Integer, Input> inputs = new TreeMap<>();

  /** The place of each in the profile. */
  private final Map<Integer, Integer> places = new HashMap<>();

  private final Profile profile;
  private final List<Completion.Step> steps = new ArrayList<>();
  private final List<Message> warnings = new ArrayList<>();
  private final Set<Integer> leftOut = new HashSet<>();

  /** Takes columns whose inputs give NaN for a missing cell. */
  public Audit(Rows rows, Columns read, Scope scope) {
    this.read = read;
    this.scope = scope;
    Map<String, Input> byFirst = new HashMap<>();
    read.inputs().forEach(input -> byFirst.put(input.features().get(0), input));

    for (int j = 0; j < read.features().size() && (scope.dense() || !byFirst.isEmpty()); j++) {
      Input input = byFirst.remove(read.features().get(j));
      if (input != null) {
        inputs.put(j, input);
        j += input.width() - 1;
      } else if (scope.dense() && scope.trimsFeatures()) {
        inputs.put(
            j,
            Input.pending(read.features().get(j), Input.ENTRY, List.of(), null, CellRules.USUAL));
      }
    }
    inputs.keySet().forEach(j -> places.put(j, places.size()));
    profile =
        Profile.of(
            rows,
            inputs.keySet().stream().mapToInt(j -> j).toArray(),
            inputs.values().stream()
                .mapToInt(input -> input.isOneHot() ? input.width() : 0)
                .toArray(),
            inputs.keySet().stream()
                .filter(j -> !input(j).kind().equals(Input.ENTRY))
                .mapToInt(this::place)
                .toArray(),
            read.labels().size());
    findCounters();
    int spare = Limits.FEATURES - read.features().size();
    for (Map.Entry<Integer, Input> entry : inputs.entrySet()) {
      entry.setValue(complete(entry.getKey(), entry.getValue(), spare > 0 || !scope.dense()));
      spare -= entry.getValue().hasIndicator() ? 1 : 0;
    }
    inputs.values().removeIf(input -> input.kind().equals(Input.ENTRY) && input.missing() == 0);
    warnOfLabels();
  }

  private int place(int feature) {
    return Objects.requireNonNull(places.get(feature));
  }

  private void findCounters() {
    List<Integer> counters =
        inputs.keySet().stream()
            .filter(
                j ->
                    input(j).kind().equals(Input.NUMBER)
                        && profile.isCounter(place(j), input(j).name()))
            .toList();
    // With nothing else that varies, a counter is the time of a signal.
    boolean alone =
        inputs.values().stream().mapToInt(Input::width).sum() == read.features().size()
            && places.keySet().stream()
                .filter(j -> !counters.contains(j))
                .map(j -> profile.extremes.whole(place(j)))
                .noneMatch(core -> core.greatest() > core.least());
    for (int j : alone && counters.size() == 1 ? List.<Integer>of() : counters) {
      if (!alone && scope.optional().contains(input(j).name()) && input(j).fills().isEmpty()) {
        leftOut.add(j);
        warnings.add(
            Message.of(
                "column '%s' numbers the rows, and is left out: list it in --features to use it",
                input(j).name()));
      } else if (!input(j).name().equals(scope.time())) {
        warnings.add(
            Message.of(
                "column '%s' looks like a row counter: if it is one, leave it out with --drop",
                input(j).name()));
      }
    }
  }

  private Input input(int feature) {
    return Objects.requireNonNull(inputs.get(feature));
  }

  private Input complete(int feature, Input input, boolean hasRoom) {
    Extremes.Core whole = profile.extremes.whole(place(feature));
    if (!input.fills().isEmpty()) {
      // A saved model's encoding stands.
      return input.withTraining(whole.least(), whole.greatest(), input.missing());
    }
    if (leftOut.contains(feature)) {
      steps.add(new Completion.Step(feature, Missing.USUAL, 0, 0));
      return input;
    }
    warnings.addAll(OddValues.respellings(input));
    if (input.isCoded()) {
      return input.withTraining(0, 1, input.missing());
    }
    if (input.isCategory()) {
      List<Double> shares =
          Arrays.stream(profile.levelWeights[place(feature)])
              .mapToObj(weight -> weight / profile.weight)
              .toList();
      return input.withFills(shares, Imputation.LEVELS).withTraining(0, 1, input.missing());
    }
    if (whole.rows() == 0) {
      // Nothing shows its kind, so at scoring it takes any cell.
      steps.add(new Completion.Step(feature, Missing.USUAL, 1, 1));
      return Input.pending(input.name(), Input.CATEGORY, List.of(""), null, input.rules())
          .withFills(List.of(1.0), Imputation.LEVELS)
          .withTraining(1, 1, profile.rows);
    }
    return completeNumber(
        feature,
        input,
        scope.trimsFeatures()
            ? profile.extremes.trimmed(place(feature), /* label= */ false)
            : whole,
        whole,
        hasRoom);
  }

  private Input completeNumber(
      int feature, Input input, Extremes.Core core, Extremes.Core whole, boolean hasRoom) {
    long missing = profile.rows - core.rows();
    boolean indicated =
        hasRoom
            && !input.kind().equals(Input.ENTRY)
            && missing > 0
            && Math.max((double) missing, profile.weight - core.weight() + 1e-6)
                >= FEWEST_INDICATED;
    Missing codes = input.rules().missing().withOutliers(core.outliers());
    double fill = missing > 0 ? rounded(core) : core.mean();
    if (missing > 0) {
      steps.add(new Completion.Step(feature, codes, fill, indicated ? 2 : 1));
    }
    if (!core.outliers().isEmpty()) {
      warnings.add(
          Message.of(
              "%sset aside as missing: --outliers keep uses them",
              OddValues.setAside(
                  input.name(),
                  core,
                  whole.rows() - core.rows(),
                  input.kind().equals(Input.DATE) ? "the year " : "")));
    }
    return input
        .withRules(input.dateOrder(), codes)
        .withFills(List.of(fill), indicated ? Imputation.INDICATOR : Imputation.MEAN)
        .withTraining(core.least(), core.greatest(), missing);
  }

  /** Returns the mean, rounded so that it and the rows' hashes do not depend on the layout. */
  private static double rounded(Extremes.Core core) {
    double range = core.greatest() - core.least();
    double steps = Math.scalb(1.0, range > 1e-4 * Math.abs(core.mean()) ? 24 : 10);
    return range > 0
        ? core.least() + Math.rint((core.mean() - core.least()) / range * steps) / steps * range
        : core.least();
  }

  private void warnOfLabels() {
    warnings.addAll(totals());
    if (read.rawNames().size() - leftOut.size() > 1 && !read.inputs().isEmpty()) {
      List<double[]> sample = List.copyOf(profile.sample.values());
      List<String> names = read.inputs().stream().map(Input::name).toList();
      for (Completion.Step step : steps) {
        int at = names.indexOf(read.features().get(step.feature()));
        if (at >= 0) {
          sample.forEach(
              row -> row[at] = step.width() == 0 || Double.isNaN(row[at]) ? step.fill() : row[at]);
        }
      }
      warnings.addAll(new Leaks(read, sample).warnings());
    }
  }

  /** The labels that lie far from all the rest, and a warning for each label that has any. */
  public record OutlyingLabels(List<Double> values, List<Message> warnings) {}

  /** Returns the labels whose rows must be left out, after which the table is audited again. */
  public OutlyingLabels outlyingLabels() {
    List<Double> values = new ArrayList<>();
    List<Message> found = new ArrayList<>();
    for (int c = 0;
        c < read.labels().size() && scope.trimsLabels() && !read.isClassification();
        c++) {
      Extremes.Core core = profile.extremes.trimmed(places.size() + c, /* label= */ true);
      if (!core.outliers().isEmpty()) {
        values.addAll(core.outliers());
        found.add(
            Message.of(
                "%staken as a missing label: --outliers keep uses them",
                OddValues.setAside(read.labels().get(c), core, profile.rows - core.rows(), "")));
      }
    }
    found.addAll(totals());
    return new OutlyingLabels(values, found);
  }

  public Completion completion() {
    return new Completion(List.copyOf(steps));
  }

  /** Returns the columns of the rows after their {@link #completion}. */
  public Columns columns() {
    List<FeatureNames.Run> runs = new ArrayList<>();
    int from = 0;
    for (Completion.Step step : steps) {
      runs.addAll(FeatureNames.of(read.features().subList(from, step.feature())).runs());
      if (step.width() > 0) {
        input(step.feature()).features().forEach(name -> runs.add(FeatureNames.Run.of(name)));
      }
      from = step.feature() + 1;
    }
    runs.addAll(
        FeatureNames.of(
                from == 0 ? read.features() : read.features().subList(from, read.features().size()))
            .runs());
    return read.with(
        FeatureNames.ofRuns(runs),
        inputs.entrySet().stream()
            .filter(entry -> !leftOut.contains(entry.getKey()))
            .map(Map.Entry::getValue)
            .toList());
  }

  public List<Message> warnings() {
    return List.copyOf(warnings);
  }

  private List<Message> totals() {
    return !read.isClassification() && !read.inputs().isEmpty() && profile.hasTotal()
        ? List.of(
            Message.of(
                "one row's '%s' is the sum of all the others: if that row holds totals, remove it",
                read.labels().get(0)))
        : List.of();
  }
}

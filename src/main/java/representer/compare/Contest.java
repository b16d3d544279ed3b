package representer.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import representer.BadInputException;
import representer.Message;
import representer.fit.Backtest;
import representer.fit.Calibrator;
import representer.fit.FitOptions;
import representer.fit.Progress;
import representer.fit.checkpoint.Checkpoint;
import representer.loss.Loss;
import representer.model.internal.Fitted;
import representer.options.Settings;
import representer.rows.Failures;
import representer.table.Table;

/**
 * Nested validation in rounds. In each, every contender is tuned and fitted without one fold, and
 * scored on it. Only whole rounds count, so all errors come from the same rows. The best of ours is
 * then finished as {@code fit} would: with intervals, and with its error on the latest rows.
 */
public final class Contest {
  /** The share of the time limit for the contest, if calibration has its finalists fitted again. */
  private static final double CONTEST_SHARE = 0.75;

  /**
   * The share of the limit that is planned for the first round, if finalists are fitted after it.
   */
  private static final double FIRST_ROUND = 0.6;

  /** No contender starts the first round after this share of the limit. */
  private static final double LAST_CALL = 0.85;

  /** However late the round runs, a contender has this share of the limit. */
  private static final double LEAST_ALLOWED = 0.02;

  /** A fit to all rows takes about this much longer than one without a fold. */
  private static final double GROWTH = 1.5;

  private final Table table;
  private final Optional<Calibrator> calibrator;
  private final Settings settings;
  private final Finalists finalists;
  private final DoubleSupplier clock;
  private final Progress progress;
  private final boolean refits;
  private final double limit;
  private final Splits splits;
  private final Loss loss;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Message> skipped = new LinkedHashMap<>();
  private final List<Message> warnings = new ArrayList<>();
  private double expected;
  private double done;

  /**
   * @param settings of {@link FitOptions#ALL}, with a time limit for all of this
   * @param clock the seconds since the comparison began
   */
  public Contest(
      Table table,
      Optional<Calibrator> calibrator,
      Settings settings,
      Finalists finalists,
      DoubleSupplier clock,
      Progress progress) {
    this.calibrator = calibrator;
    this.table = table;
    this.settings = settings;
    this.finalists = finalists;
    this.clock = clock;
    this.progress = progress;
    refits = calibrator.filter(Calibrator::refits).isPresent();
    expected = settings.get(FitOptions.TIME_LIMIT);
    limit = (refits ? CONTEST_SHARE : 1) * expected;
    // Rows that had helped to choose the winner would make its intervals too narrow.
    splits = Splits.of(calibrator.map(Calibrator::training).orElse(table), settings);
    loss = splits.problem().loss();
  }

  public Comparison run(List<Contender> contenders) {
    firstRound(contenders);
    int folds = 1;
    while (folds < splits.folds() && round(folds)) {
      folds++;
    }
    if (folds < splits.folds()) {
      warnings.add(
          Message.of(
              "there was time for %s of the %s folds; raise --time-limit for a surer ranking",
              folds, splits.folds()));
    }
    Map<String, Fitted> models = finals();
    Entry best = best();
    return new Comparison(
        loss.family().metric().name(),
        splits.problem().scheme().name(),
        folds,
        splits.problem().statistics().rows(),
        best.errors.rows(),
        ranked().map(entry -> entry.standing(best, loss.family().takesClasses())).toList(),
        contenders.stream()
            .filter(one -> !one.isOurs())
            .map(one -> one.method().description())
            .findFirst()
            .orElse(null),
        skipped,
        models,
        warnings,
        now());
  }

  /** Finds who suits the table, and shares out the time. */
  private void firstRound(List<Contender> contenders) {
    Splits.Split split = splits.split(0);
    double end = limit * (finalists == Finalists.NONE ? LAST_CALL : FIRST_ROUND);
    double shares = contenders.stream().mapToDouble(Contender::share).sum();
    for (Contender contender : contenders) {
      double allowed = Math.max(LEAST_ALLOWED * limit, (end - now()) * contender.share() / shares);
      shares -= contender.share();
      if (now() > LAST_CALL * limit && ours().isPresent()) {
        skipped.put(contender.name(), Message.of("no time was left; raise --time-limit"));
        continue;
      }
      Entry entry = new Entry(contender, loss, allowed);
      trial(entry, split, 0)
          .ifPresent(
              trial -> {
                entry.add(trial);
                entries.add(entry);
              });
    }
  }

  /** Runs one more fold if there is time for all, and says whether it did. */
  private boolean round(int fold) {
    double round = entries.stream().mapToDouble(Entry::latestSeconds).sum();
    double reserved = GROWTH * finalists().stream().mapToDouble(Entry::meanSeconds).sum();
    if (now() + round + reserved > limit) {
      return false;
    }
    expected =
        Math.min(limit, now() + (splits.folds() - fold) * round + reserved)
            / (refits ? CONTEST_SHARE : 1);
    Splits.Split split = splits.split(fold);
    Map<Entry, Entry.Trial> trials = new HashMap<>();
    for (Entry entry : entries) {
      if (now() + reserved > limit) {
        entries.removeIf(other -> skipped.containsKey(other.contender.name()));
        return false;
      }
      trial(entry, split, fold).ifPresent(trial -> trials.put(entry, trial));
    }
    entries.retainAll(trials.keySet());
    trials.forEach(Entry::add);
    return true;
  }

  private Optional<Entry.Trial> trial(Entry entry, Splits.Split split, int fold) {
    String stage = splits.folds() == 1 ? "" : ", fold %s of %s".formatted(fold + 1, splits.folds());
    return attempt(
        entry.contender,
        () -> {
          double start = now();
          Fitted fitted = fit(entry, split.training(), entry.allowed, stage);
          double seconds = now() - start;
          HeldOutErrors errors = HeldOutErrors.of(fitted, loss, split.heldOut());
          if (fold == 0 && errors.rows() == 0) {
            throw new BadInputException("no held-out row has a class that the other rows have");
          }
          return new Entry.Trial(fitted, errors, seconds);
        },
        reason -> skipped.put(entry.contender.name(), reason));
  }

  /** Fits the finalists to all rows, sharing evenly the time that is left. */
  private Map<String, Fitted> finals() {
    List<Entry> wanted = finalists();
    Map<Entry, Fitted> first = new HashMap<>();
    for (Entry entry : wanted) {
      double allowed = (limit - now()) / (wanted.size() - first.size());
      first.put(entry, refit(entry, splits.table(), allowed, entry.latest(), "one fold"));
    }
    Map<String, Fitted> models = new LinkedHashMap<>();
    for (Entry entry : wanted) {
      Fitted earlier = Objects.requireNonNull(first.get(entry));
      double allowed = secondsLeft() / (wanted.size() - models.size());
      Fitted model = refits ? refit(entry, table, allowed, earlier, "the latest rows") : earlier;
      models.put(
          entry.contender.name(), entry.equals(best()) ? finish(entry, model, earlier) : model);
    }
    return models;
  }

  /**
   * Returns a fit to more rows, or else the earlier fit, with a warning of the rows that it lacks.
   */
  private Fitted refit(Entry entry, Table rows, double allowed, Fitted earlier, String lacked) {
    Consumer<Message> failed =
        reason ->
            warnings.add(
                Message.of(
                    "the model of %s was fitted without %s: %s",
                    entry.contender.name(), lacked, reason));
    // With less time than the earlier fit took, this one would be worse.
    if (allowed <= Math.max(entry.latestSeconds(), earlier.summary().seconds())) {
      failed.accept(Message.of("no time was left for all rows; raise --time-limit"));
      return earlier;
    }
    return attempt(entry.contender, () -> fit(entry, rows, allowed, ", on all rows"), failed)
        .orElse(earlier);
  }

  private Fitted finish(Entry winner, Fitted model, Fitted earlier) {
    Fitted fitted = calibrator.map(held -> held.calibrate(model, earlier)).orElse(model);
    Progress last = progress.during(1, 1, ", earlier rows");
    return Backtest.of(table)
        .map(
            test ->
                test.addTo(
                    fitted, winner.contender.method(), secondsLeft(), last, Checkpoint.none()))
        .orElse(fitted);
  }

  /** The best of ours comes last, and so gains what the others leave. */
  private List<Entry> finalists() {
    Entry best = best();
    Stream<Entry> baselines =
        entries.stream()
            .filter(entry -> !entry.equals(best))
            .filter(
                entry ->
                    List.of(Contender.LINEAR, Contender.BOOSTING).contains(entry.contender.name()));
    return switch (finalists) {
      case NONE -> List.of();
      case BEST -> List.of(best);
      case BEST_AND_BASELINES -> Stream.concat(baselines, Stream.of(best)).toList();
    };
  }

  private Fitted fit(Entry entry, Table rows, double seconds, String stage) {
    Map<String, String> shared = settings.without(FitOptions.FOLDS).asText();
    Progress inner =
        (step, detail, share) -> {
          done = Math.max(done, Math.min(0.99, now() / expected));
          progress.update(entry.contender.name() + stage, step, done);
        };
    return entry.contender.fit(rows, shared, seconds, inner);
  }

  /** One contender's refusal does not end the others' work. */
  private <T> Optional<T> attempt(
      Contender contender, Supplier<T> work, Consumer<Message> refused) {
    try {
      return Optional.of(work.get());
    } catch (Exception failure) { // Scala throws the checked SparkException undeclared.
      BadInputException refusal =
          Failures.badInput(failure).orElseThrow(() -> new ContenderFailure(contender, failure));
      // The advice is meant for a fit of that method alone.
      refused.accept(refusal.message().withoutAdvice());
      return Optional.empty();
    }
  }

  /** A tie goes to one of ours, and among them to the earlier. */
  private Stream<Entry> ranked() {
    return entries.stream()
        .sorted(
            Comparator.<Entry>comparingDouble(entry -> entry.errors.error())
                .thenComparing(entry -> !entry.contender.isOurs()));
  }

  private Optional<Entry> ours() {
    return ranked().filter(entry -> entry.contender.isOurs()).findFirst();
  }

  private Entry best() {
    return ours()
        .orElseThrow(
            () ->
                new BadInputException(
                    skipped.entrySet().stream()
                        .map(reason -> reason.getKey() + ": " + reason.getValue())
                        .collect(
                            Collectors.joining(
                                "; ", "none of our methods fitted this table. ", ""))));
  }

  private double secondsLeft() {
    return settings.get(FitOptions.TIME_LIMIT) - now();
  }

  private double now() {
    return clock.getAsDouble();
  }
}

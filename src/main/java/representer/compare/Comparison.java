package representer.compare;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.fit.Outcome;
import representer.model.internal.Fitted;

/**
 * The result of a {@link Contest}.
 *
 * @param folds those of the scheme that there was time for
 * @param ranking the least error first; it holds one of ours at least
 * @param baseline whose boosted trees entered, if any did
 * @param skipped why each of the other contenders has no place
 * @param models by contender: those asked for, fitted to all rows unless a warning says otherwise
 */
public record Comparison(
    String metric,
    String scheme,
    int folds,
    long rows,
    long heldOutRows,
    List<Standing> ranking,
    @Nullable String baseline,
    Map<String, Message> skipped,
    Map<String, Fitted> models,
    List<Message> warnings,
    double seconds) {

  /** Returns the best of ours. */
  public Standing best() {
    return ranking.stream().filter(standing -> !isBoosting(standing)).findFirst().orElseThrow();
  }

  Optional<Standing> boosting() {
    return ranking.stream().filter(Comparison::isBoosting).findFirst();
  }

  public boolean boostingWon() {
    return isBoosting(ranking.get(0));
  }

  /** Says whether boosting ran to its end, or won though it did not. Otherwise nothing follows. */
  public boolean isDecided() {
    return boosting().filter(boosting -> !boosting.cutShort() || boostingWon()).isPresent();
  }

  /** Says whether boosting's final model was fitted to its end, on as many rows as ours. */
  public boolean hasFinishedBaseline() {
    Fitted theirs = models.get(Contender.BOOSTING);
    Fitted ours = models.get(best().method());
    return theirs != null
        && ours != null
        && !Outcome.wasCutShort(theirs.summary())
        && theirs.summary().rows() >= ours.summary().rows();
  }

  /** Says in a sentence who won, and how surely. */
  public String verdict() {
    String best = best().method();
    if (boosting().isEmpty()) {
      return "The best of ours is %s. Boosting did not run.".formatted(best);
    }
    if (!isDecided()) {
      return "The best of ours is %s. Boosting (%s) was cut short, so it may be better than it looks here; raise --time-limit."
          .formatted(best, baseline);
    }
    Standing boosting = boosting().get();
    if (boosting.difference() == 0) {
      return "The best of ours, %s, tied with boosting (%s).".formatted(best, baseline);
    }
    return String.format(
        Locale.ROOT,
        boostingWon()
            ? "Boosting won: the %2$s of %5$s is %3$.1f%% below that of %1$s, the best of ours, %4$s."
            : "%1$s won: its %2$s is %3$.1f%% below that of %5$s, %4$s.",
        best,
        metric,
        100 * Math.abs(boosting.difference()) / Math.max(boosting.error(), best().error()),
        boosting.isApart() ? "which is over two standard errors" : "which could be chance",
        baseline);
  }

  /** Says what the errors were measured on. */
  public String basis() {
    return String.format(Locale.ROOT, "%,d held-out rows of %,d (%s)", heldOutRows, rows, scheme);
  }

  private static boolean isBoosting(Standing standing) {
    return standing.method().equals(Contender.BOOSTING);
  }
}

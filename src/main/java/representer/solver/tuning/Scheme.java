package representer.solver.tuning;

import java.util.Optional;
import representer.BadInputException;
import representer.data.Census;
import representer.data.Folds;
import representer.data.Rows;
import representer.data.Sampler;

/**
 * How rows are held out for validation.
 *
 * @param folds the folds that are held out in turn
 * @param parts the parts that we deal rows into; 0 if the table came with its folds
 * @param given whether the user asked for this scheme, so that no other may stand in for it
 */
public record Scheme(String name, int folds, int parts, boolean given) {
  /** What an exact solver uses in place of a scheme that was not given. */
  public static final String LEAVE_ONE_OUT = "leave-one-out";

  private static final int FOLDS = 5;

  /** One fold is enough once it holds this many points, */
  private static final int ENOUGH_POINTS = 800;

  /** and, of two classes, this many of the rarer. */
  private static final int ENOUGH_OF_A_CLASS = 50;

  /** Above this many points a tenth is held out instead of a fifth. */
  private static final int PLENTY = 100_000;

  public static Scheme choose(
      int tableFolds, Optional<Integer> asked, Sampler sampler, Census census) {
    long points = sampler.distinctPoints();
    if (tableFolds > 0) {
      if (asked.isPresent()) {
        throw new BadInputException("--folds cannot be combined with a fold or validation column");
      }
      String name = tableFolds == 1 ? "validation column" : "fold column, " + tableFolds + " folds";
      return new Scheme(name, tableFolds, 0, true);
    }
    if (asked.isPresent()) {
      int folds = asked.get();
      if (folds > points) {
        throw new BadInputException(
            "--folds %s needs as many distinct rows, and there are %s".formatted(folds, points));
      }
      return new Scheme(folds + "-fold", folds, folds, true);
    }
    int parts = points > PLENTY ? 2 * FOLDS : FOLDS;
    boolean rare =
        census.classShares().length == 2 && sampler.rarestClassPoints() < parts * ENOUGH_OF_A_CLASS;
    if (points >= (long) parts * ENOUGH_POINTS && !rare) {
      return new Scheme(100 / parts + "% hold-out", 1, parts, false);
    }
    int folds = (int) Math.min(FOLDS, points);
    return new Scheme(folds + "-fold", folds, folds, false);
  }

  /** Gives rows that have keys their folds. */
  public Rows assign(Rows rows, Sampler sampler) {
    return parts == 0 ? rows : rows.map(Folds.of(parts, folds, sampler));
  }

  /** Returns the fold that no step of tuning should train on, or {@link Folds#NONE}. */
  public int reserved() {
    return folds == 1 ? 0 : Folds.NONE;
  }
}

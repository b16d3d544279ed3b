package representer.spark.boosting;

import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import ml.dmlc.xgboost4j.java.XGBoostError;
import representer.BadInputException;
import representer.fit.Problem;
import representer.fit.Progress;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Workers;
import representer.rows.sample.Folds;

/**
 * XGBoost on the driver, tuned as a user would: the depth and the number of trees are chosen on
 * fold 0, and the trees are then grown again on all rows.
 */
final class Xgboost extends Boosting {
  /** XGBoost's default comes first, and the search ends at a depth that beats it. */
  private static final List<Integer> DEPTHS = List.of(6, 9, 3);

  private static final int MOST_ROUNDS = 2000;

  /** Growing stops after this many rounds that gain less than a share of the held-out loss. */
  private static final int PATIENCE = 50;

  private static final double LEAST_GAIN = 1e-3;

  /** About fifty trees take a second for this many cells. */
  private static final double CELLS_A_SECOND = 1e6;

  /** A cell is held as a double, as floats in the heap and outside it, and as a bin. */
  private static final int CELL_BYTES = 40;

  /** The share of the time that is for growing. The rest is for reading and scoring the trees. */
  private static final double GROWING_SHARE = 0.85;

  /** Growing on all rows takes at most about this much longer than without a fold. */
  private static final double GROWTH = 1.3;

  /** The best rounds of one depth, their held-out loss, and the seconds that they took. */
  private record Tuned(Grown grown, double loss, double seconds) {}

  private Xgboost() {}

  /** Its type does not name this class, which cannot be loaded without the library. */
  static Boosting create() {
    return new Xgboost();
  }

  @Override
  public String description() {
    return "XGBoost";
  }

  @Override
  public void checkOwn(Settings settings) {}

  @Override
  double mostCells(Problem problem, double seconds) {
    return Math.min(
        CELLS_A_SECOND * seconds / problem.loss().outputs(),
        (double) problem.resources().driverBytes() / CELL_BYTES);
  }

  @Override
  int workers(long rows) {
    return 1;
  }

  @Override
  Grown grow(Problem problem, Workers dealt, DoubleSupplier clock, Progress progress) {
    try {
      return tune(problem, LocalRows.gather(dealt).blocks(), clock, progress);
    } catch (XGBoostError failure) {
      throw new IllegalStateException(failure);
    } catch (LinkageError failure) {
      throw BadInputException.of(
          "XGBoost4J did not load; check that it is version 3 and that OpenMP is installed (%s)",
          failure.getCause() == null ? failure : failure.getCause());
    }
  }

  private static Grown tune(
      Problem problem, List<Block> blocks, DoubleSupplier clock, Progress progress)
      throws XGBoostError {
    double end = GROWING_SHARE * problem.timeLimit();
    Tuned best = null;
    boolean finished = true;
    try (XgboostRows training = XgboostRows.of(problem, blocks, fold -> Folds.trains(fold, 0));
        XgboostRows held = XgboostRows.of(problem, blocks, fold -> Folds.validatedIn(fold) == 0)) {
      for (int depth : DEPTHS) {
        progress.update(GROWING, "depth " + depth, Math.min(1, clock.getAsDouble() / end));
        double deadline = best == null ? end : end - GROWTH * best.seconds();
        Tuned next = stopEarly(training, held, depth, clock, deadline);
        finished = next.grown().finished();
        boolean better = best != null && next.loss() < best.loss();
        best = best == null || better ? next : best;
        if (!finished || better) {
          break;
        }
      }
    }
    Grown tuned = Objects.requireNonNull(best).grown();
    if (clock.getAsDouble() + best.seconds() < end) {
      int rounds = tuned.forest().stages();
      try (XgboostRows all = XgboostRows.of(problem, blocks, fold -> true);
          XgboostTrainer trainer = new XgboostTrainer(all, tuned.depth())) {
        while (trainer.rounds() < rounds && clock.getAsDouble() < problem.timeLimit()) {
          trainer.addRound();
        }
        if (trainer.rounds() == rounds) {
          return new Grown(trainer.forest(rounds), tuned.depth(), finished);
        }
      }
    }
    return new Grown(tuned.forest(), tuned.depth(), false);
  }

  private static Tuned stopEarly(
      XgboostRows training, XgboostRows held, int depth, DoubleSupplier clock, double deadline)
      throws XGBoostError {
    double start = clock.getAsDouble();
    try (XgboostTrainer trainer = new XgboostTrainer(training, depth)) {
      double least = Double.POSITIVE_INFINITY;
      int best = 1;
      boolean finished;
      do {
        trainer.addRound();
        double loss = trainer.lossOn(held);
        if (loss < (1 - LEAST_GAIN) * least) {
          least = loss;
          best = trainer.rounds();
        }
        finished = trainer.rounds() >= Math.min(MOST_ROUNDS, best + PATIENCE);
      } while (!finished && clock.getAsDouble() < deadline);
      double seconds = (clock.getAsDouble() - start) * best / trainer.rounds();
      return new Tuned(new Grown(trainer.forest(best), depth, finished), least, seconds);
    }
  }
}

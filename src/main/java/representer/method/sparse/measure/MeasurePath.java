package representer.method.sparse.measure;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import representer.fit.tuning.CrossValidation;
import representer.fit.tuning.PathPoint;
import representer.fit.tuning.PathSolver;
import representer.fit.tuning.Predictor;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.rows.Block;
import representer.rows.sample.Folds;

/**
 * A measure's path as tuning sees it: a {@link PathFollower} for each fold, and one for all rows.
 *
 * @param stage that of {@link Growth} which the folds take next; 0 for drafts
 */
record MeasurePath(
    MeasureSetup setup,
    boolean solvesFoldsInParallel,
    PathFollower all,
    List<PathFollower> folds,
    int stage)
    implements PathSolver<AtomicMeasure> {

  MeasurePath atStage(int next) {
    return new MeasurePath(setup, solvesFoldsInParallel, all, folds, next);
  }

  CrossValidation<AtomicMeasure> crossValidation() {
    return new CrossValidation<>(
        this, setup.rows(), setup.loss(), folds.size(), /* keepsFolds= */ true);
  }

  @Override
  public AtomicMeasure start() {
    return setup.constant();
  }

  @Override
  public List<PathPoint<AtomicMeasure>> solve(double[] lambdas, int fold, AtomicMeasure warm) {
    if (stage > 0) {
      return List.of(folds.get(fold).grow(lambdas[0], stage));
    }
    PathFollower follower = (fold == Folds.NONE ? all : folds.get(fold)).from(warm);
    return Arrays.stream(lambdas)
        .mapToObj(fold == Folds.NONE ? follower::step : follower::draft)
        .toList();
  }

  @Override
  public PathPoint<AtomicMeasure> finish(double lambda, AtomicMeasure warm) {
    return all.from(warm).finish(lambda);
  }

  @Override
  public boolean drafts() {
    return true;
  }

  /** Moves folds that train on a sample to a larger one, and says whether any did. */
  boolean growSamples() {
    boolean grew = false;
    for (PathFollower fold : folds) {
      grew |= fold.growSample();
    }
    return grew;
  }

  @Override
  public Predictor predictor(List<AtomicMeasure> measures) {
    return new TiledPredictor(setup.space(), List.copyOf(measures));
  }

  private record TiledPredictor(MeasureSpace space, List<AtomicMeasure> measures)
      implements Predictor {
    /** A tile costs its whole length, and a block holds out only a share of its rows. */
    private static final int TILE_ROWS = 256;

    @Override
    public Function<Block, double[]> open(Arena arena) {
      RowTile tile = new RowTile(space, TILE_ROWS, Precision.DOUBLE);
      List<LinkEvaluator> evaluators =
          measures.stream().map(each -> LinkEvaluator.of(space, each, TILE_ROWS, arena)).toList();
      int outputs = space.outputs();
      int columns = measures.size() * outputs;
      return block -> {
        double[] f = new double[block.rows() * columns];
        for (int start = 0; start < block.rows(); start += TILE_ROWS) {
          tile.load(block, start);
          for (int s = 0; s < measures.size(); s++) {
            evaluators.get(s).forward(tile, measures.get(s).polynomial(), tile.f);
            for (int i = 0; i < tile.count * outputs; i++) {
              f[(start + i / outputs) * columns + s * outputs + i % outputs] =
                  tile.f[i % outputs][i / outputs];
            }
          }
        }
        return f;
      };
    }
  }
}
